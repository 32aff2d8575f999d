//! Answers "which column?": plans rounds, splits them, has a crew run them, and combines.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::search::{
    Advice, BadSettings, Deepening, Round, Searcher, Settings, Split, Stopped, Value,
};
use drop7_core::work::{Job, Outcome, Task};
use drop7_core::{Column, Position};
use serde::Serialize;
use tracing::{debug, info};

use crate::{Cluster, Crew, Halt, PROGRESS_LOG, Progress, Share, Stop, Until};

/// Enough that the last tasks are short, and a spot check is cheap.
pub(crate) const PIECES_A_THREAD: usize = 32;
/// With workers about, there is always enough for some that have not joined yet.
const LEAST_SHARED_PIECES: usize = 192;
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

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The search asked for is out of range.
    #[error(transparent)]
    Settings(#[from] BadSettings),
    /// It could not be run.
    #[error(transparent)]
    Halt(#[from] Halt),
}

/// Solves one position after another, keeping its sessions and its table between them.
pub struct Adviser {
    crew: Crew,
    searcher: Searcher,
    least_pieces: usize,
}

impl Adviser {
    /// An adviser that works on `cluster`.
    pub fn new(cluster: &Cluster) -> Self {
        let least_pieces = if cluster.is_networked() { LEAST_SHARED_PIECES } else { 0 };
        Self { crew: Crew::new(cluster), searcher: Searcher::new(cluster.kernel()), least_pieces }
    }

    /// Searches until the settings are met or `stop` is raised. The first round ignores the time.
    pub fn solve(
        &mut self,
        position: &Position,
        settings: &Settings,
        stop: &Stop,
        watch: &mut dyn FnMut(Update<'_>),
    ) -> Result<Answer, SolveError> {
        let started = Instant::now();
        let mut deepening = Deepening::new(position, settings)?;
        let job = Arc::new(Job::Search(deepening.goal().clone()));
        let (mut advice, mut expulsions) = (None::<Advice>, self.crew.expulsions());
        let (mut logged, mut interrupted) = (started, false);
        while let Some(round) = deepening.next_round() {
            let deadline = settings.time.filter(|_| advice.is_some()).map(|time| started + time);
            let (depth, leading) = (round.depth, advice.as_ref().map(|advice| advice.best_column));
            let report = &mut |progress: Progress| {
                watch(Update::Running { depth, progress, leading });
                if logged.elapsed() > LOG_EVERY {
                    logged = Instant::now();
                    log_progress(depth, progress, leading);
                }
            };
            let result = self.run(&job, &deepening, &round, Until { stop, deadline }, report);
            let has_expelled = self.crew.expulsions() > expulsions;
            expulsions = self.crew.expulsions();
            if has_expelled && advice.is_some() {
                // The dropped worker may have had a hand in earlier rounds, which steer later ones.
                (deepening, advice) = (Deepening::new(position, settings)?, None);
                continue;
            }
            let (values, tasks) = match result {
                Ok(done) => done,
                Err(halt @ (Halt::Stopped | Halt::Deadline)) if advice.is_some() => {
                    interrupted = matches!(halt, Halt::Stopped);
                    break;
                }
                Err(halt) => return Err(halt.into()),
            };
            deepening.record(&round, &values);
            let latest = deepening.advice().expect("a round has been recorded");
            let (leading, seconds) =
                (u32::from(latest.best_column), rounded(started.elapsed().as_secs_f64()));
            if advice.is_none_or(|last| last.depth < latest.depth) {
                info!(depth, tasks, leading, seconds, "depth done");
            } else {
                debug!(depth, tasks, leading, seconds, "round done");
            }
            watch(Update::Advice(&latest));
            advice = Some(latest);
        }
        Ok(Answer {
            advice: advice.expect("every plan has a first round"),
            seconds: started.elapsed().as_secs_f64(),
            workers: self.crew.take_shares(),
            interrupted,
        })
    }

    /// Returns the round's values, and how many tasks it was cut into.
    fn run(
        &mut self,
        job: &Arc<Job>,
        deepening: &Deepening,
        round: &Round,
        until: Until<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<(Vec<Value>, usize), Halt> {
        let pieces = (PIECES_A_THREAD * self.crew.threads()).max(self.least_pieces);
        let pulse = &mut || until.check().map_err(|_| Stopped);
        let split = Split::new(&mut self.searcher, deepening.goal(), &round.nodes, pieces, pulse)
            .map_err(|Stopped| until.check().expect_err("only that stops the pulse"))?;
        let tasks: Vec<Task> = split.tasks().map(Task::Node).collect();
        let outcomes = self.crew.run(job, &tasks, until, report)?;
        let values: Vec<Value> = outcomes.into_iter().filter_map(Outcome::into_value).collect();
        Ok((split.combine(&values), tasks.len()))
    }
}

fn log_progress(depth: u32, progress: Progress, leading: Option<Column>) {
    info!(
        target: PROGRESS_LOG,
        depth,
        done = progress.done,
        total = progress.total,
        tasks_per_second = rounded(progress.rate()),
        seconds_left = progress.seconds_left().map(rounded),
        leading = leading.map(u32::from),
        "searching"
    );
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
