//! Plays trial drops, to find the chains that a board holds. A disc whose number is unknown never
//! bursts here, so nothing branches and a lane plays a whole trial.

use super::digits::Digits;
use super::geometry::{FLOOR, TOP, fall_one_row, falling};
use super::lanes::{Lanes, MAX_LANES};
use crate::SIZE;
use crate::rules::WAVE_POINTS;

/// What a trial drop set off. From the low bits: its place in a [`TrialTable`] (10), whether it was
/// played (1), the discs burst (7), the grays opened (7) and the waves (7), and then the points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Trial(i64);

/// Every trial on a batch, `[column][board][kind]`. An eighth column pads it to a power of two.
pub(crate) type TrialTable = [[[Trial; Trial::KINDS]; TrialPlayer::BOARDS]; 8];

const RISEN: u64 = 1;
const BURSTS_ON_LANDING: u64 = 2;
const BOARD_SHIFT: u32 = 2;
const COLUMN_SHIFT: u32 = 7;
const PLAYED: u64 = 1 << 10;
const BURST_SHIFT: u32 = 11;
const OPENED_SHIFT: u32 = 18;
const WAVES_SHIFT: u32 = 25;
const POINTS_SHIFT: u32 = 32;

impl Trial {
    /// A disc that stays where it lands, and that with a rise to follow. Then the same two for a
    /// disc that bursts as it lands.
    pub(crate) const KINDS: usize = 4;

    /// The discs that a trial of `kind` puts on the board.
    #[inline(always)]
    pub(crate) fn discs_added(kind: usize) -> usize {
        1 + SIZE * (kind & RISEN as usize)
    }

    /// A full column has no trial, and nor has a rise that would end the game.
    #[inline(always)]
    pub(crate) fn is_played(self) -> bool {
        self != Self::default()
    }

    #[inline(always)]
    pub(crate) fn discs_burst(self) -> usize {
        self.count(BURST_SHIFT)
    }

    #[inline(always)]
    pub(crate) fn grays_opened(self) -> usize {
        self.count(OPENED_SHIFT)
    }

    #[inline(always)]
    pub(crate) fn waves(self) -> usize {
        self.count(WAVES_SHIFT)
    }

    /// What its waves paid, with no bonus. Trials are ordered by this first.
    #[inline(always)]
    pub(crate) fn points(self) -> u32 {
        (self.0 >> POINTS_SHIFT) as u32
    }

    #[inline(always)]
    fn count(self, shift: u32) -> usize {
        (self.0 >> shift & 0x7f) as usize
    }
}

const NO_TRIALS: TrialTable = [[[Trial(0); Trial::KINDS]; TrialPlayer::BOARDS]; 8];
const MOST_DROPS: usize = TrialPlayer::BOARDS * 2 * SIZE;
/// A vector is written whole, so a list has room past its end.
const ROOM: usize = MOST_DROPS + MAX_LANES;

/// Plays every trial on a batch of boards.
pub(crate) struct TrialPlayer {
    /// The boards that are bursting or falling.
    moving: List,
    /// For each of those, the discs that burst next.
    bursts: [u64; ROOM],
    /// The boards that have come to rest, and wait for their rise.
    rested: List,
    /// The trials that have come to rest after their rise.
    risen: [u64; ROOM],
    risen_count: usize,
    table: TrialTable,
}

/// Boards, each with its [`Trial`] so far.
struct List {
    planes: [[u64; ROOM]; 4],
    trials: [u64; ROOM],
    len: usize,
}

impl List {
    const EMPTY: Self = Self {
        planes: [[0; ROOM]; 4],
        trials: [0; ROOM],
        len: 0,
    };

    #[inline(always)]
    fn get<L: Lanes>(&self, simd: L::Simd, first: usize) -> (Digits<L>, L) {
        (
            Digits::load(simd, &self.planes, first),
            L::load(simd, &self.trials[first..]),
        )
    }

    /// Adds the lanes that `mask` keeps.
    #[inline(always)]
    fn push<L: Lanes>(&mut self, mask: L, board: &Digits<L>, trial: L) {
        // One check of the bounds then serves every store.
        let at = self.len.min(MOST_DROPS);
        for plane in 0..4 {
            board.0[plane].store_kept(mask, &mut self.planes[plane][at..]);
        }
        trial.store_kept(mask, &mut self.trials[at..]);
        self.len = at + mask.count_kept();
    }
}

impl TrialPlayer {
    /// The most boards in a batch.
    pub(crate) const BOARDS: usize = 32;

    pub(crate) const EMPTY: Self = Self {
        moving: List::EMPTY,
        bursts: [0; ROOM],
        rested: List::EMPTY,
        risen: [0; ROOM],
        risen_count: 0,
        table: NO_TRIALS,
    };

    /// Plays each kind of trial in each open column of the first `count` of `boards`, which are
    /// `[plane][board]`.
    #[inline(always)]
    pub(crate) fn play<L: Lanes>(
        &mut self,
        simd: L::Simd,
        boards: &[[u64; Self::BOARDS]; 4],
        count: usize,
    ) -> &TrialTable {
        self.rested.len = 0;
        self.risen_count = 0;
        self.land::<L>(simd, boards, count);
        self.settle::<L, false>(simd);
        self.raise::<L>(simd);
        self.settle::<L, true>(simd);
        self.table = NO_TRIALS;
        let places = self.table.as_flattened_mut().as_flattened_mut();
        for trials in [
            &self.rested.trials[..self.rested.len],
            &self.risen[..self.risen_count],
        ] {
            for &trial in trials {
                places[(trial % PLAYED) as usize] = Trial(trial as i64);
            }
        }
        &self.table
    }

    /// Lands each of the two discs in each column.
    #[inline(always)]
    fn land<L: Lanes>(&mut self, simd: L::Simd, boards: &[[u64; Self::BOARDS]; 4], count: usize) {
        for first in (0..count).step_by(L::COUNT) {
            let board = Digits::<L>::load(simd, boards, first);
            let filled = board.filled();
            let places = L::counting_from(simd, first);
            let tops = filled.plus(filled.constant(FLOOR)) & places.is_below(count);
            for x in 0..SIZE {
                let trial =
                    places.left(BOARD_SHIFT) | places.constant(PLAYED | (x as u64) << COLUMN_SHIFT);
                let cell = tops & tops.constant(0x7f << (8 * x));
                let lands = cell.is_set();
                let bursts = board.bursts(filled | cell);
                let mut with_disc = board;
                with_disc.put_unknown(cell);
                let has_wave = bursts.is_set();
                self.keep_moving(lands & has_wave, &with_disc, trial, bursts);
                self.rested.push(lands & !has_wave, &with_disc, trial);
                let bursting = trial | trial.constant(BURSTS_ON_LANDING);
                self.keep_moving(lands, &board, bursting, bursts | cell);
            }
        }
    }

    /// Puts a row under each rested board that has room.
    #[inline(always)]
    fn raise<L: Lanes>(&mut self, simd: L::Simd) {
        for first in (0..self.rested.len.min(MOST_DROPS)).step_by(L::COUNT) {
            let (mut board, trial) = self.rested.get::<L>(simd, first);
            let is_real = L::counting_from(simd, first).is_below(self.rested.len);
            let rises = is_real & (board.filled() & trial.constant(TOP)).is_zero();
            board.rise(rises);
            let trial = trial | trial.constant(RISEN);
            let bursts = board.bursts(board.filled());
            self.keep_moving(rises & bursts.is_set(), &board, trial, bursts);
            self.finish(rises & bursts.is_zero(), trial);
        }
    }

    /// Brings every moving board to rest. Each pass bursts a wave on each, and lets discs fall by one row.
    #[inline(always)]
    fn settle<L: Lanes, const HAS_RISEN: bool>(&mut self, simd: L::Simd) {
        while self.moving.len > 0 {
            let count = std::mem::take(&mut self.moving.len).min(MOST_DROPS);
            for first in (0..count).step_by(L::COUNT) {
                let (mut board, trial) = self.moving.get::<L>(simd, first);
                let bursts = L::load(simd, &self.bursts[first..]);
                let left = board.filled() & !bursts;
                let opened = board.burst_unseen(bursts);
                let trial = with_wave(trial, bursts, opened);
                let filled = fall_one_row(&mut board.0, left);

                // A lane in which discs have further to fall waits, which is cheaper than a loop for it.
                let falling = falling(filled);
                let bursts = board.bursts(filled) & falling.is_zero();
                let is_real = L::counting_from(simd, first).is_below(count);
                let rests = is_real & (bursts | falling).is_zero();
                self.keep_moving(is_real ^ rests, &board, trial, bursts);
                if HAS_RISEN {
                    self.finish(rests, trial);
                } else {
                    self.rested.push(rests, &board, trial);
                }
            }
        }
    }

    #[inline(always)]
    fn keep_moving<L: Lanes>(&mut self, mask: L, board: &Digits<L>, trial: L, bursts: L) {
        bursts.store_kept(mask, &mut self.bursts[self.moving.len.min(MOST_DROPS)..]);
        self.moving.push(mask, board, trial);
    }

    #[inline(always)]
    fn finish<L: Lanes>(&mut self, mask: L, trial: L) {
        trial.store_kept(mask, &mut self.risen[self.risen_count..]);
        self.risen_count += mask.count_kept();
    }
}

/// Counts one more wave in each lane that has `bursts`.
#[inline(always)]
fn with_wave<L: Lanes>(trial: L, bursts: L, opened: L) -> L {
    let discs = bursts.ones();
    let trial = trial.plus(bursts.is_set() & trial.constant(1 << WAVES_SHIFT));
    let points = trial.right(WAVES_SHIFT).look_up(&WAVE_POINTS).times(discs);
    trial.plus(
        points.left(POINTS_SHIFT) | opened.ones().left(OPENED_SHIFT) | discs.left(BURST_SHIFT),
    )
}
