//! Runs passes of beam search on every thread until the time is up, and keeps the best line.

use std::time::{Duration, Instant};

use fastrand::Rng;
use parking_lot::Mutex;
use serde::Serialize;

use super::beam::Pass;
use super::estimate::Estimate;
use super::{Board, Move, Scoring};

const FIRST_WIDTH: usize = 16;
/// Bytes of boards in one layer. With the layers that wait, a thread takes up to about 100 times this.
const LAYER_BYTES: usize = 3 << 20;

/// How hard to try.
#[derive(Clone, Copy)]
pub struct Effort<'a> {
    /// Wall-clock time.
    pub time: Duration,
    /// Threads, of which there is always one.
    pub threads: usize,
    /// Ends the search early when it returns true.
    pub is_stopped: &'a (dyn Fn() -> bool + Sync),
    /// Hears of each better line.
    pub on_better: &'a (dyn Fn(&Solution) + Sync),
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
    must_clear: bool,
    started: Instant,
    best: Mutex<Solution>,
}

/// The best line found with `effort`.
pub fn solve(board: &Board, scoring: Scoring, effort: Effort<'_>) -> Solution {
    let can_clear = board.colours().iter().all(|&(_, count)| count > 1);
    let (started, must_clear) = (Instant::now(), scoring == Scoring::BrickPop && can_clear);
    let solution = search(board, scoring, effort, must_clear);
    if !must_clear || solution.cleared || !solution.exhausted {
        return solution;
    }
    // No line clears it, so the lines that were dropped for that reason may score the most.
    let effort = Effort { time: effort.time.saturating_sub(started.elapsed()), ..effort };
    let by_score = search(board, scoring, effort, false);
    Solution { exhausted: true, ..std::cmp::max_by_key(solution, by_score, |line| line.score) }
}

fn search(board: &Board, scoring: Scoring, effort: Effort<'_>, must_clear: bool) -> Solution {
    // Any line at all, in case the time allows no pass.
    let mut rest = board.clone();
    let any = std::iter::from_fn(|| {
        rest.groups().first().map(|group| group[0]).filter(|&cell| rest.play(cell).is_ok())
    });
    let best = Mutex::new(checked(board, scoring, any.collect()));
    let search = Search { board, scoring, effort, must_clear, started: Instant::now(), best };
    std::thread::scope(|scope| {
        for thread in 1..effort.threads {
            let search = &search;
            scope.spawn(move || search.work(thread as u64));
        }
        search.work(0);
    });
    search.best.into_inner()
}

fn checked(board: &Board, scoring: Scoring, moves: Vec<Move>) -> Solution {
    let (score, end) =
        scoring.replay(board, &moves).expect("the packed rules agree with the plain ones");
    Solution { score, cleared: end.is_cleared(), moves, exhausted: false }
}

impl Search<'_> {
    fn time_left(&self) -> f64 {
        let is_over = (self.effort.is_stopped)() || self.best.lock().exhausted;
        if is_over {
            0.0
        } else {
            self.effort.time.saturating_sub(self.started.elapsed()).as_secs_f64()
        }
    }

    fn work(&self, seed: u64) {
        let (mut random, most) =
            (Rng::with_seed(seed), LAYER_BYTES / Pass::board_bytes(self.board));
        let (mut width, mut widest, mut seconds_a_board) = (FIRST_WIDTH, 0, 0.0);
        while self.time_left() > 0.0 {
            let started = Instant::now();
            // Once there is no time for another wide pass, the best line's end is searched again.
            if 2 * width < widest {
                let mut opening = self.best.lock().moves.clone();
                opening.truncate(random.usize(opening.len() / 8..=opening.len() / 2));
                self.pass(opening, width, &mut random);
            } else {
                self.pass(Vec::new(), width, &mut random);
                (widest, seconds_a_board) =
                    (widest.max(width), started.elapsed().as_secs_f64() / width as f64);
            }
            width = ((self.time_left() * 0.55 / seconds_a_board) as usize)
                .clamp(FIRST_WIDTH, most.min(8 * widest));
        }
    }

    fn pass(&self, mut opening: Vec<Move>, width: usize, random: &mut Rng) {
        let (_, board) =
            self.scoring.replay(self.board, &opening).expect("it is the start of a checked line");
        let counts: Vec<usize> = board.colours().into_iter().map(|(_, count)| count).collect();
        let mut estimate = Estimate::random(self.scoring, &counts, random);
        if self.scoring != Scoring::Squares && !opening.is_empty() && !self.best.lock().cleared {
            estimate = estimate.bent_on_clearing(random);
        }
        let width = &|| if self.time_left() > 0.0 { width } else { 0 };
        let found = Pass {
            board: &board,
            scoring: self.scoring,
            estimate,
            must_clear: self.must_clear,
            width,
        }
        .run();
        let is_proof = found.is_exhaustive && opening.is_empty();
        let line = found.moves.map(|moves| {
            opening.extend(moves);
            checked(self.board, self.scoring, opening)
        });
        let merit = |line: &Solution| (self.must_clear && line.cleared, line.score);
        let mut best = self.best.lock();
        if let Some(line) = line.filter(|line| merit(line) > merit(&best)) {
            *best = Solution { exhausted: best.exhausted, ..line };
            (self.effort.on_better)(&best);
        }
        best.exhausted |= is_proof;
    }
}
