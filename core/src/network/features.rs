//! What the network sees: for each column, a short list of rows of the embedding table.

use super::triggers::Triggers;
use crate::kernel::{Kernel, Lanes, Planes, Routine, mirror};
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
const MATCH: usize = PLACE + SIZE * DROP_BANDS * 8;
const DROP: usize = MATCH + KINDS * 7 * 7 * 4 * 3;
const FALL: usize = DROP + 8 * 7 * 16;
const LANDING: usize = FALL + 8 * (KINDS + 1) * 9;
const END: usize = LANDING + 8 * 7 * 3 * 5;

/// The longest level.
const MOST_DROPS: usize = 30;
/// The length of the table that [`Afterstate::clock_rows`] indexes.
pub const CLOCK_ROWS: usize = MOST_DROPS + Mode::LAST_LEVEL_TO_DIFFER as usize;
/// With every feature, a column has this many rows of its own, and this many for each disc.
pub const ROW_GROUP: usize = 5;

/// A feature set. Each adds rows after those of the last, so a network can grow into a later one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Features {
    /// Each disc with its neighbours, its height and its run.
    Neighbours = 1,
    /// Also what a drop or a fall in each column would burst.
    Triggers = 2,
}

impl Features {
    /// The set that a file gives by this number.
    pub fn numbered(number: u32) -> Option<Self> {
        [Self::Neighbours, Self::Triggers].into_iter().find(|&set| set as u32 == number)
    }

    /// The embedding table's length.
    pub fn rows(self) -> usize {
        match self {
            Self::Neighbours => MATCH,
            Self::Triggers => END,
        }
    }
}

const ONES: u64 = u64::MAX / 255;
/// By digit: 1 for a solid gray, and 2 for a cracked one.
const GRAYNESS: [usize; 16] = [0, 0, 0, 0, 0, 0, 0, 0, 1, 2, 0, 0, 0, 0, 0, 0];
/// Holds the place of one of a column's own rows within its family.
const ROW_BITS: u32 = 12;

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
            self.clock.drops_left() as usize - 1,
            MOST_DROPS + self.clock.level().min(Mode::LAST_LEVEL_TO_DIFFER) as usize - 1,
        ]
    }

    /// Calls `visit` with each column's index and its rows of the latest feature set.
    pub fn for_each_row_group(
        &self,
        kernel: Kernel,
        mut visit: impl FnMut(usize, [u32; ROW_GROUP]),
    ) {
        for (x, view) in kernel.run(self).iter().enumerate() {
            visit(x, view.column_rows().map(|row| row as u32));
            view.for_each_disc(|rows| visit(x, rows.map(|row| row as u32)));
        }
    }

    /// Each column with its surroundings, left to right.
    #[inline(always)]
    pub(super) fn columns<L: Lanes>(
        &self,
        simd: L::Simd,
        features: Features,
    ) -> [ColumnView; SIZE] {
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
        if features == Features::Triggers {
            add_triggers(&mut views, &heights, &Triggers::of::<L>(simd, self.digits));
        }
        for (x, view) in views.iter_mut().enumerate() {
            for word in &mut view.words[1..5] {
                *word &= present[x];
            }
            let skyline = (heights[x + 1] * 9 + heights[x]) * 9 + heights[x + 2];
            let place = (x * DROP_BANDS + band as usize) as u64 * 8 + heights[x + 1];
            view.words[5] |= skyline << ROW_BITS | place;
        }
        views
    }
}

impl Routine for &Afterstate {
    type Output = [ColumnView; SIZE];

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) -> Self::Output {
        self.columns::<L>(simd, Features::Triggers)
    }
}

#[inline(always)]
fn spread(plane: u64, x: usize) -> u64 {
    SPREAD[(plane >> (8 * x)) as usize & 0x7f]
}

/// The views must still show what lies beside the empty cells.
#[inline(always)]
fn add_triggers(
    views: &mut [ColumnView; SIZE],
    heights: &[u64; SIZE + 2],
    changes: &[Triggers; 2],
) {
    let [drop, fall] = changes;
    let (by_drop, by_fall) = (drop.affected(), fall.affected());
    for (x, view) in views.iter_mut().enumerate() {
        let height = heights[x + 1];
        let [own, left, right, left_reach, right_reach, _] = view.words;
        let at_landing = |word: u64| (word >> (8 * height)) as usize & 0xff;
        let run = (at_landing(left_reach) / 3 + at_landing(right_reach) / 3) as u64;
        let top = at_landing(own << 8) & 15;
        let beside = GRAYNESS[at_landing(left) & 15] + GRAYNESS[at_landing(right) & 15];
        let drop_row = (height * 7 + run) * 16 + drop.class(x, 3);
        let fall_row = (height * (KINDS as u64 + 1) + top as u64) * 9 + fall.class(x, 2);
        let landing_row = (height * 7 + run) * 15 + (GRAYNESS[top] * 5 + beside) as u64;
        view.words[5] =
            ((landing_row << ROW_BITS | fall_row) << ROW_BITS | drop_row) << (2 * ROW_BITS);
        view.words[0] |= spread(by_drop, x) << 4 | spread(by_fall, x) << 5;
    }
}

/// All that decides one column's rows, so that equal views can share their sums.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ColumnView {
    /// A byte for each disc: its digit and triggers, the digits to its left and right, and its
    /// reach to the left and right. Then the column's own rows.
    pub(super) words: [u64; 6],
}

impl ColumnView {
    /// Calls `visit` with each embedding row.
    #[inline(always)]
    pub(super) fn for_each_row(&self, features: Features, mut visit: impl FnMut(usize)) {
        let [skyline, place, drop, fall, landing] = self.column_rows();
        visit(skyline);
        visit(place);
        let has_triggers = features == Features::Triggers;
        if has_triggers {
            visit(drop);
            visit(fall);
            visit(landing);
        }
        self.for_each_disc(
            #[inline(always)]
            |[grays, stack, sides, reach, matching]| {
                visit(grays);
                visit(stack);
                visit(sides);
                visit(reach);
                if has_triggers {
                    visit(matching);
                }
            },
        );
    }

    #[inline(always)]
    fn column_rows(&self) -> [usize; ROW_GROUP] {
        let field = |at: u32| (self.words[5] >> (at * ROW_BITS)) as usize & ((1 << ROW_BITS) - 1);
        [SKYLINE + field(1), PLACE + field(0), DROP + field(2), FALL + field(3), LANDING + field(4)]
    }

    #[inline(always)]
    fn for_each_disc(&self, mut visit: impl FnMut([usize; ROW_GROUP])) {
        let [own, left, right, left_reach, right_reach, outline] = self.words;
        let height = (outline & 7) as usize;
        let mut under = 0;
        for y in 0..height {
            let at = |word: u64| (word >> (8 * y)) as usize & 0xff;
            let (kind, triggers) = ((at(own) & 15) - 1, at(own) >> 4);
            let (left, right) = (at(left) & 15, at(right) & 15);
            let (left_reach, right_reach) = (at(left_reach), at(right_reach));
            let run = left_reach / 3 + right_reach / 3;
            let grays = [GRAYNESS[left], GRAYNESS[right], GRAYNESS[under & 15]];
            let nearby = grays[0].max(grays[1]).max(grays[2]);
            visit([
                GRAYS + ((kind * 7 + y) * 7 + run) * 27 + grays[0] * 9 + grays[1] * 3 + grays[2],
                STACK + (kind * 28 + height * (height - 1) / 2 + y) * 11 + under,
                SIDES + ((kind * 4 + (height - 1 - y).min(3)) * 12 + left) * 12 + right,
                REACH + (kind * REACHES + left_reach) * REACHES + right_reach,
                MATCH + (((kind * 7 + height - 1) * 7 + run) * 4 + triggers) * 3 + nearby,
            ]);
            under = kind + 1;
        }
    }
}
