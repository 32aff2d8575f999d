//! Answers "which column?": runs the rounds of a search, and its race, on a cluster.

mod audit;
mod race_feed;
mod reporter;
mod search;
mod shared_round;
mod snapshot;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Instant;

use drop7_core::search::parts::{Goal, Searcher, deepen};
use drop7_core::search::{Advice, Settings, Table, TimeManager};
use drop7_core::{Column, Position};
use drop7_jobs::Executor as _;
use drop7_jobs::search::SearchJob;
use reporter::{Reporter, Subject};
use search::ClusterSearch;
use serde::Serialize;
pub use snapshot::{ColumnProgress, MachineProgress, Snapshot};

use crate::dispatch::{Author, Dispatcher};
use crate::{Cluster, Progress, Share, SolveError, Stop};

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
        other
            .workers
            .iter()
            .for_each(|share| share.clone().add_to(&mut self.workers));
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
    cluster: Cluster,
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
            cluster: cluster.clone(),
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
        settings.check(position.rules().mode())?;
        let goal = Goal::new(
            settings.objective,
            position.rules(),
            settings.network.clone(),
        );
        let subject = Subject {
            goal: goal.clone(),
            decision: position.into(),
            time: settings.time,
        };
        let mut search = ClusterSearch {
            job: Arc::new(SearchJob {
                goal,
                board: position.board().grid().digits(),
            }),
            stop,
            reporter: Reporter::new(watch, subject, self.next_log),
            adviser: self,
            has_advice: false,
            has_restarted: false,
            unaudited: None,
            interrupted: false,
        };
        let advice = deepen(position, settings, time, &mut search);
        let ClusterSearch {
            reporter,
            interrupted,
            ..
        } = search;
        let seconds = reporter.started.elapsed().as_secs_f64();
        self.next_log = reporter.next_log;
        self.helpers.extend(self.dispatcher.authors());
        let workers = self.dispatcher.take_shares();
        Ok(Answer {
            advice: advice?,
            seconds,
            workers,
            interrupted,
        })
    }
}
