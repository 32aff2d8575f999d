//! Each column with its surroundings, for a batch of boards. A board takes a lane, and a column's
//! word has a byte for each cell, from the floor up.

use super::Afterstate;
use super::triggers::Triggers;
use crate::SIZE;
use crate::kernel::{Digits, Lanes, TrialPlayer};

/// Boards looked at together. Their views stay in the first-level cache.
pub(super) const BATCH: usize = TrialPlayer::BOARDS;
/// Disc kinds: seven numbers, solid, cracked and unknown.
pub(super) const KINDS: usize = 10;
pub(super) const DROP_BANDS: usize = 8;

/// A neighbour is a kind, or 0 for empty, or this.
const WALL: u64 = 11;
const ONES: u64 = u64::MAX / 255;
const WORDS: usize = 6;
/// Holds one index of an [outline](ColumnView::outline).
const INDEX_BITS: u32 = 12;

/// All that decides one column's rows, so that equal views can share their sums: each disc's
/// digit and triggers, the digits to its left and right, and its reach to the left and right.
/// Then the outline.
#[derive(Clone, Copy)]
pub(super) struct ColumnView(pub(super) [u64; WORDS]);

impl ColumnView {
    #[inline(always)]
    pub(super) fn height(&self) -> usize {
        self.0[5] as usize & 7
    }

    /// The column's own indices: its place, its skyline, what a drop and a fall there would do,
    /// and where a drop lands.
    #[inline(always)]
    pub(super) fn outline(&self) -> [u32; 5] {
        let index = |at: u32| (self.0[5] >> (at * INDEX_BITS)) as u32 & ((1 << INDEX_BITS) - 1);
        [index(0), index(1), index(2), index(3), index(4)]
    }
}

/// The views of up to [`BATCH`] boards, `[column][word][board]`.
#[repr(align(64))]
pub(super) struct Views([[[u64; BATCH]; WORDS]; SIZE]);

impl Views {
    pub(super) const EMPTY: Self = Self([[[0; BATCH]; WORDS]; SIZE]);

    #[inline(always)]
    pub(super) fn get(&self, x: usize, board: usize) -> ColumnView {
        let [a, b, c, d, e, f] = &self.0[x];
        ColumnView([a[board], b[board], c[board], d[board], e[board], f[board]])
    }

    /// Takes the views of `boards`, in place of those before.
    #[inline(always)]
    pub(super) fn look_at<L: Lanes>(&mut self, simd: L::Simd, boards: &[Afterstate]) {
        let planes = planes_of(boards);
        let mut bands = [0; BATCH];
        for (at, board) in boards.iter().enumerate() {
            bands[at] = band(board.clock().drops_left());
        }
        for first in (0..boards.len()).step_by(L::COUNT) {
            let digits = Digits::<L>::load(simd, &planes, first);
            let columns = Columns::of(&digits);
            let triggers = Triggers::of(&digits);
            for x in 0..SIZE {
                let words = columns.view(x, &triggers, L::load(simd, &bands[first..]));
                for word in 0..WORDS {
                    words[word].store(&mut self.0[x][word][first..]);
                }
            }
        }
    }
}

/// The digits of `boards`, `[plane][board]`.
#[inline(always)]
pub(super) fn planes_of(boards: &[Afterstate]) -> [[u64; BATCH]; 4] {
    let mut planes = [[0; BATCH]; 4];
    for (at, board) in boards.iter().enumerate() {
        [planes[0][at], planes[1][at], planes[2][at], planes[3][at]] = board.digits();
    }
    planes
}

/// Counts of drops left that are treated alike.
#[inline(always)]
fn band(drops_left: u32) -> u64 {
    match drops_left {
        ..=5 => u64::from(drops_left) - 1,
        6..=9 => 5,
        10..=17 => 6,
        _ => 7,
    }
}

/// What lies in and beside every cell, empty or not.
struct Columns<L> {
    /// With a wall at each end.
    digits: [L; SIZE + 2],
    /// With 8 for each wall.
    heights: [L; SIZE + 2],
    present: [L; SIZE],
    left_reach: [L; SIZE],
    right_reach: [L; SIZE],
}

impl<L: Lanes> Columns<L> {
    #[inline(always)]
    fn of(board: &Digits<L>) -> Self {
        let filled = board.filled();
        let zero = filled.constant(0);
        let ones = filled.constant(ONES);
        let mut digits = [ones.constant(ONES * WALL); SIZE + 2];
        let mut heights = [ones.constant(8); SIZE + 2];
        let mut present = [zero; SIZE];
        let mut gaps = [zero; SIZE];
        for x in 0..SIZE {
            present[x] = cells(filled, x, 0x7f);
            let stack = present[x] & ones;
            // A gap is 1 if one drop fills it, and 2 if it takes more.
            gaps[x] = ones.plus(ones).minus(stack.left(8) | ones.constant(1)) & !present[x];
            heights[x + 1] = stack.ones();
            let [a, b, c, d] = board.0;
            digits[x + 1] = cells(a, x, 1) | cells(b, x, 2) | cells(c, x, 4) | cells(d, x, 8);
        }
        let mut left_reach = [zero; SIZE];
        let mut right_reach = [zero; SIZE];
        let disc = ones.constant(3 * ONES);
        for x in 1..SIZE {
            left_reach[x] = left_reach[x - 1].plus(disc) & present[x - 1] | gaps[x - 1];
            let from = SIZE - x;
            right_reach[from - 1] = right_reach[from].plus(disc) & present[from] | gaps[from];
        }
        Self {
            digits,
            heights,
            present,
            left_reach,
            right_reach,
        }
    }

    /// The words of a [`ColumnView`].
    #[inline(always)]
    fn view(&self, x: usize, [drop, fall]: &[Triggers<L>; 2], band: L) -> [L; WORDS] {
        let left = self.digits[x];
        let mut own = self.digits[x + 1];
        let right = self.digits[x + 2];
        let left_reach = self.left_reach[x];
        let right_reach = self.right_reach[x];
        let height = self.heights[x + 1];
        let present = self.present[x];
        let place = index(band.plus(band.constant((x * DROP_BANDS) as u64)), 8, height);
        let skyline = index(index(height, 9, self.heights[x]), 9, self.heights[x + 2]);
        let mut outline = place | skyline.left(INDEX_BITS);

        let run = third(byte(left_reach, height)).plus(third(byte(right_reach, height)));
        let landing = index(height, 7, run);
        let top = byte(own.left(8), height);
        let beside = grayness(byte(left, height)).plus(grayness(byte(right, height)));
        outline = outline
            | index(landing, 16, drop.classes[x]).left(2 * INDEX_BITS)
            | index(index(height, KINDS as u64 + 1, top), 9, fall.classes[x]).left(3 * INDEX_BITS)
            | index(landing, 15, index(grayness(top), 5, beside)).left(4 * INDEX_BITS);
        own = own | cells(drop.affected, x, 0x10) | cells(fall.affected, x, 0x20);
        [
            own,
            left & present,
            right & present,
            left_reach & present,
            right_reach & present,
            outline,
        ]
    }
}

/// A byte of `value` for each cell of column `x` that is on `plane`.
#[inline(always)]
fn cells<L: Lanes>(plane: L, x: usize, value: u64) -> L {
    const BIT_OF_EACH_CELL: u64 = 0x0040_2010_0804_0201;
    let absent = (plane.spread(x as u8) & plane.constant(BIT_OF_EACH_CELL)).bytes_equal(0);
    !absent & plane.constant(ONES * value)
}

#[inline(always)]
fn byte<L: Lanes>(word: L, at: L) -> L {
    word.left_by(at.constant(56).minus(at.left(3))).right(56)
}

/// Exact for any reach.
#[inline(always)]
fn third<L: Lanes>(reach: L) -> L {
    reach.times(reach.constant(11)).right(5)
}

/// 1 for a solid gray's digit, 2 for a cracked one's, and otherwise 0.
#[inline(always)]
fn grayness<L: Lanes>(digit: L) -> L {
    (digit.right(1) ^ digit.constant(4)).is_zero() & digit.minus(digit.constant(7))
}

#[inline(always)]
fn index<L: Lanes>(row: L, columns: u64, column: L) -> L {
    row.times(row.constant(columns)).plus(column)
}
