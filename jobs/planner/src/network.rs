//! Estimates what a board is worth to a planner, against the others before the same drop.

use std::sync::LazyLock;

use bytemuck::{Pod, Zeroable};
use drop7_learning::{Head, HeadOutput, Units};
use fearless_simd::Simd;

use crate::features::{Features, ROWS, STAKES};

pub(crate) const WIDE: usize = 64;
pub(crate) const NARROW: usize = 32;
pub(crate) type Wide<S> = Units<S, { WIDE / 16 }>;

/// A file holds each weight as a little-endian 16-bit count of these.
const STEP: f32 = 1.0 / 4096.0;

/// The features' rows are summed and rectified. They feed the head.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Network {
    pub(crate) embedding: [[f32; WIDE]; ROWS],
    pub(crate) head: Head<NARROW, { WIDE + 1 + STAKES }>,
}

/// What each layer gave.
pub(crate) struct Activations<S: Simd> {
    pub(crate) wide: [f32; WIDE],
    pub(crate) head: HeadOutput<S, { NARROW / 16 }>,
}

impl Network {
    pub(crate) fn embedded() -> &'static Self {
        static EMBEDDED: LazyLock<Box<Network>> =
            LazyLock::new(|| Network::from_bytes(include_bytes!("../data/network.i16")));
        &EMBEDDED
    }

    fn from_bytes(bytes: &[u8]) -> Box<Self> {
        let mut network: Box<Self> = bytemuck::zeroed_box();
        for (weight, &pair) in network.weights_mut().iter_mut().zip(bytes.as_chunks().0) {
            *weight = f32::from(i16::from_le_bytes(pair)) * STEP;
        }
        network
    }

    pub(crate) fn encode(&self) -> Vec<u8> {
        self.weights()
            .iter()
            .flat_map(|weight| ((weight / STEP).round() as i16).to_le_bytes())
            .collect()
    }

    pub(crate) fn weights(&self) -> &[f32] {
        bytemuck::cast_slice(bytemuck::bytes_of(self))
    }

    pub(crate) fn weights_mut(&mut self) -> &mut [f32] {
        bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(self))
    }

    /// Adds the embedding's `rows` to `sums`.
    #[inline(always)]
    pub(crate) fn embed<S: Simd>(&self, mut sums: Wide<S>, rows: &[u16]) -> Wide<S> {
        for &row in rows {
            sums = sums.plus(&self.embedding[usize::from(row)]);
        }
        sums
    }

    /// `outlook` is the sum of the rows that the board shares with its rivals.
    #[inline(always)]
    pub(crate) fn forward<S: Simd>(&self, outlook: Wide<S>, features: &Features) -> Activations<S> {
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
