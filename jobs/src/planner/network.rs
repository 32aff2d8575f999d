//! Estimates what a board is worth to a planner, against the others before the same drop.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use drop7_learning::{Head, HeadOutput};
use fearless_simd::Simd;

use super::features::{Features, ROWS, STAKES};

pub(crate) const WIDE: usize = 96;
const NARROW: usize = 64;
pub(crate) type NetworkHead = Head<NARROW, { WIDE + 1 + STAKES }>;
pub(crate) type Output<S> = HeadOutput<S, { NARROW / 16 }>;

/// A file holds each weight as a little-endian 16-bit count of these.
pub(crate) const STEP: f32 = 1.0 / 2048.0;

/// The features' rows are summed and rectified. They feed the head.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    /// In steps, since fetching the rows takes longer than adding them.
    embedding: [[i16; WIDE]; ROWS],
    head: NetworkHead,
}

impl Network {
    pub(crate) const FILE: &[u8] = include_bytes!("../../data/network.i16");

    pub(crate) fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Box<Network>> =
            LazyLock::new(|| Network::from_bytes(Network::FILE));
        &EMBEDDED
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Box<Self> {
        let mut network: Box<Self> = bytemuck::zeroed_box();
        let mut steps = bytes
            .as_chunks()
            .0
            .iter()
            .map(|&pair| i16::from_le_bytes(pair));
        for (weight, steps) in network
            .embedding
            .as_flattened_mut()
            .iter_mut()
            .zip(&mut steps)
        {
            *weight = steps;
        }
        for (weight, steps) in network.head.0.as_flattened_mut().iter_mut().zip(steps) {
            *weight = f32::from(steps) * STEP;
        }
        network
    }

    /// Adds the embedding's `rows` to `sums`.
    #[inline(always)]
    pub(crate) fn embed(&self, mut sums: [i16; WIDE], rows: &[u16]) -> [i16; WIDE] {
        for &row in rows {
            for (sum, &weight) in sums.iter_mut().zip(&self.embedding[usize::from(row)]) {
                *sum = sum.saturating_add(weight);
            }
        }
        sums
    }

    /// `outlook` is the sum of the rows that the board shares with its rivals.
    #[inline(always)]
    pub(crate) fn estimate<S: Simd>(
        &self,
        simd: S,
        outlook: [i16; WIDE],
        features: &Features,
    ) -> f32 {
        let mut wide = [0.0; WIDE];
        for (unit, sum) in wide.iter_mut().zip(self.embed(outlook, features.rows())) {
            *unit = f32::from(sum.max(0)) * STEP;
        }
        let output: Output<S> = self.head.forward(simd, &wide, &features.stakes, 0.0);
        output.points
    }
}
