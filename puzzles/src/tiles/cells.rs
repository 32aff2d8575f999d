//! Sets of cells, on vectors. The top bit of each column stays clear, and absorbs carries.

use std::ops::{BitAnd, BitOr, BitXor};

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x8, u64x4};

/// 16 columns of 16 bits in one vector, or 32 of 32 in four.
#[derive(Clone, Copy)]
pub(super) struct Cells<S: Simd, const VECTORS: usize>([u64x4<S>; VECTORS]);

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl<S: Simd, const VECTORS: usize> $name for Cells<S, VECTORS> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.each(
                    #[inline(always)]
                    |at, own| own.$method(other.0[at]),
                )
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<S: Simd, const VECTORS: usize> Cells<S, VECTORS> {
    pub(super) const SIDE: usize = (256 * VECTORS).isqrt();
    const FLOOR: u64 = u64::MAX / ((1 << Self::SIDE) - 1);
    const CEILING: u64 = Self::FLOOR << (Self::SIDE - 1);

    #[inline(always)]
    pub(super) fn none(simd: S) -> Self {
        Self([u64x4::splat(simd, 0); VECTORS])
    }

    /// No cells, with this set's proof of the instruction set.
    #[inline(always)]
    pub(super) fn emptied(self) -> Self {
        Self::none(self.0[0].simd)
    }

    /// The cell at `place`, which counts up each column in turn.
    #[inline(always)]
    pub(super) fn only(self, place: usize) -> Self {
        self.each(
            #[inline(always)]
            |at, own| {
                Self::in_words_of(own.simd, at)
                    .simd_eq(place as u64 / 64)
                    .select(
                        u64x4::splat(own.simd, 1 << (place % 64)),
                        u64x4::splat(own.simd, 0),
                    )
            },
        )
    }

    /// Every cell before `place`.
    #[inline(always)]
    pub(super) fn before(self, place: usize) -> Self {
        let only = self.only(place);
        only.each(
            #[inline(always)]
            |at, own| {
                Self::in_words_of(own.simd, at)
                    .simd_gt(place as u64 / 64)
                    .select(own, own - 1)
            },
        )
    }

    #[inline(always)]
    fn in_words_of(simd: S, at: usize) -> u64x4<S> {
        u64x4::from_slice(simd, &[0, 1, 2, 3]) + 4 * at as u64
    }

    #[inline(always)]
    fn each(mut self, change: impl Fn(usize, u64x4<S>) -> u64x4<S>) -> Self {
        for (at, vector) in self.0.iter_mut().enumerate() {
            *vector = change(at, *vector);
        }
        self
    }

    /// Every cell changes sides if `flips`.
    #[inline(always)]
    pub(super) fn flipped_if(self, flips: bool) -> Self {
        self.each(
            #[inline(always)]
            |_, own| own ^ u64::from(flips).wrapping_neg(),
        )
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        self & other.flipped_if(true)
    }

    #[inline(always)]
    pub(super) fn lowest_rows(self, rows: u32) -> Self {
        self.each(
            #[inline(always)]
            |_, own| own & (Self::FLOOR * ((1 << rows) - 1)),
        )
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        let mut all = self.0[0];
        for vector in self.0 {
            all |= vector;
        }
        all.simd_eq(0).all_true()
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.words()
            .iter()
            .flatten()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    #[inline(always)]
    pub(super) fn words(self) -> [[u64; 4]; VECTORS] {
        let mut words = [[0; 4]; VECTORS];
        for (words, vector) in words.iter_mut().zip(self.0) {
            vector.store_slice(words);
        }
        words
    }

    /// The place of the first member.
    #[inline(always)]
    pub(super) fn first(self) -> Option<usize> {
        let mut used = 0;
        for (at, vector) in self.0.into_iter().enumerate() {
            used |= (vector.simd_eq(0).to_bitmask() ^ 15) << (4 * at);
        }
        let at = used.trailing_zeros() as usize;
        Some(64 * at + self.words().as_flattened().get(at)?.trailing_zeros() as usize)
    }

    #[inline(always)]
    pub(super) fn up(self, rows: u32) -> Self {
        self.each(
            #[inline(always)]
            |_, own| match VECTORS {
                1 => (own.bitcast::<u16x16<S>>() << rows).bitcast(),
                _ => (own.bitcast::<u32x8<S>>() << rows).bitcast(),
            },
        )
    }

    #[inline(always)]
    pub(super) fn down(self, rows: u32) -> Self {
        self.each(
            #[inline(always)]
            |_, own| match VECTORS {
                1 => (own.bitcast::<u16x16<S>>() >> rows).bitcast(),
                _ => (own.bitcast::<u32x8<S>>() >> rows).bitcast(),
            },
        )
    }

    #[inline(always)]
    pub(super) fn left(self) -> Self {
        self.each(
            #[inline(always)]
            |at, own| {
                let next = self
                    .0
                    .get(at + 1)
                    .copied()
                    .unwrap_or(u64x4::splat(own.simd, 0));
                match VECTORS {
                    1 => own
                        .bitcast::<u16x16<S>>()
                        .slide::<1>(next.bitcast::<u16x16<S>>())
                        .bitcast(),
                    _ => own
                        .bitcast::<u32x8<S>>()
                        .slide::<1>(next.bitcast::<u32x8<S>>())
                        .bitcast(),
                }
            },
        )
    }

    #[inline(always)]
    pub(super) fn right(self) -> Self {
        self.each(
            #[inline(always)]
            |at, own| {
                let last = self
                    .0
                    .get(at.wrapping_sub(1))
                    .copied()
                    .unwrap_or(u64x4::splat(own.simd, 0));
                match VECTORS {
                    1 => last
                        .bitcast::<u16x16<S>>()
                        .slide::<15>(own.bitcast::<u16x16<S>>())
                        .bitcast(),
                    _ => last
                        .bitcast::<u32x8<S>>()
                        .slide::<7>(own.bitcast::<u32x8<S>>())
                        .bitcast(),
                }
            },
        )
    }

    #[inline(always)]
    pub(super) fn neighbours(self) -> Self {
        (self.up(1) | self.down(1)) | (self.left() | self.right())
    }

    /// The members that connect to the one at `place`.
    #[inline(always)]
    pub(super) fn group_at(self, place: usize) -> Self {
        let mut group = self.only(place);
        // Most groups are small, and asking after each step would often be guessed wrong.
        group = (group | group.neighbours()) & self;
        loop {
            group = (group | group.neighbours()) & self;
            let fringe = (group.neighbours() & self).without(group);
            if fringe.is_empty() {
                return group;
            }
            group = group | fringe;
        }
    }

    /// The members with a gap somewhere under them. Adding 1 to a column carries through the rest.
    #[inline(always)]
    pub(super) fn over_a_gap(self) -> Self {
        self.each(
            #[inline(always)]
            |_, own| own & (own + Self::FLOOR),
        )
    }

    /// The cells under each column's lowest member, or the whole column if it has none.
    #[inline(always)]
    pub(super) fn under_lowest(self) -> Self {
        self.each(
            #[inline(always)]
            |_, own| ((own | Self::CEILING) - Self::FLOOR) & !own,
        )
    }

    /// All but each column's lowest member.
    #[inline(always)]
    pub(super) fn but_lowest(self) -> Self {
        self.each(
            #[inline(always)]
            |_, own| ((own | Self::CEILING) - Self::FLOOR) & own,
        )
    }

    /// Each column's highest member, and the cells under it.
    #[inline(always)]
    pub(super) fn up_to_highest(mut self) -> Self {
        for doublings in 0..Self::SIDE.ilog2() {
            self = self | self.down(1 << doublings);
        }
        self
    }

    /// A cell in the top row for each column that has a member.
    #[inline(always)]
    pub(super) fn columns(self) -> Self {
        self.each(
            #[inline(always)]
            |_, own| (own + !Self::CEILING) & Self::CEILING,
        )
    }
}
