//! Runs a search's rounds on a cluster.

use std::sync::Arc;
use std::time::Duration;

use drop7_core::Stop;
use drop7_puzzles::tiles::{Board, Budget, Pass, Scoring, Search, Solution};
use serde::Serialize;
use web_time::Instant;

use crate::tiles::TilesJob;
use crate::{Executor, Limits, Progress, RunError, Share};

/// A timed search waits this long past its time for a round that no machine has answered.
const GRACE: Duration = Duration::from_millis(250);

/// What to solve.
#[derive(Clone, Debug)]
pub struct Request<'a> {
    /// The board.
    pub board: &'a Board,
    /// How it is scored.
    pub scoring: Scoring,
    /// How much to search.
    pub budget: Budget,
    /// A line on this board to improve on.
    pub from: Option<Solution>,
}

/// A line, and what it took.
#[derive(Clone, Debug, Serialize)]
pub struct Solved<'a> {
    /// The board.
    pub board: &'a Board,
    /// The best line found.
    #[serde(flatten)]
    pub solution: Solution,
    /// Wall-clock time.
    pub seconds: f64,
    /// Who did the work.
    pub workers: Vec<Share>,
    /// Whether the stop flag, or the loss of every worker, cut the search short.
    pub interrupted: bool,
}

fn cutoff(pass: &Pass) -> Option<Instant> {
    match pass.budget {
        Budget::Time(time) => Some(Instant::now() + time),
        Budget::Width(_) => None,
    }
}

/// Searches until the budget is spent or `stop` is raised. `watch` often hears the best line, and
/// how much of the search is done, from 0 to 1.
pub fn solve<'a>(
    request: &Request<'a>,
    executor: &mut dyn Executor<TilesJob>,
    stop: &Stop,
    watch: &mut dyn FnMut(&Solution, f64),
) -> Result<Solved<'a>, RunError> {
    let Request {
        board,
        scoring,
        budget,
        ref from,
    } = *request;
    let is_timed = matches!(budget, Budget::Time(_));
    let job = Arc::new(TilesJob {
        board: board.clone(),
        scoring,
        is_timed,
    });
    let from = from.as_ref().map_or(&[][..], |line| &line.moves);
    // A timed run that goes on from another must not repeat its passes.
    let seed = if is_timed {
        fastrand::u64(..)
    } else {
        from.len() as u64
    };
    let new_search =
        || Search::new(board, scoring, budget, from, seed).expect("the line is this board's");
    let mut search = new_search();

    let started = Instant::now();
    let deadline = match budget {
        Budget::Time(time) => Some(started + time + GRACE),
        Budget::Width(_) => None,
    };
    let limits = Limits::new(stop, deadline);
    let clock = || started.elapsed();
    let mut has_searched = false;
    let interrupted = loop {
        // Every line is replayed, so a wrong worker can only have kept a better one back.
        if !is_timed && executor.is_tainted() {
            executor.take_shares();
            search = new_search();
        }
        let passes = search.next_round(clock(), executor.threads());
        let Some(first) = passes.first() else {
            break false;
        };
        let report = &mut |round: Progress| {
            let part = round.done as f64 / round.total as f64;
            watch(search.best(), search.done(clock(), part));
        };
        let (results, ended) = executor.gather(
            &job,
            &passes,
            Limits {
                cutoff: cutoff(first),
                ..limits
            },
            report,
        );
        has_searched |= results.iter().any(Option::is_some);
        let mut doubted = None;
        for (pass, result) in passes.iter().zip(results) {
            if let Some((author, mut found)) = result {
                if found.is_exhaustive && !author.is_local() {
                    found.is_exhaustive = false;
                    doubted = Some(pass);
                }
                search.take(pass, &found);
            }
        }
        match ended {
            Ok(()) => {}
            Err(RunError::Deadline) => break !has_searched && executor.local_threads() == 0,
            Err(RunError::Stopped) => break true,
            Err(RunError::NoWorkers) if has_searched => break true,
            Err(error) => return Err(error),
        }
        // No replay shows that every line was tried, so that is taken on no worker's word.
        if let Some(pass) = doubted {
            let level = executor.kernel().level();
            let found = pass.run(board, scoring, level, &clock, &mut || stop.is_raised());
            search.take(pass, &found.expect("its opening was replayed"));
        }
    };
    Ok(Solved {
        board,
        solution: search.best().clone(),
        seconds: clock().as_secs_f64(),
        workers: executor.take_shares(),
        interrupted,
    })
}
