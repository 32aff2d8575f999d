//! The rules on bit-planes.

use fearless_simd::Simd;

use super::cells::Cells;
use super::{Board, Move};

/// Plane k holds bit k of each tile's colour number, which counts from 1.
#[derive(Clone, Copy)]
pub(super) struct Packed<S: Simd, const VECTORS: usize, const PLANES: usize>(
    [Cells<S, VECTORS>; PLANES],
);

impl<S: Simd, const VECTORS: usize, const PLANES: usize> Packed<S, VECTORS, PLANES> {
    const SIDE: usize = Cells::<S, VECTORS>::SIDE;

    /// Colour n is the nth of `signs`.
    #[inline(always)]
    pub(super) fn new(simd: S, board: &Board, signs: &[char]) -> Self {
        let mut planes = [Cells::none(simd); PLANES];
        for place in 0..Self::SIDE * Self::SIDE {
            let sign = board.sign_at(place / Self::SIDE, place % Self::SIDE);
            let colour = signs
                .iter()
                .position(|&known| Some(known) == sign)
                .map_or(0, |at| at + 1);
            for (bit, plane) in planes.iter_mut().enumerate() {
                if colour >> bit & 1 == 1 {
                    *plane = *plane | plane.only(place);
                }
            }
        }
        Self(planes)
    }

    /// The cell of `board` that a place stands for.
    pub(super) fn cell(place: usize, board: &Board) -> Move {
        board.cell(place / Self::SIDE, place % Self::SIDE)
    }

    #[inline(always)]
    pub(super) fn colour(&self, colour: usize) -> Cells<S, VECTORS> {
        let mut cells = self.0[0].flipped_if(colour & 1 == 0);
        for bit in 1..PLANES {
            cells = cells & self.0[bit].flipped_if(colour >> bit & 1 == 0);
        }
        cells
    }

    #[inline(always)]
    pub(super) fn filled(&self) -> Cells<S, VECTORS> {
        let mut filled = self.0[0];
        for plane in self.0 {
            filled = filled | plane;
        }
        filled
    }

    /// The tiles whose colour is also `rise` rows higher, in the same column or else the next.
    #[inline(always)]
    pub(super) fn matched(&self, is_beside: bool, rise: i32) -> Cells<S, VECTORS> {
        let mut same = self.filled();
        for plane in self.0 {
            let other = if is_beside { plane.left() } else { plane };
            let rows = rise.unsigned_abs();
            same = same.without(
                plane
                    ^ if rise < 0 {
                        other.up(rows)
                    } else {
                        other.down(rows)
                    },
            );
        }
        same
    }

    #[inline(always)]
    pub(super) fn without(mut self, group: Cells<S, VECTORS>) -> Self {
        let had_tiles = self.filled().lowest_rows(1);
        for plane in &mut self.0 {
            *plane = plane.without(group);
        }
        let mut falling = self.filled().over_a_gap();
        loop {
            // Two rows at a time suits most groups, so the loop's end is easy to guess.
            for _ in 0..2 {
                for plane in &mut self.0 {
                    *plane = plane.without(falling) | (*plane & falling).down(1);
                }
                falling = self.filled().over_a_gap();
            }
            if falling.is_empty() {
                break;
            }
        }
        let mut emptied = had_tiles.without(self.filled());
        while let Some(place) = emptied.first() {
            let kept = emptied.before(place);
            for plane in &mut self.0 {
                *plane = (*plane & kept) | plane.left().without(kept);
            }
            emptied = emptied.left().without(kept);
        }
        self
    }

    /// Hashes of the lowest two rows, the lowest four, the left third and the other columns.
    #[inline(always)]
    pub(super) fn part_hashes(&self) -> [u16; 4] {
        let all = self.0[0].emptied().flipped_if(true);
        let left = all.before(Self::SIDE / 3 * Self::SIDE);
        let mut hashes = [0; 4];
        for (hash, part) in hashes.iter_mut().zip([
            all.lowest_rows(2),
            all.lowest_rows(4),
            left,
            all.without(left),
        ]) {
            let mut board = *self;
            for plane in &mut board.0 {
                *plane = *plane & part;
            }
            *hash = board.hash(0) as u16;
        }
        hashes
    }

    #[inline(always)]
    pub(super) fn hash(&self, seed: u64) -> u64 {
        let mut hash = 0_u64;
        let mut salt = 0x243f_6a88_85a3_08d3_u64;
        for plane in self.0 {
            for pair in plane.words().as_flattened().chunks_exact(2) {
                salt = salt.wrapping_mul(0x9e37_79b9_7f4a_7c15);
                let product =
                    u128::from(pair[0] ^ salt ^ seed) * u128::from(pair[1] ^ salt.rotate_left(29));
                hash = hash.wrapping_add(product as u64 ^ (product >> 64) as u64);
            }
        }
        hash
    }
}
