//! What the network sees: for each column, a short list of rows of the embedding table.

use crate::kernel::{Planes, mirror};
use crate::{Clock, Mode, SIZE};

/// Disc kinds: seven numbers, solid, cracked and unknown.
const KINDS: usize = 10;
/// A neighbour is a kind, or 0 for empty, or this.
const WALL: u8 = 11;
/// How a run goes on to one side: three times its discs, plus what ends it.
const REACHES: usize = 21;
const DROP_BANDS: usize = 8;

// Where each family of rows starts.
const GRAYS: usize = 0;
const STACK: usize = GRAYS + KINDS * 7 * 7 * 27;
const SIDES: usize = STACK + KINDS * 28 * 11;
const REACH: usize = SIDES + KINDS * 4 * 12 * 12;
const SKYLINE: usize = REACH + KINDS * REACHES * REACHES;
const PLACE: usize = SKYLINE + 8 * 9 * 9;
const DROPS: usize = PLACE + SIZE * DROP_BANDS * 8;
const LEVEL: usize = DROPS + 30;
/// The embedding table's length.
pub const ROWS: usize = LEVEL + Mode::LAST_LEVEL_TO_DIFFER as usize;

const ONES: u64 = u64::MAX / 255;

/// Turns a column's seven bits into seven bytes of 0 or 1.
static SPREAD: [u64; 128] = {
    let mut spread = [0; 128];
    let mut bits = 1;
    while bits < spread.len() {
        spread[bits] = spread[bits >> 1] << 8 | (bits as u64 & 1);
        bits += 1;
    }
    spread
};

/// A board just after a move, before the numbers of its newly opened discs are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afterstate {
    digits: [u64; 4],
    clock: Clock,
}

impl Afterstate {
    /// A board and its mirror image give the same afterstate.
    #[inline(always)]
    pub fn new(planes: &Planes, clock: Clock) -> Self {
        let digits = planes.digits();
        let mirrored = digits.map(mirror);
        let order = |[a, b, c, d]: [u64; 4]| (a | b | c | d, d, c, b, a);
        Self { digits: if order(mirrored) < order(digits) { mirrored } else { digits }, clock }
    }

    /// Accepts [`digits`](Self::digits) from elsewhere, if they are stacks of known kinds.
    pub fn from_digits(digits: [u64; 4], clock: Clock) -> Option<Self> {
        let [a, b, c, d] = digits;
        let filled = a | b | c | d;
        let is_sound = filled & !((ONES >> 8) * 0x7f) == 0
            && filled & (filled + ONES) == 0
            && d & (c | a & b) == 0;
        is_sound.then_some(Self { digits, clock })
    }

    /// Four bit-planes that spell each cell's digit, with 10 for an unknown disc.
    pub fn digits(&self) -> [u64; 4] {
        self.digits
    }

    /// The clock for the next drop.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The two rows that are added to the hidden layer.
    #[inline(always)]
    pub fn clock_rows(&self) -> [usize; 2] {
        [
            DROPS + self.clock.drops_left() as usize - 1,
            LEVEL + self.clock.level().min(Mode::LAST_LEVEL_TO_DIFFER) as usize - 1,
        ]
    }

    /// Each column with its surroundings, left to right.
    #[inline(always)]
    pub fn columns(&self) -> [ColumnView; SIZE] {
        let spread = |plane: u64, x: usize| SPREAD[(plane >> (8 * x)) as usize & 0x7f];
        let [a, b, c, d] = self.digits;
        let filled = a | b | c | d;
        let band = match self.clock.drops_left() {
            left @ ..=5 => left - 1,
            6..=9 => 5,
            10..=17 => 6,
            _ => 7,
        };
        let wall = ONES * u64::from(WALL);
        let mut views = [ColumnView { words: [0, wall, wall, 0, 0, 0] }; SIZE];
        let (mut present, mut gaps, mut heights) = ([0; SIZE], [0; SIZE], [8; SIZE + 2]);
        for x in 0..SIZE {
            let stack = spread(filled, x);
            present[x] = stack * 0xff;
            // A gap is 1 if one drop fills it, and 2 if it takes more.
            gaps[x] = (2 * ONES - (stack << 8 | 1)) & !present[x];
            heights[x + 1] = u64::from((filled >> (8 * x) & 0x7f).count_ones());
            views[x].words[0] =
                spread(a, x) | spread(b, x) << 1 | spread(c, x) << 2 | spread(d, x) << 3;
        }
        let (mut from_left, mut from_right) = (0, 0);
        for x in 1..SIZE {
            let back = SIZE - 1 - x;
            from_left = (from_left + 3 * ONES) & present[x - 1] | gaps[x - 1];
            from_right = (from_right + 3 * ONES) & present[back + 1] | gaps[back + 1];
            (views[x].words[1], views[x].words[3]) = (views[x - 1].words[0], from_left);
            (views[back].words[2], views[back].words[4]) = (views[back + 1].words[0], from_right);
        }
        for (x, view) in views.iter_mut().enumerate() {
            for word in &mut view.words[1..5] {
                *word &= present[x];
            }
            let skyline = (heights[x + 1] * 9 + heights[x]) * 9 + heights[x + 2];
            let place = (x * DROP_BANDS + band as usize) as u64 * 8 + heights[x + 1];
            view.words[5] = skyline << 16 | place;
        }
        views
    }
}

/// All that decides one column's rows, so that equal views can share their sums.
#[derive(Clone, Copy, Debug)]
pub struct ColumnView {
    /// A byte for each disc: its digit, those to its left and right, and its reach to the left
    /// and right. Then the skyline and place rows.
    pub(super) words: [u64; 6],
}

impl ColumnView {
    /// Calls `visit` with each embedding row, at most 30 in all.
    #[inline(always)]
    pub fn for_each_row(&self, mut visit: impl FnMut(usize)) {
        const GRAYNESS: [usize; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0];
        let [own, left, right, left_reach, right_reach, outline] = self.words;
        visit(SKYLINE + (outline >> 16) as usize);
        visit(PLACE + (outline & 0xffff) as usize);
        let height = (outline & 7) as usize;
        let mut under = 0;
        for y in 0..height {
            let at = |word: u64| (word >> (8 * y)) as usize & 0xff;
            let (kind, left, right) = (at(own) - 1, at(left) & 15, at(right) & 15);
            let (left_reach, right_reach) = (at(left_reach), at(right_reach));
            let run = left_reach / 3 + right_reach / 3;
            let grays = GRAYNESS[left] * 9 + GRAYNESS[right] * 3 + GRAYNESS[under & 15];
            visit(GRAYS + ((kind * 7 + y) * 7 + run) * 27 + grays);
            visit(STACK + (kind * 28 + height * (height - 1) / 2 + y) * 11 + under);
            visit(SIDES + ((kind * 4 + (height - 1 - y).min(3)) * 12 + left) * 12 + right);
            visit(REACH + (kind * REACHES + left_reach) * REACHES + right_reach);
            under = kind + 1;
        }
    }
}
