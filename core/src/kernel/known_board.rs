//! A board on which every hidden number is known, as in a planned or a dealt game.

use super::digits::Digits;
use super::geometry::{FLOOR, TOP, bit_of, is_stacked};
use crate::hash::hash_words;
use crate::{Board, Cell, Column, DealtDisc, Disc, Number, SIZE};

pub(super) const PLANES: usize = 5;

/// Three planes spell each disc's number, shown or hidden. Then come the grays, and the solid ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KnownBoard(pub(super) [u64; PLANES]);

impl KnownBoard {
    /// One row of solid grays that hide `numbers`.
    pub fn row(numbers: [Number; SIZE]) -> Self {
        let plane = |bit: u32| {
            (0..SIZE)
                .map(|x| (numbers[x].get() as u64 >> bit & 1) << (8 * x))
                .sum()
        };
        Self([plane(0), plane(1), plane(2), FLOOR, FLOOR])
    }

    /// The board with `row` under it, before anything bursts, or an empty one if there is no room.
    #[inline(always)]
    pub fn raised(&self, row: &Self) -> Self {
        let fits = u64::from(self.has_room_to_rise()).wrapping_neg();
        Self(std::array::from_fn(|plane| {
            (self.0[plane] << 1 | row.0[plane]) & fits
        }))
    }

    /// Accepts planes from elsewhere if they are a board at rest.
    pub fn checked(planes: [u64; PLANES]) -> Option<Self> {
        let [ones, twos, fours, gray, solid] = planes;
        let filled = Self(planes).filled();
        let is_sound = is_stacked(filled)
            && (gray & !filled) | (solid & !gray) == 0
            && Digits([ones, twos, fours, gray]).bursts(filled) == 0;
        is_sound.then_some(Self(planes))
    }

    /// Each has a byte for each column, and in it a bit for each row from the floor.
    #[inline(always)]
    pub fn planes(&self) -> [u64; PLANES] {
        self.0
    }

    /// The cells that hold a disc.
    #[inline(always)]
    pub fn filled(&self) -> u64 {
        self.0[0] | self.0[1] | self.0[2]
    }

    /// The same on every machine.
    #[inline(always)]
    pub fn hash(&self) -> u64 {
        hash_words(self.0)
    }

    /// `board`, with the number that `hidden` gives under each of its grays.
    pub(crate) fn new(board: &Board, hidden: impl Fn(Cell) -> Number) -> Self {
        let mut known = Self([0; PLANES]);
        for cell in Cell::all() {
            match board.grid()[cell] {
                None => {}
                Some(Disc::Numbered(number)) => known.put(bit_of(cell), number, false, false),
                Some(gray) => known.put(bit_of(cell), hidden(cell), true, gray == Disc::Solid),
            }
        }
        known
    }

    /// Puts `disc` on top of `column`, unless that is full. Nothing bursts yet.
    #[inline]
    pub(crate) fn land(&mut self, disc: DealtDisc, column: Column) {
        let cell = (self.filled() + FLOOR) & 0x7f << (8 * column.index());
        self.put(cell, disc.number, disc.is_gray, disc.is_gray);
    }

    #[inline]
    fn put(&mut self, cell: u64, number: Number, is_gray: bool, is_solid: bool) {
        let [ones, twos, fours] = [1, 2, 4].map(|bit| number.get() & bit != 0);
        for (plane, is_set) in self
            .0
            .iter_mut()
            .zip([ones, twos, fours, is_gray, is_solid])
        {
            *plane |= cell * u64::from(is_set);
        }
    }

    /// Whether each column has room.
    #[inline]
    pub fn open_columns(&self) -> [bool; SIZE] {
        let free_tops = (TOP & !self.filled()).to_le_bytes();
        std::array::from_fn(|x| free_tops[x] != 0)
    }

    /// Whether the top row is empty, as a rise needs it to be.
    #[inline(always)]
    pub(crate) fn has_room_to_rise(&self) -> bool {
        self.filled() & TOP == 0
    }

    /// What a player sees: each cell's [digit](Disc::digit) or 0, top row first.
    #[inline(always)]
    pub fn digits(&self) -> [[u8; SIZE]; SIZE] {
        let [ones, twos, fours, gray, solid] = self.0;
        let [ones, twos, fours] = [(ones & !gray) | (gray ^ solid), twos & !gray, fours & !gray];
        // In each column's byte, two planes become two bits a floor, and four become a nibble.
        let [low_even, low_odd] = interleave(ones, twos, 1, FLOOR * 0x55);
        let [high_even, high_odd] = interleave(fours, gray, 1, FLOOR * 0x55);
        let [floors_0_4, floors_2_6] = interleave(low_even, high_even, 2, FLOOR * 0x33);
        let [floors_1_5, floors_3_7] = interleave(low_odd, high_odd, 2, FLOOR * 0x33);
        let nibbles = [floors_0_4, floors_1_5, floors_2_6, floors_3_7];
        let mut rows = [[0; SIZE]; SIZE];
        for (floor, row) in rows.iter_mut().rev().enumerate() {
            let bytes = nibbles[floor % 4] >> (floor / 4 * 4) & (FLOOR * 0x0f);
            row.copy_from_slice(&bytes.to_le_bytes()[..SIZE]);
        }
        rows
    }
}

/// Pairs the groups of `width` bits in `low` with those in `high`: first the groups that `even`
/// marks, and then the others.
#[inline(always)]
fn interleave(low: u64, high: u64, width: u32, even: u64) -> [u64; 2] {
    [
        (low & even) | (high & even) << width,
        (low >> width & even) | (high & !even),
    ]
}
