//! What the searches share that can run for hours and always have a best result: a Sequence plan's,
//! and a line of tiles'. Each keeps its own beam, and has its limit, its restarts and its file from here.

mod autosave;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

pub use autosave::{Autosave, CannotKeep, Held, fingerprint};
use drop7_core::Stop;
pub use drop7_learning::BeamLimit;
use drop7_storage::Document;
use serde::Serialize;
use web_time::Instant;

use crate::{Executor, Gathered, Job, Limits, Progress, RunError, Share};

/// What a long search is asked.
pub trait Problem: Clone {
    /// What messages call a result.
    const NOUN: &str;
    /// How long past its time the search waits for a task.
    const GRACE: Duration;

    /// Its kind of work.
    type Job: Job;
    /// A result.
    type Best: Clone + PartialEq;
    /// A result's file.
    type Saved: Document;

    /// The job that its tasks are of.
    fn job(&self, limit: BeamLimit) -> Self::Job;

    /// Searches until the limit is reached. The best result so far comes with an error too.
    fn search(
        &self,
        run: &mut LongRun<'_, Self::Job>,
        watch: &mut Watch<'_, Self::Best>,
    ) -> (Self::Best, Result<(), RunError>);

    /// What a result scores.
    fn score(best: &Self::Best) -> i64;

    /// Whether `first` is the better result.
    fn beats(&self, first: &Self::Best, second: &Self::Best) -> bool;

    /// The name of its file in the settings folder.
    fn file_name(&self) -> String;

    /// A result, as it is saved.
    fn saved(&self, best: &Self::Best) -> Self::Saved;

    /// What the file at `path` holds. Fails if that may not be replaced.
    fn held(&self, saved: Self::Saved, path: &Path) -> Result<Held<Self>, CannotKeep>;
}

/// Often hears the best result, how much of the search is done from 0 to 1, and what its beam is at.
pub type Watch<'a, T> = dyn FnMut(&T, f64, &str) + 'a;

/// A result, and what it took.
#[derive(Clone, Debug, Serialize)]
pub struct Finished<T> {
    /// The best found.
    #[serde(flatten)]
    pub best: T,
    /// Wall-clock time.
    pub seconds: f64,
    /// Who did the work.
    pub workers: Vec<Share>,
    /// Whether the stop flag, or the loss of every worker, cut the search short.
    pub interrupted: bool,
}

/// A long search's means of running its tasks.
pub struct LongRun<'a, J: Job> {
    pub(crate) executor: &'a mut dyn Executor<J>,
    pub(crate) limit: BeamLimit,
    pub(crate) stop: &'a Stop,
    pub(crate) started: Instant,
    job: Arc<J>,
    deadline: Option<Instant>,
    has_outputs: bool,
}

impl<J: Job> LongRun<'_, J> {
    /// Runs `tasks`. They are made to end by `cutoff`, if there is one.
    pub(crate) fn gather(
        &mut self,
        tasks: &[J::Task],
        cutoff: Option<Instant>,
        report: &mut dyn FnMut(Progress),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        let limits = Limits {
            stop: self.stop,
            deadline: self.deadline,
            cutoff,
        };
        let (outputs, ended) = self.executor.gather(&self.job, tasks, limits, report);
        self.has_outputs |= outputs.iter().any(Option::is_some);
        (outputs, ended)
    }

    /// The time that a timed search has left.
    pub(crate) fn time_left(&self) -> Option<Duration> {
        Some(self.limit.time()?.saturating_sub(self.started.elapsed()))
    }

    /// Whether the search will start again. Every result is replayed, so a wrong worker can only
    /// have kept a better one back, but a fixed width promises the same result on any machines.
    pub(crate) fn is_spoiled(&self) -> bool {
        self.limit.time().is_none() && self.executor.is_tainted()
    }
}

/// Searches until `limit` is reached or `stop` is raised.
pub fn solve<P: Problem>(
    problem: &P,
    limit: BeamLimit,
    executor: &mut dyn Executor<P::Job>,
    stop: &Stop,
    watch: &mut Watch<'_, P::Best>,
) -> Result<Finished<P::Best>, RunError> {
    let started = Instant::now();
    let mut run = LongRun {
        executor,
        limit,
        stop,
        started,
        job: Arc::new(problem.job(limit)),
        deadline: limit.time().map(|time| started + time + P::GRACE),
        has_outputs: false,
    };
    let (best, ended) = loop {
        let (best, ended) = problem.search(&mut run, watch);
        if ended.is_err() || !run.is_spoiled() {
            break (best, ended);
        }
        run.executor.take_shares();
    };
    let interrupted = match ended {
        Ok(()) => false,
        Err(RunError::Deadline) => !run.has_outputs && run.executor.local_threads() == 0,
        Err(RunError::Stopped) => true,
        Err(RunError::NoWorkers) if run.has_outputs => true,
        Err(error) => return Err(error),
    };
    Ok(Finished {
        best,
        seconds: started.elapsed().as_secs_f64(),
        workers: run.executor.take_shares(),
        interrupted,
    })
}
