//! Gradient descent on groups of boards.
//!
//! Only differences among one drop's boards matter, and a beam gains far more from a board that
//! beats its estimate than it loses from one that falls short. So a group's loss is the log of its
//! mean exponential error, less its mean error.

use std::sync::Arc;

use fastrand::Rng;
use fearless_simd::{Level, Simd, dispatch};

use crate::features::{Features, Outlook};
use crate::network::{Activations, NARROW, Narrow, Network, WIDE, Wide};

/// An error of this many points more counts e times as much.
const RISK: f32 = 60_000.0;

/// The mean of `errors`, with high ones weighted as the loss weights them.
pub(crate) fn soft_mean(errors: &[f32]) -> f32 {
    let most = errors.iter().copied().fold(f32::MIN, f32::max);
    let sum: f32 = errors.iter().map(|error| ((error - most) / RISK).exp()).sum();
    most + RISK * (sum / errors.len() as f32).ln()
}

/// Boards before one drop, and their labels.
pub(crate) struct Group {
    pub(crate) outlook: Arc<Outlook>,
    pub(crate) boards: Vec<(Features, f32)>,
}

pub(crate) struct Learner {
    pub(crate) network: Box<Network>,
    gradient: Box<Network>,
    /// The narrow layer's weights, by output.
    transposed: [[f32; WIDE]; NARROW],
    /// Adam's running means of each weight's gradient, and of its square.
    means: Box<Network>,
    squares: Box<Network>,
}

impl Learner {
    pub(crate) fn new(random: &mut Rng) -> Self {
        let [mut network, gradient, means, squares] =
            [(); 4].map(|()| bytemuck::zeroed_box::<Network>());
        network.weights_mut().fill_with(|| 0.1 * (random.f32() - 0.5));
        network.narrow.as_flattened_mut().fill_with(|| 0.5 * (random.f32() - 0.5));
        Self { network, gradient, transposed: [[0.0; WIDE]; NARROW], means, squares }
    }

    pub(crate) fn step(&mut self, groups: &[&Group], rate: f32) {
        self.transposed = std::array::from_fn(|output| self.network.narrow.map(|row| row[output]));
        dispatch!(Level::new(), simd => self.descend(simd, groups, rate));
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, groups: &[&Group], rate: f32) {
        for group in groups {
            self.add_group(simd, group);
        }
        let averages = self.means.weights_mut().iter_mut().zip(self.squares.weights_mut());
        let weights = self.network.weights_mut().iter_mut().zip(self.gradient.weights_mut());
        for ((weight, slope), (mean, square)) in weights.zip(averages) {
            // The tiny term keeps idle averages from decaying into slow subnormal floats.
            let slope = std::mem::take(slope) + 1e-12;
            *mean += 0.1 * (slope - *mean);
            *square += 0.005 * (slope * slope - *square);
            *weight -= rate * (*mean / (square.sqrt() + 1e-3) + 0.02 * *weight);
        }
    }

    #[inline(always)]
    fn add_group<S: Simd>(&mut self, simd: S, group: &Group) {
        let shared = self.network.embed(Wide::zero(simd), &group.outlook.rows);
        let count = group.boards.len();
        let (mut seen, mut errors) = (Vec::with_capacity(count), Vec::with_capacity(count));
        for (features, label) in &group.boards {
            let activations = self.network.forward(shared, features);
            errors.push((label - activations.points) / RISK);
            seen.push(activations);
        }
        let worst = errors.iter().copied().fold(f32::MIN, f32::max);
        errors.iter_mut().for_each(|error| *error = (*error - worst).max(-30.0).exp());
        let mean = errors.iter().sum::<f32>() / count as f32;
        let mut shared_slopes = Wide::zero(simd);
        for (((features, _), seen), error) in group.boards.iter().zip(&seen).zip(errors) {
            shared_slopes =
                shared_slopes.and(self.add_board(features, seen, (1.0 - error / mean) / RISK));
        }
        for &row in &group.outlook.rows {
            shared_slopes.add_to(&mut self.gradient.embedding[usize::from(row)], 1.0);
        }
    }

    /// `slope` is the loss's, in the board's points. Returns its slopes in the wide layer's sums.
    #[inline(always)]
    fn add_board<S: Simd>(
        &mut self,
        features: &Features,
        seen: &Activations<S>,
        slope: f32,
    ) -> Wide<S> {
        for (shares, stake) in self.gradient.shares.iter_mut().zip(features.stakes) {
            seen.narrow.add_to(shares, slope * stake);
        }
        let narrow: Narrow<S> = seen.worths.gated(seen.narrow);
        narrow.add_to(&mut self.gradient.narrow_bias, slope);
        for (row, input) in self.gradient.narrow.iter_mut().zip(seen.wide) {
            narrow.add_to(row, slope * input);
        }
        let (zero, mut outputs) = (Wide::zero(narrow.simd()), [0.0; NARROW]);
        narrow.store(&mut outputs);
        let mut wide = zero;
        for (row, output) in self.transposed.iter().zip(outputs) {
            wide = wide.plus_scaled(row, slope * output);
        }
        let wide = wide.gated(zero.plus(&seen.wide));
        for &row in features.rows() {
            wide.add_to(&mut self.gradient.embedding[usize::from(row)], 1.0);
        }
        wide
    }
}
