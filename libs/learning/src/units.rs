//! A layer's units, held in vector registers.

// Loops are indexed, since closures and zipped iterators are not always inlined.
#![allow(clippy::needless_range_loop)]

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

/// `N` times sixteen floats.
#[derive(Clone, Copy)]
pub struct Units<S: Simd, const N: usize>([f32x16<S>; N]);

impl<S: Simd, const N: usize> Units<S, N> {
    /// All zero.
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([f32x16::splat(simd, 0.0); N])
    }

    /// Proof that the processor has the instructions.
    #[inline(always)]
    pub fn simd(self) -> S {
        self.0[0].simd
    }

    #[inline(always)]
    fn part(self, floats: &[f32], at: usize) -> f32x16<S> {
        f32x16::from_slice(self.simd(), &floats[16 * at..][..16])
    }

    /// Adds a term to each unit.
    #[inline(always)]
    pub fn plus(self, terms: &[f32]) -> Self {
        self.plus_scaled(terms, 1.0)
    }

    /// Adds a term times `scale` to each unit.
    #[inline(always)]
    pub fn plus_scaled(mut self, terms: &[f32], scale: f32) -> Self {
        for at in 0..N {
            self.0[at] += self.part(terms, at) * scale;
        }
        self
    }

    /// The sum of two layers.
    #[inline(always)]
    pub fn and(mut self, other: Self) -> Self {
        for at in 0..N {
            self.0[at] += other.0[at];
        }
        self
    }

    /// Each unit times the slope of a rectifier at `gate`, which is `leak` under zero.
    #[inline(always)]
    pub fn gated(mut self, gate: Self, leak: f32) -> Self {
        for at in 0..N {
            let under = if leak == 0.0 {
                f32x16::splat(self.simd(), 0.0)
            } else {
                self.0[at] * leak
            };
            self.0[at] = gate.0[at].simd_gt(0.0).select(self.0[at], under);
        }
        self
    }

    /// Negative units are multiplied by `leak`.
    #[inline(always)]
    pub fn rectified(self, leak: f32) -> Self {
        self.gated(self, leak)
    }

    /// Adds each of an even number of `inputs` times its row of weights.
    #[inline(always)]
    pub fn plus_product<const UNITS: usize>(self, inputs: &[f32], rows: &[[f32; UNITS]]) -> Self {
        // Two sums, so that an addition seldom waits for the last.
        let mut even = self;
        let mut odd = Self::zero(self.simd());
        for (inputs, rows) in inputs
            .as_chunks::<2>()
            .0
            .iter()
            .zip(rows.as_chunks::<2>().0)
        {
            even = even.plus_scaled(&rows[0], inputs[0]);
            odd = odd.plus_scaled(&rows[1], inputs[1]);
        }
        even.and(odd)
    }

    /// The sum of the products of their units.
    #[inline(always)]
    pub fn dot(self, other: Self) -> f32 {
        let mut sums = self.0[0] * other.0[0];
        for at in 1..N {
            sums += self.0[at] * other.0[at];
        }
        let (low, high) = sums.split();
        let (low, high) = (low + high).split();
        let sums = low + high;
        (sums[0] + sums[2]) + (sums[1] + sums[3])
    }

    /// Writes them to `floats`.
    #[inline(always)]
    pub fn store(self, floats: &mut [f32]) {
        for at in 0..N {
            self.0[at].store_slice(&mut floats[16 * at..][..16]);
        }
    }

    /// Adds them to `sums`, times `scale`.
    #[inline(always)]
    pub fn add_to(self, sums: &mut [f32], scale: f32) {
        for at in 0..N {
            (self.part(sums, at) + self.0[at] * scale).store_slice(&mut sums[16 * at..][..16]);
        }
    }
}
