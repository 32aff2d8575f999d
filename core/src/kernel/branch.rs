//! One way that a move can go, and the wave that takes it a step further.

use super::geometry::{CELLS, FLOOR, TOP, fall, hits, lift, matches};
use super::lanes::Lanes;
use super::planes::{CRACKED, GRAY, PLANES, filled};
use crate::hash::GOLDEN;
use crate::rules::{CLEAR_BONUS, WAVE_POINTS};

/// The fields of a branch's `status` word.
pub(super) mod status {
    /// 24 bits, more than 56 waves and every bonus can pay.
    pub(in crate::kernel) const POINTS: u64 = (1 << 24) - 1;
    /// Six bits: the waves so far.
    pub(in crate::kernel) const WAVE_SHIFT: u32 = 24;
    pub(in crate::kernel) const RISE_DUE: u64 = 1 << 30;
    pub(in crate::kernel) const GAME_OVER: u64 = 1 << 31;
    pub(in crate::kernel) const SAMPLED: u64 = 1 << 32;
    /// Seven bits: the numbers of the tracked disc that this branch stands for.
    pub(in crate::kernel) const NUMBERS_SHIFT: u32 = 33;
    /// Three bits: the column played.
    pub(in crate::kernel) const COLUMN_SHIFT: u32 = 40;
    /// The rest: which request this came from.
    pub(in crate::kernel) const REQUEST_SHIFT: u32 = 43;
}

/// A move in progress in each lane.
///
/// A numbered disc on the cracked plane is the *tracked* disc: the one in hand, dropped as all
/// seven numbers at once when the caller needs a result for each.
#[derive(Clone, Copy)]
pub(super) struct Branch<L> {
    pub(super) planes: [L; PLANES],
    /// An `f64`: the request's budget times the chance of getting here.
    pub(super) weight: L,
    pub(super) seed: L,
    pub(super) status: L,
}

/// What became of the branches that did not burst, as masks.
pub(super) struct Settling<L> {
    /// The move is finished.
    pub(super) finished: L,
    /// The move needs another wave.
    pub(super) moving: L,
}

impl<L: Lanes> Branch<L> {
    /// Advances the `live` lanes by one wave, and returns those that burst. `rest` gets the others.
    ///
    /// Where an unknown disc may or may not burst, the lane goes both ways at once. Its wave waits
    /// while another such doubt is left.
    #[inline(always)]
    pub(super) fn advance(
        &mut self,
        live: L,
        level_bonus: u64,
        rest: impl FnOnce(&Self, Settling<L>),
    ) -> L {
        let filled = filled(&self.planes);
        let matches = matches(filled);
        let zero = filled.constant(0);
        let mut may_burst = zero;
        let mut may_stay = zero;
        for number in 0..GRAY {
            may_burst = may_burst | (self.planes[number] & matches[number]);
            may_stay = may_stay | (self.planes[number] & !matches[number]);
        }
        let doubtful = may_burst & may_stay & live;
        let cell = doubtful & zero.minus(doubtful);
        let mut bursting = live & may_burst.is_set();
        let mut resting = live & may_burst.is_zero();
        let mut twin = *self;
        if cell.is_set().is_likely() {
            self.split(&mut twin, cell, &matches);
            bursting = bursting & self.weight.is_set();
            resting = resting | (cell.is_set() & twin.weight.is_set());
        }
        if resting.is_likely() {
            let quiet = resting & (may_burst ^ cell).is_zero();
            let finished = twin.come_to_rest(quiet, filled, level_bonus);
            rest(
                &twin,
                Settling {
                    finished,
                    moving: resting ^ finished,
                },
            );
        }
        if bursting.is_likely() {
            self.burst(may_burst & (doubtful ^ cell).is_zero(), filled);
        }
        bursting
    }

    /// Leaves in `cell` the numbers that burst, and in the same cell of `twin` those that do not.
    #[inline(always)]
    fn split(&mut self, twin: &mut Self, cell: L, matches: &[L; 7]) {
        let zero = cell.constant(0);
        // Sums of one bit, so each is `cell` times a count of numbers.
        let mut candidates = zero;
        let mut bursting = zero;
        for (number, &matched) in matches.iter().enumerate() {
            let candidate = self.planes[number] & cell;
            candidates = candidates.plus(candidate);
            bursting = bursting.plus(candidate & matched);
            twin.planes[number] = self.planes[number] ^ (candidate & matched);
            self.planes[number] = self.planes[number] ^ (candidate & !matched);
        }
        let tracked = (cell & self.planes[CRACKED]).is_set();
        let chance = bursting.into_float().float_over(candidates.into_float());
        twin.share_weight(self, chance, cell.is_set() & !tracked);
        if tracked.any() {
            let mut kept = zero;
            for number in 0..GRAY {
                let bit = cell.constant(1 << (status::NUMBERS_SHIFT as usize + number));
                kept = kept | (bit & !(self.planes[number] & cell).is_zero());
            }
            let given = self.status & cell.constant(0x7f << status::NUMBERS_SHIFT) & !kept;
            self.status = self.status ^ (given & tracked);
            twin.status = twin.status ^ (kept & tracked);
        }
    }

    /// Gives `twin` its `chance` of the weight. A side that would get less than the least weight
    /// gets that much or nothing, by a draw that keeps its mean.
    #[inline(always)]
    fn share_weight(&mut self, twin: &mut Self, chance: L, lanes: L) {
        let weight = self.weight;
        let one = chance.constant(1.0_f64.to_bits());
        let mut bursts = weight.float_times(chance);
        let mut stays = weight.float_minus(bursts);
        // No chance is under an eighth. Asking of the weight alone does not wait for the division.
        if (weight.float_below(one.constant(8.0_f64.to_bits())) & lanes).any() {
            let sampled = (bursts.float_below(one) | stays.float_below(one)) & lanes;
            let bursts_less = bursts.float_below(stays);
            // A weight under 2 cannot feed two branches, so one side gets it all.
            let least = weight
                .float_below(one.constant(2.0_f64.to_bits()))
                .choose(weight, one);
            // Random bits under the exponent of 1.0 make a number from 1 to 2.
            let draw = (self.seed.right(12) | one)
                .float_minus(one)
                .float_times(least);
            let lesser = least & draw.float_below(bursts_less.choose(bursts, stays));
            let greater = weight.float_minus(lesser);
            bursts = sampled.choose(bursts_less.choose(lesser, greater), bursts);
            stays = sampled.choose(bursts_less.choose(greater, lesser), stays);
            self.status = self.status | (sampled & chance.constant(status::SAMPLED));
            twin.status = self.status;
        }
        twin.weight = lanes.choose(bursts, weight);
        self.weight = lanes.choose(stays, weight);
        self.seed = lanes.choose(self.seed.scrambled(), self.seed);
        twin.seed = self.seed.plus(lanes & chance.constant(GOLDEN));
    }

    #[inline(always)]
    fn burst(&mut self, bursts: L, filled: L) {
        let status = self
            .status
            .plus(bursts.is_set() & bursts.constant(1 << status::WAVE_SHIFT));
        let each = status.right(status::WAVE_SHIFT).look_up(&WAVE_POINTS);
        self.status = status.plus(each.times(bursts.ones()));

        let (once, twice) = hits(bursts);
        let gray = self.planes[GRAY];
        let cracked = self.planes[CRACKED];
        let opened = gray & (twice | (once & cracked));
        for plane in &mut self.planes[..GRAY] {
            *plane = (*plane & !bursts) | opened;
        }
        self.planes[GRAY] = gray ^ opened;
        self.planes[CRACKED] = (cracked | (gray & once)) & !(opened | bursts);
        fall(&mut self.planes, filled ^ bursts);
    }

    /// Ends the cascade in the `quiet` lanes, raising the row where that is due.
    /// Returns the lanes whose move is finished.
    #[inline(always)]
    fn come_to_rest(&mut self, quiet: L, filled: L, level_bonus: u64) -> L {
        let cleared = quiet & filled.is_zero();
        let due = quiet & (self.status & quiet.constant(status::RISE_DUE)).is_set();
        let rising = due & (filled & quiet.constant(TOP)).is_zero();
        let full = quiet & (filled ^ quiet.constant(CELLS)).is_zero();
        self.status = self
            .status
            .plus(cleared & quiet.constant(CLEAR_BONUS.into()))
            | (((due ^ rising) | full) & quiet.constant(status::GAME_OVER));
        if rising.is_likely() {
            lift(&mut self.planes, rising);
            self.planes[GRAY] = self.planes[GRAY] | (rising & quiet.constant(FLOOR));
            let paid = level_bonus.wrapping_sub(status::RISE_DUE);
            self.status = self.status.plus(rising & quiet.constant(paid));
        }
        quiet ^ rising
    }
}
