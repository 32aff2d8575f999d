//! Answers "which column?": splits each round of a search into tasks, and runs them on a cluster.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::internal::{
    Executor, Goal, Round, RoundEnd, Searcher, Split, Stopped, Value, deepen,
};
use drop7_core::search::{Advice, Settings, Table, TimeManager};
use drop7_core::{Column, Position};
use serde::Serialize;
use tracing::{debug, info, warn};

use crate::internal::{Author, Dispatcher, Limits, PROGRESS_LOG, SearchJob};
use crate::{Cluster, Progress, RunError, Share, SolveError, Stop};

/// Enough that the last tasks are short, and a spot check is cheap.
pub(crate) const PIECES_A_THREAD: usize = 32;
/// With workers about, there is always enough for some that have not joined yet.
const LEAST_SHARED_PIECES: usize = 128;
const SLIGHT_TABLE_BYTES: usize = 1 << 20;
const LOG_EVERY: Duration = Duration::from_millis(500);

/// Advice, and what it took.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The advice of the last completed round.
    #[serde(flatten)]
    pub advice: Advice,
    /// Wall-clock time.
    pub seconds: f64,
    /// Who did the work.
    pub workers: Vec<Share>,
    /// Whether the stop flag cut the search short.
    pub interrupted: bool,
}

/// News from a search under way.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Update<'a> {
    /// A round is running.
    #[non_exhaustive]
    Running {
        /// Its depth.
        depth: u32,
        /// Its tasks.
        progress: Progress,
        /// The best column of the round before.
        leading: Option<Column>,
    },
    /// A round is complete.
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
        let least_pieces = if cluster.is_networked() { LEAST_SHARED_PIECES } else { 0 };
        let searcher = Searcher::new(cluster.kernel());
        let (dispatcher, table) = (Dispatcher::new(cluster), Table::new(SLIGHT_TABLE_BYTES));
        Self { dispatcher, searcher, table, cluster: cluster.clone(), least_pieces }
    }

    /// Searches until the settings are met or `stop` is raised. The first round ignores the time.
    pub fn solve(
        &mut self,
        position: &Position,
        settings: &Settings,
        stop: &Stop,
        watch: &mut dyn FnMut(Update<'_>),
    ) -> Result<Answer, SolveError> {
        self.solve_in_game(position, settings, &mut TimeManager::for_one_move(), stop, watch)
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
        let started = Instant::now();
        let mut search = ClusterSearch {
            authors: BTreeSet::new(),
            adviser: self,
            job: None,
            stop,
            watch,
            started,
            logged: started,
            depth: 0,
            tasks: 0,
            interrupted: false,
        };
        let advice = deepen(position, settings, time, &mut search)?;
        Ok(Answer {
            advice,
            seconds: started.elapsed().as_secs_f64(),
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
    watch: &'a mut (dyn FnMut(Update<'_>) + 'b),
    started: Instant,
    logged: Instant,
    /// Who has had a hand in the advice so far.
    authors: BTreeSet<Author>,
    /// The depth of the advice so far, and the tasks of its last round.
    depth: u32,
    tasks: usize,
    interrupted: bool,
}

impl ClusterSearch<'_, '_> {
    fn evaluate(
        &mut self,
        goal: &Goal,
        round: &Round,
        limits: Limits<'_>,
        latest: Option<&Advice>,
    ) -> Result<Vec<Value>, RunError> {
        let Adviser { dispatcher, searcher, table, cluster, least_pieces } = self.adviser;
        let check_stop = &mut || limits.check().map_err(|_| Stopped);
        let why_stopped = |Stopped| limits.check().expect_err("only that stops it");
        // With no local threads, a round that may give the answer is the workers' however slight.
        if round.is_slight && (cluster.local_threads() > 0 || !round.may_be_last) {
            self.tasks = round.nodes.len();
            let evaluate = |node| searcher.evaluate(goal, node, table, check_stop);
            let values = round.nodes.iter().map(evaluate).collect::<Result<_, _>>();
            return values.map_err(why_stopped).inspect(|_| dispatcher.count_local(self.tasks));
        }
        let pieces = (PIECES_A_THREAD * dispatcher.threads()).max(*least_pieces);
        let split =
            Split::new(searcher, goal, &round.nodes, pieces, check_stop).map_err(why_stopped)?;
        let tasks = split.tasks();
        self.tasks = tasks.len();
        let job = self.job.get_or_insert_with(|| Arc::new(SearchJob(goal.clone())));
        let leading = latest.map(|advice| advice.best_column);
        let results = dispatcher.run(job, &tasks, limits, &mut |progress| {
            (self.watch)(Update::Running { depth: round.depth, progress, leading });
            if self.logged.elapsed() > LOG_EVERY {
                self.logged = Instant::now();
                log_progress(round.depth, progress, latest);
            }
        })?;
        let (authors, values): (Vec<Author>, Vec<Vec<Value>>) = results.into_iter().unzip();
        self.authors.extend(authors);
        Ok(split.combine(&values.concat()))
    }
}

impl Executor for ClusterSearch<'_, '_> {
    type Error = SolveError;

    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn searcher(&mut self) -> &mut Searcher {
        &mut self.adviser.searcher
    }

    fn run(
        &mut self,
        goal: &Goal,
        round: &Round,
        deadline: Option<Duration>,
        latest: Option<&Advice>,
    ) -> Result<RoundEnd, SolveError> {
        let limits = Limits { stop: self.stop, deadline: deadline.map(|time| self.started + time) };
        let values = self.evaluate(goal, round, limits, latest);
        if self.authors.iter().any(|&author| self.adviser.dispatcher.is_banned(author)) {
            self.authors.clear();
            return Ok(RoundEnd::Restart);
        }
        match values {
            Ok(values) => Ok(RoundEnd::Done(values)),
            Err(end @ (RunError::Stopped | RunError::Deadline)) if latest.is_some() => {
                self.interrupted = matches!(end, RunError::Stopped);
                Ok(RoundEnd::Abandoned)
            }
            // Whoever gave a time wants the best answer that there is by then.
            Err(RunError::NoWorkers) if deadline.is_some() => {
                warn!("no worker is left, so this answer had less time than was given");
                Ok(RoundEnd::Abandoned)
            }
            Err(error) => Err(error.into()),
        }
    }

    fn report(&mut self, advice: &Advice) {
        let (depth, tasks, leading) = (advice.depth, self.tasks, u32::from(advice.best_column));
        let (value, margin) =
            (advice.best_value() as u64, advice.margin.map(|margin| margin as u64));
        let seconds = rounded(self.elapsed().as_secs_f64());
        if std::mem::replace(&mut self.depth, depth) < depth {
            info!(depth, tasks, leading, value, margin, seconds, "depth done");
        } else {
            debug!(depth, tasks, leading, value, margin, seconds, "round done");
        }
        (self.watch)(Update::Advice(advice));
    }
}

fn log_progress(depth: u32, progress: Progress, latest: Option<&Advice>) {
    info!(
        target: PROGRESS_LOG,
        depth,
        done = progress.done,
        total = progress.total,
        tasks_per_second = rounded(progress.rate()),
        seconds_left = progress.seconds_left().map(rounded),
        leading = latest.map(|advice| u32::from(advice.best_column)),
        value = latest.map(|advice| advice.best_value() as u64),
        margin = latest.and_then(|advice| advice.margin).map(|margin| margin as u64),
        "searching"
    );
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
