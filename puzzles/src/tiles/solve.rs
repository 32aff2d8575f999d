//! Runs passes of beam search on every thread until the time is up, and keeps the best line.

use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use fastrand::Rng;
use fearless_simd::Level;
use parking_lot::Mutex;
use serde::Serialize;

use super::beam::Pass;
use super::network::Network;
use super::timer::LayerTimer;
use super::{Board, Move, Scoring};

/// The first pass's time. Each later one gets [`GROWTH`] times the last, so there is soon a good line.
const FIRST_PASS: Duration = Duration::from_millis(2);
const GROWTH: u32 = 8;
/// The part of the time left that one pass may take.
const LONGEST_PASS: f32 = 0.7;
/// For passes that try again to clear the board: see [`Pass::caution`].
const MOST_CAUTION: f32 = 3.0;

/// How hard to try.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Effort<'a> {
    /// Wall-clock time.
    pub time: Duration,
    /// Threads: always one, and at most one a core.
    pub threads: usize,
    /// Ends the search early when it returns true.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
    /// Hears of each better line.
    pub on_better: &'a (dyn Fn(&Solution) + Sync),
    /// The instruction set to use.
    pub level: Level,
}

impl Effort<'_> {
    /// One thread for `time`, with nobody to stop it or to hear of it.
    pub fn new(time: Duration) -> Self {
        Self {
            time,
            threads: 1,
            is_stopped: &|| false,
            on_better: &|_| {},
            level: Level::new(),
        }
    }
}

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

struct Search<'a> {
    board: &'a Board,
    scoring: Scoring,
    effort: Effort<'a>,
    network: Network,
    must_clear: bool,
    started: Instant,
    best: Mutex<Solution>,
}

/// The best line found with `effort`.
pub fn solve(board: &Board, scoring: Scoring, effort: Effort<'_>) -> Solution {
    // A year is as good as for ever, and cannot overflow the clock.
    let effort = Effort {
        time: effort.time.min(Duration::from_hours(24 * 365)),
        ..effort
    };
    let can_clear = board.colours().iter().all(|&(_, count)| count > 1);
    let started = Instant::now();
    let must_clear = scoring == Scoring::BrickPop && can_clear;
    let solution = search(board, scoring, effort, must_clear);
    if !must_clear || solution.cleared || !solution.exhausted {
        return solution;
    }
    // No line clears it, so the lines that were dropped for that reason may score the most.
    let effort = Effort {
        time: effort.time.saturating_sub(started.elapsed()),
        ..effort
    };
    let by_score = search(board, scoring, effort, false);
    Solution {
        exhausted: true,
        ..std::cmp::max_by_key(solution, by_score, |line| line.score)
    }
}

fn search(board: &Board, scoring: Scoring, effort: Effort<'_>, must_clear: bool) -> Solution {
    // Any line at all, in case no pass finds one.
    let mut rest = board.clone();
    let any = std::iter::from_fn(|| {
        rest.groups()
            .first()
            .map(|group| group[0])
            .filter(|&cell| rest.play(cell).is_ok())
    });
    let any = checked(board, scoring, any.collect());
    let best = Mutex::new(Solution {
        exhausted: any.moves.is_empty(),
        ..any
    });
    let network = Network::trained(scoring);
    let search = Search {
        board,
        scoring,
        effort,
        network,
        must_clear,
        started: Instant::now(),
        best,
    };
    let threads = effort
        .threads
        .clamp(1, available_parallelism().map_or(1, usize::from));
    drop7_threads::map(threads, 0..threads as u64, |seed| search.work(seed));
    search.best.into_inner()
}

fn checked(board: &Board, scoring: Scoring, moves: Vec<Move>) -> Solution {
    let (score, end) = scoring
        .replay(board, &moves)
        .expect("the packed rules agree with the plain ones");
    Solution {
        score,
        cleared: end.is_cleared(),
        moves,
        exhausted: false,
    }
}

impl Search<'_> {
    fn time_left(&self) -> Duration {
        let is_over = (self.effort.is_stopped)() || self.best.lock().exhausted;
        if is_over {
            Duration::ZERO
        } else {
            self.effort.time.saturating_sub(self.started.elapsed())
        }
    }

    fn work(&self, seed: u64) {
        let mut random = Rng::with_seed(seed);
        let mut time = FIRST_PASS;
        // Width is worth more than passes, so the last of these takes most of the time.
        while GROWTH * time < self.time_left() {
            self.pass(Vec::new(), time, &mut random);
            time *= GROWTH;
        }
        let longest = self.time_left().mul_f32(LONGEST_PASS);
        while !self.time_left().is_zero() {
            // What is left then goes to searching the best line's end again.
            let mut opening = Vec::new();
            if self.time_left() < longest / 2 {
                opening = self.best.lock().moves.clone();
                opening.truncate(random.usize(opening.len() / 8..=opening.len() * 2 / 3));
            }
            self.pass(
                opening,
                longest.min(self.time_left().mul_f32(LONGEST_PASS)),
                &mut random,
            );
        }
    }

    fn pass(&self, mut opening: Vec<Move>, time: Duration, random: &mut Rng) {
        let Self {
            scoring,
            must_clear,
            ref network,
            ..
        } = *self;
        let (_, board) = &scoring
            .replay(self.board, &opening)
            .expect("it is the start of a checked line");
        let mut timer = LayerTimer::new(time, Pass::widest(board));
        let width = &mut |tiles, boards| {
            if self.time_left().is_zero() {
                1
            } else {
                timer.width(tiles, boards)
            }
        };
        let is_retry =
            scoring == Scoring::Standard && !opening.is_empty() && !self.best.lock().cleared;
        let caution = if is_retry {
            MOST_CAUTION * random.f32()
        } else {
            0.0
        };
        let found = Pass {
            board,
            scoring,
            network,
            level: self.effort.level,
            seed: random.u64(..),
            caution,
            must_clear,
            width,
            visits: None,
        }
        .run::<false>();
        let is_proof = found.is_exhaustive && opening.is_empty();
        let line = found.line.map(|line| {
            opening.extend(line.into_iter().map(|(_, cell)| cell));
            checked(self.board, scoring, opening)
        });
        let merit = |line: &Solution| (self.must_clear && line.cleared, line.score);
        let mut best = self.best.lock();
        if let Some(line) = line.filter(|line| merit(line) > merit(&best)) {
            *best = Solution {
                exhausted: best.exhausted,
                ..line
            };
            (self.effort.on_better)(&best);
        }
        best.exhausted |= is_proof;
    }
}
