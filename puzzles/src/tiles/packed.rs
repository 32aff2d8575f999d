//! The rules on bit-planes. The top bit of each column stays clear, and absorbs shifts and carries.

use super::{Board, Move};

/// A set of cells: 16 columns of 16 bits in 4 words, or 32 of 32 in 16.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Cells<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Cells<WORDS> {
    const SIDE: usize = (64 * WORDS).isqrt();
    const FLOOR: u64 = u64::MAX / ((1 << Self::SIDE) - 1);
    pub(super) const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    fn from_fn(word: impl Fn(usize) -> u64) -> Self {
        let mut words = [0; WORDS];
        for (at, slot) in words.iter_mut().enumerate() {
            *slot = word(at);
        }
        Self(words)
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] & other.0[at])
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] | other.0[at])
    }

    #[inline(always)]
    pub(super) fn without(self, other: Self) -> Self {
        Self::from_fn(|at| self.0[at] & !other.0[at])
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub(super) fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline(always)]
    pub(super) fn down(self) -> Self {
        Self::from_fn(|at| self.0[at] >> 1)
    }

    #[inline(always)]
    pub(super) fn left(self) -> Self {
        Self::from_fn(|at| {
            self.0[at] >> Self::SIDE
                | self.0.get(at + 1).map_or(0, |next| next << (64 - Self::SIDE))
        })
    }

    #[inline(always)]
    pub(super) fn neighbours(self) -> Self {
        let right = |at: usize| {
            self.0[at] << Self::SIDE
                | at.checked_sub(1).map_or(0, |last| self.0[last] >> (64 - Self::SIDE))
        };
        Self::from_fn(|at| self.0[at] << 1 | right(at)).or(self.down()).or(self.left())
    }

    /// The place of the lowest bit.
    #[inline(always)]
    pub(super) fn first(self) -> Option<usize> {
        let at = self.0.iter().position(|&word| word != 0)?;
        Some(64 * at + self.0[at].trailing_zeros() as usize)
    }

    /// The cells of this set that connect to the one at `place`.
    #[inline(always)]
    pub(super) fn group_at(self, place: usize) -> Self {
        let mut group = Self::from_fn(|at| u64::from(at == place / 64) << (place % 64));
        loop {
            let fringe = group.neighbours().and(self).without(group);
            if fringe.is_empty() {
                return group;
            }
            group = group.or(fringe);
        }
    }

    pub(super) fn cell(place: usize, board: &Board) -> Move {
        board.cell(place / Self::SIDE, place % Self::SIDE)
    }
}

/// Plane k holds bit k of each tile's colour number, which counts from 1.
#[derive(Clone, Copy)]
pub(super) struct Packed<const WORDS: usize, const PLANES: usize>([Cells<WORDS>; PLANES]);

impl<const WORDS: usize, const PLANES: usize> Packed<WORDS, PLANES> {
    /// Colour n is the nth of `signs`.
    pub(super) fn new(board: &Board, signs: &[char]) -> Self {
        let mut planes = [Cells::NONE; PLANES];
        for (x, stack) in board.stacks.iter().enumerate() {
            for (y, &sign) in stack.iter().enumerate() {
                let colour = 1 + signs
                    .iter()
                    .position(|&known| known == char::from(sign))
                    .expect("every sign is listed");
                let place = x * Cells::<WORDS>::SIDE + y;
                for (bit, plane) in planes.iter_mut().enumerate() {
                    plane.0[place / 64] |= (colour as u64 >> bit & 1) << (place % 64);
                }
            }
        }
        Self(planes)
    }

    #[inline(always)]
    pub(super) fn colour(&self, colour: usize) -> Cells<WORDS> {
        let mut cells = Cells([u64::MAX; WORDS]);
        for (bit, plane) in self.0.iter().enumerate() {
            let flip = (colour as u64 >> bit & 1).wrapping_sub(1);
            cells = Cells::from_fn(|at| cells.0[at] & (plane.0[at] ^ flip));
        }
        cells
    }

    #[inline(always)]
    fn filled(&self) -> Cells<WORDS> {
        self.0.iter().fold(Cells::NONE, |all, &plane| all.or(plane))
    }

    #[inline(always)]
    pub(super) fn without(mut self, group: Cells<WORDS>) -> Self {
        let floor = Cells::<WORDS>([Cells::<WORDS>::FLOOR; WORDS]);
        let had_tiles = self.filled().and(floor);
        for plane in &mut self.0 {
            *plane = plane.without(group);
        }
        loop {
            // Adding 1 to a column carries through the tiles at rest, leaving those over a gap.
            let filled = self.filled();
            let falling = Cells::from_fn(|at| filled.0[at] & (filled.0[at] + floor.0[at]));
            if falling.is_empty() {
                break;
            }
            for plane in &mut self.0 {
                *plane = plane.without(falling).or(plane.and(falling).down());
            }
        }
        let mut emptied = had_tiles.without(self.filled());
        while let Some(place) = emptied.first() {
            let kept = Cells::from_fn(|at| {
                if at == place / 64 {
                    (1 << (place % 64)) - 1
                } else {
                    u64::from(at < place / 64).wrapping_neg()
                }
            });
            for plane in self.0.iter_mut().chain([&mut emptied]) {
                *plane = plane.and(kept).or(plane.left().without(kept));
            }
        }
        self
    }

    #[inline(always)]
    pub(super) fn hash(&self) -> u64 {
        let mut hash = 0_u64;
        for plane in &self.0 {
            for &word in &plane.0 {
                let product =
                    u128::from(hash ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
                hash = product as u64 ^ (product >> 64) as u64;
            }
        }
        hash
    }
}
