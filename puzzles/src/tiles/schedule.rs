//! Decides which passes to run, round by round, and keeps the best line. It has no clock and no thread.
//!
//! Short passes give an early line. Each later round takes a part of the budget that is left, and
//! keeps more of the best line's moves, so that the threads build on whichever of them did best.

use std::time::Duration;

use drop7_learning::BeamLimit;
use fastrand::Rng;
use serde::Serialize;

use super::{Board, Found, IllegalMove, Move, Pass, Scoring};

/// The first round's time. The next ones get [`GROWTH`] times the last, until the main rounds begin.
const FIRST_ROUND: Duration = Duration::from_millis(2);
const GROWTH: u32 = 8;
/// The part of the budget left that a main round takes.
const SHARE: f64 = 0.3;
/// A round's least part of the whole budget.
const LEAST_SHARE: f64 = 0.025;
/// The part of the best line that is kept as the budget runs out.
const MOST_KEPT: f64 = 0.7;
/// At a fixed width, the one short pass has this.
const FIRST_WIDTH: usize = 32;
/// The main rounds after it, and the passes that share one if each is still this wide.
const ROUNDS: u32 = 8;
const PASSES: usize = 8;
const LEAST_WIDTH: usize = 512;

/// A line that ends with no move left. Its score comes from a plain replay.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution {
    /// What the line scores.
    pub score: i32,
    /// Whether it removes every tile.
    pub cleared: bool,
    /// Each on the board as it is before that move.
    pub moves: Vec<Move>,
    /// Whether a search tried every line that could be better, or for Brick Pop that could clear.
    pub exhausted: bool,
}

impl Solution {
    /// Plays `moves` by the plain rules, and then any others until none is left.
    pub fn replay(board: &Board, scoring: Scoring, moves: &[Move]) -> Result<Self, IllegalMove> {
        let (_, mut rest) = scoring.replay(board, moves)?;
        let mut moves = moves.to_vec();
        while let Some(cell) = rest.groups().first().map(|group| group[0]) {
            rest.play(cell)?;
            moves.push(cell);
        }
        Ok(Self {
            score: scoring.replay(board, &moves)?.0,
            cleared: rest.is_cleared(),
            exhausted: moves.is_empty(),
            moves,
        })
    }

    /// Whether it is better than `other`. In Brick Pop, clearing the board beats any score.
    pub fn beats(&self, other: &Self, scoring: Scoring) -> bool {
        let merit = |line: &Self| (scoring == Scoring::BrickPop && line.cleared, line.score);
        merit(self) > merit(other)
    }
}

/// The rounds of one search, and its best line.
#[derive(Clone, Debug)]
pub struct PassSchedule<'a> {
    board: &'a Board,
    scoring: Scoring,
    budget: BeamLimit,
    best: Solution,
    must_clear: bool,
    /// Whether no main round has begun.
    is_early: bool,
    is_over: bool,
    rounds: u32,
    random: Rng,
}

impl<'a> PassSchedule<'a> {
    /// It gives no worse a line than `from`, which may be empty or unfinished.
    pub fn new(
        board: &'a Board,
        scoring: Scoring,
        budget: BeamLimit,
        from: &[Move],
        seed: u64,
    ) -> Result<Self, IllegalMove> {
        let best = Solution::replay(board, scoring, from)?;
        let can_clear = board.counts().all(|count| count > 1);
        Ok(Self {
            board,
            scoring,
            budget,
            must_clear: scoring == Scoring::BrickPop && can_clear,
            is_early: true,
            is_over: best.exhausted,
            best,
            rounds: 0,
            random: Rng::with_seed(seed),
        })
    }

    /// The best line so far.
    pub fn best(&self) -> &Solution {
        &self.best
    }

    /// How much of the budget is spent, from 0 to 1, when that `part` of the round's passes is over.
    pub fn done(&self, elapsed: Duration, part: f64) -> f64 {
        match self.budget {
            BeamLimit::Time(time) if elapsed < time => elapsed.div_duration_f64(time),
            BeamLimit::Time(_) => 1.0,
            BeamLimit::Width(_) => {
                ((f64::from(self.rounds) - 2.0 + part) / f64::from(ROUNDS)).max(0.0)
            }
        }
    }

    /// The passes to run at once on that many `threads`. There are none once the search is over.
    pub fn next_round(&mut self, elapsed: Duration, threads: usize) -> Vec<Pass> {
        self.rounds += 1;
        let round = match self.budget {
            _ if self.is_over => None,
            BeamLimit::Time(time) => self.timed_round(time, elapsed, threads),
            BeamLimit::Width(width) => self.fixed_round(width),
        };
        let Some((budget, passes, spent)) = round else {
            return Vec::new();
        };
        let kept = (MOST_KEPT * spent * self.best.moves.len() as f64) as usize;
        (0..passes).map(|_| self.pass(kept, budget)).collect()
    }

    /// Each pass's budget, how many there are, and the part of the whole budget that is spent.
    fn timed_round(
        &mut self,
        time: Duration,
        elapsed: Duration,
        threads: usize,
    ) -> Option<(BeamLimit, usize, f64)> {
        let left = time.saturating_sub(elapsed);
        let main = left.mul_f64(SHARE).max(time.mul_f64(LEAST_SHARE));
        let main = main.min(left).min(Pass::LONGEST);
        let early = FIRST_ROUND.saturating_mul(GROWTH.saturating_pow(self.rounds - 1));
        let is_early = self.is_early && early < main / GROWTH;
        let budget = BeamLimit::Time(if is_early { early } else { main });
        // The early rounds' line is too poor to keep any of.
        let spent = if self.is_early {
            0.0
        } else {
            self.done(elapsed, 0.0)
        };
        self.is_early = is_early;
        (left >= FIRST_ROUND || self.rounds == 1).then_some((budget, threads.max(1), spent))
    }

    /// Like [`timed_round`](Self::timed_round), at a fixed `width`.
    fn fixed_round(&self, width: usize) -> Option<(BeamLimit, usize, f64)> {
        if self.rounds == 1 {
            return Some((BeamLimit::Width(width.min(FIRST_WIDTH)), 1, 0.0));
        }
        let passes = (width / LEAST_WIDTH).clamp(1, PASSES);
        let passes = passes.max(width.div_ceil(Pass::WIDEST));
        let left: f64 = (2..self.rounds).map(|_| 1.0 - SHARE).product();
        (self.rounds <= 1 + ROUNDS).then_some((
            BeamLimit::Width(width / passes),
            passes,
            1.0 - left,
        ))
    }

    fn pass(&mut self, kept: usize, budget: BeamLimit) -> Pass {
        let seeks_clearing = self.scoring == Scoring::Standard && kept > 0 && !self.best.cleared;
        // An opening that cannot be cleared must not hold the search.
        let kept = if self.must_clear && !self.best.cleared {
            0
        } else {
            kept
        };
        Pass {
            opening: self.best.moves[..kept].to_vec(),
            budget,
            seed: self.random.u64(..),
            caution: if seeks_clearing {
                Pass::MOST_CAUTION * self.random.f32()
            } else {
                0.0
            },
            must_clear: self.must_clear,
        }
    }

    /// Replays what a `pass` found, and returns whether that is the best line yet.
    pub fn take(&mut self, pass: &Pass, found: &Found) -> bool {
        let better = Solution::replay(self.board, self.scoring, &found.moves)
            .ok()
            .filter(|line| line.beats(&self.best, self.scoring));
        let is_better = better.is_some();
        let exhausted = self.best.exhausted || found.is_exhaustive;
        if let Some(line) = better {
            self.best = line;
        }
        self.best.exhausted = exhausted;
        if found.is_exhaustive && pass.must_clear && !self.best.cleared {
            // No line clears it, so the lines that were dropped for that reason may score the most.
            self.must_clear = false;
            self.is_early = true;
            self.rounds = 0;
        } else {
            self.is_over |= found.is_exhaustive;
        }
        is_better
    }
}
