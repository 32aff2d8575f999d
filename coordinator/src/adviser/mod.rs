//! Answers "which column?": runs the rounds of a search, and its race, on a cluster.

mod audit;
mod clocks;
mod cluster_search;
mod race_feed;
mod reporter;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

pub use clocks::ClockAdvice;
use cluster_search::ClusterSearch;
use drop7_core::search::parts::{Goal, Search, Searcher};
use drop7_core::search::{Advice, Settings, Table, TimeManager};
use drop7_core::{Column, Position};
use drop7_jobs::Executor as _;
use drop7_jobs::search::SearchJob;
use reporter::Reporter;
use serde::Serialize;
pub use snapshot::{ColumnProgress, MachineProgress, Snapshot};
use tracing::warn;

use crate::dispatch::{Author, Dispatcher};
use crate::{Cluster, Progress, RunError, Share, SolveError, Stop};

const SLIGHT_TABLE_BYTES: usize = 1 << 20;

/// Advice, and what it took.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The advice as of the last completed round, or pass of the race.
    #[serde(flatten)]
    pub advice: Advice,
    /// Wall-clock time.
    pub seconds: f64,
    /// Who did the work.
    pub workers: Vec<Share>,
    /// Whether the stop flag cut the search short.
    pub interrupted: bool,
}

impl Answer {
    /// Counts what `other` took as part of what this took.
    pub fn add_work(&mut self, other: &Self) {
        self.seconds += other.seconds;
        self.interrupted |= other.interrupted;
        for share in &other.workers {
            share.clone().add_to(&mut self.workers);
        }
    }
}

/// News from a search under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// Tasks are running. It comes a few times a second.
    #[non_exhaustive]
    Running {
        /// How far they look ahead.
        depth: u32,
        /// The search's tasks so far.
        progress: Progress,
        /// The best column so far.
        leading: Option<Column>,
        /// Each column and each machine.
        snapshot: &'a Snapshot,
    },
    /// The advice has improved.
    Advice(&'a Advice),
}

/// Solves one position after another, keeping its connections and its table between them.
pub struct Adviser {
    dispatcher: Dispatcher<SearchJob>,
    searcher: Searcher,
    /// For slight rounds, which run on the caller's thread.
    table: Table,
    /// The checks that each worker had passed at its last audit.
    audited: BTreeMap<Author, u32>,
    /// Who has helped with the answers so far.
    helpers: BTreeSet<Author>,
    /// When progress may next be logged.
    next_log: Instant,
}

impl Adviser {
    /// An adviser that works on `cluster`.
    pub fn new(cluster: &Cluster) -> Self {
        Self {
            dispatcher: Dispatcher::new(cluster).without_rate_logs(),
            searcher: Searcher::new(cluster.kernel()),
            table: Table::new(SLIGHT_TABLE_BYTES),
            audited: BTreeMap::new(),
            helpers: BTreeSet::new(),
            next_log: Instant::now(),
        }
    }

    /// Whether a worker that helped with an answer has since been caught in a wrong result. Answers
    /// that are still in use should then be asked for again. It says so once for each worker.
    pub fn take_taint(&mut self) -> bool {
        let caught = self
            .helpers
            .extract_if(.., |&helper| self.dispatcher.is_banned(helper));
        caught.count() > 0
    }

    /// Searches until the settings are met or `stop` is raised. The first round ignores the time.
    pub fn solve(
        &mut self,
        position: &Position,
        settings: &Settings,
        stop: &Stop,
        watch: &mut dyn FnMut(Update<'_>),
    ) -> Result<Answer, SolveError> {
        self.solve_in_game(
            position,
            settings,
            &mut TimeManager::for_one_move(),
            stop,
            watch,
        )
    }

    /// Like [`solve`](Self::solve), for one of a game's moves, which share their `time`.
    pub fn solve_in_game(
        &mut self,
        position: &Position,
        settings: &Settings,
        time: &mut TimeManager,
        stop: &Stop,
        watch: &mut dyn FnMut(Update<'_>),
    ) -> Result<Answer, SolveError> {
        let goal = Goal::new(
            settings.objective,
            position.rules(),
            settings.network.clone(),
        );
        let board = position.board().grid().digits();
        let job = Arc::new(SearchJob {
            goal: goal.clone(),
            board,
        });
        let mut reporter =
            Reporter::new(watch, goal, position.into(), settings.time, self.next_log);
        let started = reporter.started;
        let mut is_retry = false;
        let (search, ended) = loop {
            let search = Search::new(position, settings, time, true, &mut self.searcher, &|| {
                started.elapsed()
            })?;
            if let Some(time) = search.exact_time().filter(|_| !is_retry) {
                reporter.announce_exact(time);
            }
            let mut attempt = ClusterSearch {
                adviser: self,
                reporter: &mut reporter,
                stop,
                search,
                job: &job,
                is_retry,
                unaudited: None,
            };
            let ended = attempt.run();
            let search = attempt.search;
            if !self.dispatcher.is_tainted() {
                break (search, ended);
            }
            self.dispatcher.take_shares();
            is_retry = true;
        };
        self.next_log = reporter.next_log;
        self.helpers.extend(self.dispatcher.authors());
        let workers = self.dispatcher.take_shares();

        let interrupted = matches!(ended, Err(RunError::Stopped));
        let advice = match (search.finish(time, started.elapsed()), ended) {
            (Some(advice), Ok(()) | Err(RunError::Stopped | RunError::Deadline)) => advice,
            // Whoever gave a time wants the best answer that there is by then.
            (Some(advice), Err(RunError::NoWorkers))
                if settings.time.is_some() && self.dispatcher.has_had_workers() =>
            {
                warn!("no worker is left, so this answer had less time than was given");
                advice
            }
            (_, ended) => return Err(ended.expect_err("a search that ends has advice").into()),
        };
        Ok(Answer {
            advice,
            seconds: started.elapsed().as_secs_f64(),
            workers,
            interrupted,
        })
    }
}
