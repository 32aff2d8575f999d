//! A layer's units, held in vector registers.

// Loops are indexed, since closures and zipped iterators are not always inlined.
#![allow(clippy::needless_range_loop)]

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// `N` times sixteen floats.
#[derive(Clone, Copy)]
pub(crate) struct Units<S: Simd, const N: usize>([f32x16<S>; N]);

impl<S: Simd, const N: usize> Units<S, N> {
    #[inline(always)]
    pub(crate) fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); N])
    }

    #[inline(always)]
    pub(crate) fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    fn part(self, floats: &[f32], at: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd(), &floats[16 * at..][..16])
    }

    #[inline(always)]
    pub(crate) fn plus(self, terms: &[f32]) -> Self {
        self.plus_scaled(terms, 1.0)
    }

    #[inline(always)]
    pub(crate) fn plus_scaled(mut self, terms: &[f32], scale: f32) -> Self {
        for at in 0..N {
            self.0[at] += self.part(terms, at) * scale;
        }
        self
    }

    #[inline(always)]
    pub(crate) fn and(mut self, other: Self) -> Self {
        for at in 0..N {
            self.0[at] += other.0[at];
        }
        self
    }

    /// Zero wherever `gate` is not positive.
    #[inline(always)]
    pub(crate) fn gated(mut self, gate: Self) -> Self {
        for at in 0..N {
            self.0[at] =
                gate.0[at].simd_gt(0.0).select(self.0[at], f32x16::splat(self.simd(), 0.0));
        }
        self
    }

    #[inline(always)]
    pub(crate) fn rectified(self) -> Self {
        self.gated(self)
    }

    #[inline(always)]
    pub(crate) fn dot(self, other: Self) -> f32 {
        let mut sums = self.0[0] * other.0[0];
        for at in 1..N {
            sums += self.0[at] * other.0[at];
        }
        let (low, high) = sums.split();
        let (low, high) = (low + high).split();
        let sums = low + high;
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    #[inline(always)]
    pub(crate) fn store(self, floats: &mut [f32]) {
        for at in 0..N {
            self.0[at].store_slice(&mut floats[16 * at..][..16]);
        }
    }

    /// Adds them to `sums`, times `scale`.
    #[inline(always)]
    pub(crate) fn add_to(self, sums: &mut [f32], scale: f32) {
        for at in 0..N {
            (self.part(sums, at) + self.0[at] * scale).store_slice(&mut sums[16 * at..][..16]);
        }
    }
}
