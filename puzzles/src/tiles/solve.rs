//! Runs a search on this machine's threads.

use std::thread::available_parallelism;
use std::time::{Duration, Instant};

use drop7_learning::BeamLimit;
use fearless_simd::Level;

use super::{Board, Pass, PassSchedule, Scoring, Solution};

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

/// The best line found with `effort`.
pub fn solve(board: &Board, scoring: Scoring, effort: Effort<'_>) -> Solution {
    let cores = available_parallelism().map_or(1, usize::from);
    let threads = effort.threads.clamp(1, cores);
    let started = Instant::now();
    let clock = || started.elapsed();
    let run = |pass: &Pass| {
        pass.run(board, scoring, effort.level, &clock, &mut || {
            (effort.is_stopped)()
        })
        .expect("its opening was replayed")
    };
    let mut search = PassSchedule::new(board, scoring, BeamLimit::Time(effort.time), &[], 0)
        .expect("no move is given");
    loop {
        let passes = search.next_round(clock(), threads);
        if passes.is_empty() || (effort.is_stopped)() {
            return search.best().clone();
        }
        let found = drop7_learning::threads::map(threads, passes.iter(), run);
        for (pass, found) in passes.iter().zip(&found) {
            if search.take(pass, found) {
                (effort.on_better)(search.best());
            }
        }
    }
}
