//! Gradient descent on groups of boards.
//!
//! Only differences among one drop's boards matter, and a beam gains far more from a board that
//! beats its estimate than it loses from one that falls short. So a group's loss is the log of its
//! mean exponential error, less its mean error.

use std::sync::Arc;

use drop7_learning::Adam;
use fastrand::Rng;
use fearless_simd::{Level, Simd, dispatch};

use crate::features::{Features, Outlook};
use crate::network::{Activations, Network, WIDE, Wide};

/// An error of this many points more counts e times as much.
const RISK: f32 = 60_000.0;

/// The mean of `errors`, with high ones weighted as the loss weights them.
pub(crate) fn soft_mean(errors: &[f32]) -> f32 {
    let most = errors.iter().copied().fold(f32::MIN, f32::max);
    let sum: f32 = errors
        .iter()
        .map(|error| ((error - most) / RISK).exp())
        .sum();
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
    adam: Adam,
}

impl Learner {
    pub(crate) fn new(random: &mut Rng) -> Self {
        let mut network = bytemuck::zeroed_box::<Network>();
        network
            .weights_mut()
            .fill_with(|| 0.1 * (random.f32() - 0.5));
        network.head.0[..WIDE]
            .as_flattened_mut()
            .fill_with(|| 0.5 * (random.f32() - 0.5));
        let adam = Adam::new(network.weights().len(), 1e-3, 0.02);
        Self {
            network,
            gradient: bytemuck::zeroed_box(),
            adam,
        }
    }

    pub(crate) fn step(&mut self, groups: &[&Group], rate: f32) {
        dispatch!(Level::new(), simd => self.descend(simd, groups, rate));
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, groups: &[&Group], rate: f32) {
        for group in groups {
            self.add_group(simd, group);
        }
        self.adam.step(
            self.network.weights_mut(),
            self.gradient.weights_mut(),
            rate,
        );
    }

    #[inline(always)]
    fn add_group<S: Simd>(&mut self, simd: S, group: &Group) {
        let shared = self.network.embed(Wide::zero(simd), &group.outlook.rows);
        let count = group.boards.len();
        let mut seen = Vec::with_capacity(count);
        let mut errors = Vec::with_capacity(count);
        for (features, label) in &group.boards {
            let activations = self.network.forward(shared, features);
            errors.push((label - activations.head.points) / RISK);
            seen.push(activations);
        }
        let worst = errors.iter().copied().fold(f32::MIN, f32::max);
        errors
            .iter_mut()
            .for_each(|error| *error = (*error - worst).max(-30.0).exp());
        let mean = errors.iter().sum::<f32>() / count as f32;
        let mut shared_slopes = Wide::zero(simd);
        for (((features, _), seen), error) in group.boards.iter().zip(&seen).zip(errors) {
            shared_slopes = shared_slopes.and(self.add_board(
                simd,
                features,
                seen,
                (1.0 - error / mean) / RISK,
            ));
        }
        for &row in &group.outlook.rows {
            shared_slopes.add_to(&mut self.gradient.embedding[usize::from(row)], 1.0);
        }
    }

    /// `slope` is the loss's, in the board's points. Returns its slopes in the wide layer's sums.
    #[inline(always)]
    fn add_board<S: Simd>(
        &mut self,
        simd: S,
        features: &Features,
        seen: &Activations<S>,
        slope: f32,
    ) -> Wide<S> {
        let wide = self.network.head.backward(
            &mut self.gradient.head,
            &seen.wide,
            &features.stakes,
            &seen.head,
            slope,
        );
        let wide = Wide::zero(simd).plus(&wide);
        for &row in features.rows() {
            wide.add_to(&mut self.gradient.embedding[usize::from(row)], 1.0);
        }
        wide
    }
}
