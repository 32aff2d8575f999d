//! Answers "which column?": runs the rounds of a search, and its race, on a cluster.

mod race_feed;
mod reporter;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use drop7_core::search::engine::{
    End, Executor, Goal, Race, Round, Searcher, Split, Stopped, Value, deepen,
};
use drop7_core::search::{Advice, Settings, Table, TimeManager};
use drop7_core::{Column, Position};
use serde::Serialize;
use tracing::warn;

use crate::dispatch::{Author, Dispatcher, Limits};
use crate::{Cluster, Progress, RunError, Share, SolveError, Stop};
use drop7_work::{SearchJob, SearchOutput, SearchTask};
use race_feed::RaceFeed;
use reporter::Reporter;

/// Enough that the last tasks are short, and a spot check is cheap.
const PIECES_A_THREAD: usize = 32;
/// With workers about, there is always enough for some that have not joined yet.
const LEAST_SHARED_PIECES: usize = 128;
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
    /// Tasks are running.
    #[non_exhaustive]
    Running {
        /// How far they look ahead.
        depth: u32,
        /// The search's tasks so far.
        progress: Progress,
        /// The best column so far.
        leading: Option<Column>,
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
    least_pieces: usize,
}

impl Adviser {
    /// An adviser that works on `cluster`.
    pub fn new(cluster: &Cluster) -> Self {
        let least_pieces = if cluster.is_networked() {
            LEAST_SHARED_PIECES
        } else {
            0
        };
        let searcher = Searcher::new(cluster.kernel());
        let dispatcher = Dispatcher::new(cluster);
        let table = Table::new(SLIGHT_TABLE_BYTES);
        Self {
            dispatcher,
            searcher,
            table,
            cluster: cluster.clone(),
            least_pieces,
        }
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
        let mut search = ClusterSearch {
            adviser: self,
            job: None,
            stop,
            reporter: Reporter::new(watch),
            authors: BTreeSet::new(),
            interrupted: false,
        };
        let advice = deepen(position, settings, time, &mut search)?;
        Ok(Answer {
            advice,
            seconds: search.elapsed().as_secs_f64(),
            interrupted: search.interrupted,
            workers: self.dispatcher.take_shares(),
        })
    }
}

/// One search under way.
struct ClusterSearch<'a, 'b> {
    adviser: &'a mut Adviser,
    job: Option<Arc<SearchJob>>,
    stop: &'a Stop,
    reporter: Reporter<'a, 'b>,
    /// Who has had a hand in the advice so far.
    authors: BTreeSet<Author>,
    interrupted: bool,
}

impl<'a> ClusterSearch<'a, '_> {
    fn job(&mut self, goal: &Goal) -> Arc<SearchJob> {
        Arc::clone(
            self.job
                .get_or_insert_with(|| Arc::new(SearchJob(goal.clone()))),
        )
    }

    fn limits(&self, deadline: Option<Duration>) -> Limits<'a> {
        Limits {
            stop: self.stop,
            deadline: deadline.map(|time| self.reporter.started + time),
        }
    }

    fn evaluate(
        &mut self,
        goal: &Goal,
        round: &Round,
        limits: Limits<'_>,
        latest: Option<&Advice>,
    ) -> Result<Vec<Value>, RunError> {
        let job = self.job(goal);
        let Adviser {
            dispatcher,
            searcher,
            table,
            cluster,
            least_pieces,
        } = self.adviser;
        let check_stop = &mut || limits.check().map_err(|_| Stopped);
        let why_stopped = |Stopped| limits.check().expect_err("only that stops it");
        // With no local threads, a round that may give the answer is the workers' however slight.
        if round.is_slight && (cluster.local_threads() > 0 || !round.may_be_last) {
            let evaluate = |node| searcher.evaluate(goal, node, table, check_stop);
            let values = round
                .nodes
                .iter()
                .map(evaluate)
                .collect::<Result<Vec<_>, _>>();
            let values = values.map_err(why_stopped)?;
            dispatcher.count_local(values.len());
            self.reporter.count(values.len());
            return Ok(values);
        }
        let pieces = (PIECES_A_THREAD * dispatcher.threads()).max(*least_pieces);
        let split =
            Split::new(searcher, goal, &round.nodes, pieces, check_stop).map_err(why_stopped)?;
        let tasks = Vec::from_iter(split.tasks().into_iter().map(SearchTask::Nodes));
        let report = &mut |progress| self.reporter.round_running(round.depth, progress, latest);
        let mut values = Vec::new();
        for (author, output) in dispatcher.run(&job, &tasks, limits, report)? {
            let SearchOutput::Values(own) = output else {
                unreachable!("an output fits its task")
            };
            values.extend(own);
            self.authors.insert(author);
        }
        self.reporter.count(tasks.len());
        Ok(split.combine(&values))
    }

    /// What the search does after a round or a race. It can be cut short if it `has_advice`.
    fn end<T>(
        &mut self,
        result: Result<T, RunError>,
        has_advice: bool,
        deadline: Option<Duration>,
    ) -> Result<End<T>, SolveError> {
        if self
            .authors
            .iter()
            .any(|&author| self.adviser.dispatcher.is_banned(author))
        {
            self.authors.clear();
            return Ok(End::Restart);
        }
        match result {
            Ok(done) => Ok(End::Done(done)),
            Err(end @ (RunError::Stopped | RunError::Deadline)) if has_advice => {
                self.interrupted = matches!(end, RunError::Stopped);
                Ok(End::Abandoned)
            }
            // Whoever gave a time wants the best answer that there is by then.
            Err(RunError::NoWorkers) if deadline.is_some() => {
                warn!("no worker is left, so this answer had less time than was given");
                Ok(End::Abandoned)
            }
            Err(error) => Err(error.into()),
        }
    }
}

impl Executor for ClusterSearch<'_, '_> {
    type Error = SolveError;

    fn elapsed(&self) -> Duration {
        self.reporter.started.elapsed()
    }

    fn searcher(&mut self) -> (&mut Searcher, impl Fn() -> Duration) {
        (&mut self.adviser.searcher, || {
            self.reporter.started.elapsed()
        })
    }

    fn run_round(
        &mut self,
        goal: &Goal,
        round: &Round,
        deadline: Option<Duration>,
        latest: Option<&Advice>,
    ) -> Result<End<Vec<Value>>, SolveError> {
        let values = self.evaluate(goal, round, self.limits(deadline), latest);
        self.end(values, latest.is_some(), deadline)
    }

    fn run_race(
        &mut self,
        goal: &Goal,
        race: &mut Race,
        deadline: Option<Duration>,
    ) -> Result<End<()>, SolveError> {
        let job = self.job(goal);
        let limits = self.limits(deadline);
        self.reporter.race_event("race began", race);
        let Self {
            reporter, authors, ..
        } = self;
        let feed = &mut RaceFeed {
            race,
            reporter,
            authors,
            limits,
        };
        let ended = self.adviser.dispatcher.stream(&job, feed, limits);
        let _ = self.adviser.dispatcher.verify(&job, Vec::new(), limits);
        let end = self.end(ended, true, deadline)?;
        if !matches!(end, End::Restart) {
            self.reporter.race_ended(race);
        }
        Ok(end)
    }

    fn report(&mut self, advice: &Advice) {
        self.reporter.round_done(advice);
    }
}
