//! A board whose discs need not be known.

use super::geometry::{CELLS, TOP, bit_of, is_stacked, matches, mirror};
use super::lanes::Lanes;
use crate::hash::hash_words;
use crate::{Board, Cell, Column, Disc};

/// How many planes a board has.
pub(crate) const PLANES: usize = 9;
pub(super) const GRAY: usize = 7;
pub(super) const CRACKED: usize = 8;

/// Nine bit-planes. Plane k holds the cells that *may* show the number k + 1, so a disc nobody
/// has had to look at is in several, each as likely as the others. Then come the grays, and
/// those of them that are cracked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Planes(pub(crate) [u64; PLANES]);

#[inline(always)]
pub(super) fn filled<L: Lanes>(planes: &[L; PLANES]) -> L {
    let [a, b, c, d, e, f, g, gray, _] = *planes;
    ((a | b) | (c | d)) | ((e | f) | (g | gray))
}

impl Planes {
    /// Accepts planes from elsewhere if they are a board at rest with room for a drop.
    pub(crate) fn checked(words: [u64; PLANES]) -> Option<Self> {
        let planes = Self(words);
        let filled = planes.filled();
        let numbers = &words[..GRAY];
        let is_sound = is_stacked(filled)
            && filled != CELLS
            && words[CRACKED] & !words[GRAY] == 0
            && numbers.iter().all(|plane| plane & words[GRAY] == 0)
            && numbers
                .iter()
                .zip(matches(filled))
                .all(|(plane, bursting)| plane & bursting == 0);
        is_sound.then_some(planes)
    }

    #[inline(always)]
    pub(crate) fn filled(&self) -> u64 {
        filled(&self.0)
    }

    pub(crate) fn open_count(&self) -> u32 {
        (TOP & !self.filled()).count_ones()
    }

    /// Whether `column` has room.
    pub fn is_open(&self, column: Column) -> bool {
        self.filled() & 0x40 << (8 * column.index()) == 0
    }

    /// The columns that have room, left to right.
    #[inline(always)]
    pub(crate) fn open_columns(&self) -> impl DoubleEndedIterator<Item = Column> {
        Column::ALL
            .into_iter()
            .filter(|&column| self.is_open(column))
    }

    /// Whether that many more drops fit under the top row, so that a rise can be survived for certain.
    pub(crate) fn has_room_for(&self, drops: u32) -> bool {
        let free = CELLS & !TOP & !self.filled();
        self.filled() & TOP == 0 && free.count_ones() >= drops
    }

    /// The discs that could still be more than one number.
    #[inline(always)]
    pub(crate) fn unknown(&self) -> u64 {
        let mut once = 0;
        let mut twice = 0;
        for plane in &self.0[..GRAY] {
            twice |= once & plane;
            once |= plane;
        }
        twice
    }

    /// Each unknown disc's cell, and how many numbers it may be.
    pub(crate) fn unknown_discs(self) -> impl Iterator<Item = (u64, usize)> {
        let mut left = self.unknown();
        std::iter::from_fn(move || {
            let cell = left & left.wrapping_neg();
            left ^= cell;
            let numbers = self.0[..GRAY].iter().filter(|&plane| plane & cell != 0);
            (cell != 0).then(|| (cell, numbers.count()))
        })
    }

    /// How many boards it may turn out to be.
    pub(crate) fn ways(&self) -> f64 {
        self.unknown_discs()
            .map(|(_, numbers)| numbers as f64)
            .product()
    }

    /// A guess at how much more a cascade here can branch than on a quiet board: half as much
    /// again for each unknown disc and each cracked gray.
    pub(crate) fn volatility(&self) -> f64 {
        let loose = (self.unknown() | self.0[CRACKED]).count_ones();
        // `powi` may round differently on another platform.
        (0..loose).map(|_| 1.5).product()
    }

    /// Shows one of the numbers that `cell` may be, counted from 0.
    pub(crate) fn show(&mut self, cell: u64, chosen: usize) {
        let candidates = self.0[..GRAY]
            .iter_mut()
            .filter(|plane| **plane & cell != 0);
        for (_, plane) in candidates.enumerate().filter(|&(place, _)| place != chosen) {
            *plane ^= cell;
        }
    }

    /// Shows every unknown disc. `pick` is given how many numbers one may be, and chooses from 0.
    pub(crate) fn revealed(mut self, mut pick: impl FnMut(usize) -> usize) -> Self {
        for (cell, numbers) in self.unknown_discs() {
            self.show(cell, pick(numbers));
        }
        self
    }

    #[inline(always)]
    pub(crate) fn mirrored(&self) -> Self {
        Self(self.0.map(mirror))
    }

    /// Orders a board and its mirror image, so that both can be stored as the first.
    #[inline(always)]
    pub(crate) fn follows_its_mirror(&self) -> bool {
        let filled = self.filled();
        if mirror(filled) == filled {
            self.mirrored().0 < self.0
        } else {
            mirror(filled) < filled
        }
    }

    /// A hash that is the same on every machine.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        hash_words(self.0)
    }

    /// Four planes that spell each cell's digit in binary, with 10 for an unknown disc.
    #[inline(always)]
    pub(crate) fn digits(&self) -> [u64; 4] {
        let unknown = self.unknown();
        let [a, b, c, d, e, f, g, gray, cracked] = self.0;
        [
            (a | c | e | g) & !unknown | cracked,
            b | c | f | g | unknown,
            (d | e | f | g) & !unknown,
            gray | unknown,
        ]
    }
}

impl From<&Board> for Planes {
    fn from(board: &Board) -> Self {
        let mut planes = [0; PLANES];
        for cell in Cell::all() {
            if let Some(disc) = board.grid()[cell] {
                planes[plane_of(disc)] |= bit_of(cell);
            }
        }
        planes[GRAY] |= planes[CRACKED];
        Self(planes)
    }
}

/// The plane that a disc in hand lands on.
pub(crate) fn plane_of(disc: Disc) -> usize {
    disc.digit() as usize - 1
}
