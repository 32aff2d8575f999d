//! A small network that corrects the guess at what a board is still worth.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::Scoring;
use super::features::{FEATURES, Features};

pub(super) const WIDE: usize = 32;
pub(super) const NARROW: usize = 16;
/// The slope of a rectifier under zero. It keeps units from dying in training.
pub(super) const LEAK: f32 = 1.0 / 16.0;

/// Two rectified layers, and then the part of each stake to add. A file is these as little-endian floats.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct Network {
    pub(super) wide: [[f32; WIDE]; FEATURES],
    pub(super) narrow: [[f32; NARROW]; WIDE],
    pub(super) narrow_bias: [f32; NARROW],
    pub(super) shares: [[f32; NARROW]; 3],
}

/// What each layer gave, which training needs.
pub(super) struct Activations {
    pub(super) inputs: [f32; FEATURES],
    pub(super) wide: [f32; WIDE],
    pub(super) narrow: [f32; NARROW],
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
    pub(super) fn forward<S: Simd>(&self, simd: S, features: &Features) -> Activations {
        let mut inputs = [0.0; FEATURES];
        for (input, count) in inputs.iter_mut().zip(features.counts) {
            // One more matters most when there are few.
            *input = (count as f32 * features.shrink + 1.0).sqrt() * 0.25 - 0.75;
        }
        let wide = layer(simd, &inputs, &self.wide, &[0.0; WIDE]);
        let narrow = layer(simd, &wide, &self.narrow, &self.narrow_bias);
        let mut worths = f32x16::splat(simd, 0.0);
        for (shares, stake) in self.shares.iter().zip(features.stakes) {
            worths = f32x16::from_slice(simd, shares).mul_add(stake, worths);
        }
        let points = features.guess + (worths * f32x16::from_slice(simd, &narrow)).reduce_sum();
        Activations { inputs, wide, narrow, points }
    }
}

#[inline(always)]
fn layer<S: Simd, const INPUTS: usize, const OUTPUTS: usize>(
    simd: S,
    inputs: &[f32; INPUTS],
    weights: &[[f32; OUTPUTS]; INPUTS],
    bias: &[f32; OUTPUTS],
) -> [f32; OUTPUTS] {
    let mut outputs = [0.0; OUTPUTS];
    for first in (0..OUTPUTS).step_by(16) {
        // Four sums, so that no addition waits for the last.
        let mut sums = [f32x16::splat(simd, 0.0); 4];
        sums[0] = f32x16::from_slice(simd, &bias[first..first + 16]);
        for (inputs, rows) in inputs.as_chunks::<4>().0.iter().zip(weights.as_chunks::<4>().0) {
            for at in 0..4 {
                let row = f32x16::from_slice(simd, &rows[at][first..first + 16]);
                sums[at] = row.mul_add(inputs[at], sums[at]);
            }
        }
        let sum = (sums[0] + sums[1]) + (sums[2] + sums[3]);
        sum.max(sum * LEAK).store_slice(&mut outputs[first..first + 16]);
    }
    outputs
}
