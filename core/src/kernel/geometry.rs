//! Shapes on a bit-plane. A plane has a byte for each column and a bit for each row:
//!
//! ```text
//!  6 14 22 30 38 46 54   top
//!  .  .  .  .  .  .  .
//!  1  9 17 25 33 41 49
//!  0  8 16 24 32 40 48   floor
//! ```
//!
//! The eighth bit of each byte and the eighth byte stay clear, and absorb shifts and carries.

use super::lanes::Lanes;
use crate::Cell;

pub(crate) const FLOOR: u64 = 0x0001_0101_0101_0101;
pub(crate) const TOP: u64 = FLOOR << 6;
pub(crate) const CELLS: u64 = FLOOR * 0x7f;
/// Plane k has the cells whose height, counted from 1, has bit k.
pub(super) const HEIGHT_BITS: [u64; 3] = [FLOOR * 0x55, FLOOR * 0x66, FLOOR * 0x78];

pub(crate) fn bit_of(cell: Cell) -> u64 {
    1 << (8 * cell.column().index() + cell.floor())
}

pub(crate) fn mirror(plane: u64) -> u64 {
    plane.swap_bytes() >> 8
}

/// Whether the discs are all on the board, and none is over a gap.
pub(crate) fn is_stacked(filled: u64) -> bool {
    filled & !CELLS == 0 && filled & (filled + FLOOR) == 0
}

/// Element k holds the cells that lie in a row run of more than k discs.
#[inline(always)]
pub(super) fn runs_over<L: Lanes>(filled: L) -> [L; 7] {
    // `second_of_n` marks the second of every n discs side by side.
    let left = filled.left(8);
    let right = filled.right(8);
    let second_of_3 = filled & left & right;
    let second_of_4 = second_of_3 & second_of_3.right(8);
    let second_of_5 = second_of_4 & second_of_4.right(8);
    let middle_of_4 = second_of_4 | second_of_4.left(8);
    let over_3 = middle_of_4.left(8) | middle_of_4.right(8);
    // A row has room for one run that long, and for three fives in it. Counting them sizes it.
    let a = second_of_5.spread(1);
    let b = second_of_5.spread(2);
    let c = second_of_5.spread(3);
    [
        filled,
        filled & (left | right),
        second_of_3 | second_of_3.left(8) | second_of_3.right(8),
        over_3,
        over_3 & (a | b | c),
        over_3 & b & (a | c),
        over_3 & a & c,
    ]
}

/// Element k holds the cells in which the number k + 1 would burst.
#[inline(always)]
pub(crate) fn matches<L: Lanes>(filled: L) -> [L; 7] {
    let over = runs_over(filled);
    let mut matches = over;
    for k in 0..7 {
        let run = if k < 6 {
            over[k] ^ over[k + 1]
        } else {
            over[k]
        };
        matches[k] = run | filled.bytes_equal((2 << k) - 1);
    }
    matches
}

/// The cells next to at least one of `bursts`, and those next to at least two.
#[inline(always)]
pub(crate) fn hits<L: Lanes>(bursts: L) -> (L, L) {
    let up = bursts.plus(bursts);
    let down = bursts.right(1);
    let right = bursts.left(8);
    let left = bursts.right(8);
    let vertical = up | down;
    let horizontal = left | right;
    (
        vertical | horizontal,
        (up & down) | (left & right) | (vertical & horizontal),
    )
}

/// Closes every gap. `filled` is the union of the planes.
#[inline(always)]
pub(super) fn fall<L: Lanes, const N: usize>(planes: &mut [L; N], mut filled: L) {
    // Among many lanes something nearly always falls, and asking first only costs a wrong guess.
    let mut is_likely = L::COUNT >= 4;
    while std::mem::take(&mut is_likely) || falling(filled).is_set().any() {
        filled = fall_one_row(planes, filled);
    }
}

/// The discs that are over a gap. Adding 1 to a column carries through those at rest.
#[inline(always)]
pub(super) fn falling<L: Lanes>(filled: L) -> L {
    filled & filled.plus(filled.constant(FLOOR))
}

/// Moves each disc that is over a gap down one row. Returns the cells that are then filled.
#[inline(always)]
pub(super) fn fall_one_row<L: Lanes, const N: usize>(planes: &mut [L; N], filled: L) -> L {
    let falling = falling(filled);
    // Taking half of a bit's value away moves it down one row.
    for plane in planes.iter_mut() {
        *plane = plane.minus((*plane & falling).right(1));
    }
    filled.minus(falling.right(1))
}

/// Moves everything up one row in the lanes of `mask`.
#[inline(always)]
pub(super) fn lift<L: Lanes, const N: usize>(planes: &mut [L; N], mask: L) {
    for plane in planes {
        *plane = plane.plus(*plane & mask);
    }
}
