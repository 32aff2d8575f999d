//! Gradient descent on groups of boards.
//!
//! Only differences among one drop's boards matter, and a beam gains far more from a board that
//! beats its estimate than it loses from one that falls short. So a group's loss is the log of its
//! mean exponential error, less its mean error.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use drop7_learning::{Adam, Units};
use fearless_simd::{Level, Simd, dispatch};

use super::features::{Features, Outlook, ROWS};
use super::network::{NetworkHead, Output, STEP, WIDE};

type Wide<S> = Units<S, { WIDE / 16 }>;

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

/// A network in floats, laid out as in its file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Weights {
    embedding: [[f32; WIDE]; ROWS],
    head: NetworkHead,
}

/// What each layer gave.
struct Activations<S: Simd> {
    wide: [f32; WIDE],
    head: Output<S>,
}

impl Weights {
    fn all(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(self))
    }

    #[inline(always)]
    fn embed<S: Simd>(&self, mut sums: Wide<S>, rows: &[u16]) -> Wide<S> {
        for &row in rows {
            sums = sums.plus(&self.embedding[usize::from(row)]);
        }
        sums
    }

    #[inline(always)]
    fn forward<S: Simd>(&self, outlook: Wide<S>, features: &Features) -> Activations<S> {
        let mut wide = [0.0; WIDE];
        self.embed(outlook, features.rows())
            .rectified(0.0)
            .store(&mut wide);
        let head = self
            .head
            .forward(outlook.simd(), &wide, &features.stakes, 0.0);
        Activations { wide, head }
    }
}

pub(crate) struct Learner {
    network: Box<Weights>,
    gradient: Box<Weights>,
    adam: Adam,
}

impl Learner {
    /// Goes on from the network in `file`.
    pub(crate) fn new(file: &[u8]) -> Self {
        let mut network = bytemuck::zeroed_box::<Weights>();
        for (weight, &pair) in network.all().iter_mut().zip(file.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) * STEP;
        }
        Self {
            adam: Adam::new(network.all().len(), 1e-3, 0.02),
            network,
            gradient: bytemuck::zeroed_box(),
        }
    }

    /// The network's file.
    pub(crate) fn encode(&mut self) -> Vec<u8> {
        let steps = self
            .network
            .all()
            .iter()
            .map(|weight| (weight / STEP).round() as i16);
        steps.flat_map(i16::to_le_bytes).collect()
    }

    pub(crate) fn step(&mut self, groups: &[&Group], rate: f32) {
        dispatch!(Level::new(), simd => self.descend(simd, groups, rate));
    }

    #[inline(always)]
    fn descend<S: Simd>(&mut self, simd: S, groups: &[&Group], rate: f32) {
        for group in groups {
            self.add_group(simd, group);
        }
        self.adam
            .step(self.network.all(), self.gradient.all(), rate);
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
        for error in &mut errors {
            *error = (*error - worst).max(-30.0).exp();
        }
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

    /// Given the loss's `slope` in the board's points, returns its slopes in the wide layer's sums.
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
