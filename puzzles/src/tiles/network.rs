//! A small network that corrects the guess at what a board is still worth.

use bytemuck::{Pod, Zeroable};
use drop7_learning::{Head, HeadOutput, Units};
use fearless_simd::Simd;

use super::Scoring;
use super::features::{FEATURES, Features};

pub(super) const WIDE: usize = 32;
pub(super) const NARROW: usize = 16;
/// The slope of a rectifier under zero. It keeps units from dying in training.
const LEAK: f32 = 1.0 / 16.0;

/// Two rectified layers, and then the part of each stake to add. A file is these as little-endian floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Network {
    pub(super) wide: [[f32; WIDE]; FEATURES],
    pub(super) head: Head<NARROW, { WIDE + 1 + 3 }>,
}

/// What each layer gave, which training needs.
pub(super) struct Activations<S: Simd> {
    pub(super) inputs: [f32; FEATURES],
    pub(super) wide: [f32; WIDE],
    pub(super) head: HeadOutput<S, { NARROW / 16 }>,
    pub(super) points: f32,
}

impl Network {
    pub(super) fn trained(scoring: Scoring) -> Self {
        bytemuck::pod_read_unaligned(match scoring {
            Scoring::Squares => include_bytes!("../../networks/squares.f32"),
            Scoring::Standard => include_bytes!("../../networks/standard.f32"),
            Scoring::BrickPop => include_bytes!("../../networks/brickpop.f32"),
        })
    }

    #[inline(always)]
    pub(super) fn forward<S: Simd>(&self, simd: S, features: &Features) -> Activations<S> {
        let mut inputs = [0.0; FEATURES];
        for (input, count) in inputs.iter_mut().zip(features.counts) {
            // One more matters most when there are few.
            *input = (count as f32 * features.shrink + 1.0).sqrt() * 0.25 - 0.75;
        }
        let mut wide = [0.0; WIDE];
        let sums = Units::<S, { WIDE / 16 }>::zero(simd).plus_product(&inputs, &self.wide);
        sums.rectified(LEAK).store(&mut wide);
        let head = self.head.forward(simd, &wide, &features.stakes, LEAK);
        Activations {
            inputs,
            wide,
            points: features.guess + head.points,
            head,
        }
    }
}
