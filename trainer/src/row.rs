//! A row of floats, and the vector arithmetic that learning needs on it.

use bytemuck::{Pod, Zeroable};
use fearless_simd::f32x16;
use fearless_simd::prelude::*;

const LANES: usize = 16;

/// `N` floats, a multiple of 16.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Row<const N: usize>(pub(crate) [f32; N]);

impl<const N: usize> Row<N> {
    pub(crate) const ZERO: Self = Self([0.0; N]);

    #[inline(always)]
    fn vector<S: Simd>(&self, simd: S, at: usize) -> f32x16<S> {
        f32x16::from_slice(simd, &self.0[at * LANES..][..LANES])
    }

    #[inline(always)]
    pub(crate) fn add_scaled<S: Simd>(&mut self, simd: S, other: &Self, scale: f32) {
        for at in 0..N / LANES {
            let sum = other.vector(simd, at).mul_add(scale, self.vector(simd, at));
            sum.store_slice(&mut self.0[at * LANES..][..LANES]);
        }
    }

    #[inline(always)]
    pub(crate) fn dot<S: Simd>(&self, simd: S, other: &Self) -> f32 {
        let mut sum = self.vector(simd, 0) * other.vector(simd, 0);
        for at in 1..N / LANES {
            sum = self.vector(simd, at).mul_add(other.vector(simd, at), sum);
        }
        let (low, high) = sum.split();
        (low + high).reduce_sum()
    }

    /// The places of the entries above zero, which are all that a rectifier lets through.
    #[inline(always)]
    pub(crate) fn positive<S: Simd>(&self, simd: S) -> Places {
        let mut bits = 0;
        for at in 0..N / LANES {
            bits |= self.vector(simd, at).simd_gt(0.0).to_bitmask() << (at * LANES);
        }
        Places(bits)
    }
}

/// The set bits of a word, lowest first.
pub(crate) struct Places(u64);

impl Iterator for Places {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize % 64);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}
