//! What ends a run early.

use std::time::Duration;

use drop7_core::Stop;
use web_time::Instant;

/// Why a run gave no results.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The stop flag was raised.
    #[error("stopped before there was any result")]
    Stopped,
    /// The deadline passed.
    #[error("out of time")]
    Deadline,
    /// There are no local threads and no workers.
    #[error(
        "no worker can be used, and --threads 0 leaves every task to workers; see `drop7 status`, or allow a thread"
    )]
    NoWorkers,
    /// The system refused a thread.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
    /// A task panicked on one of this machine's threads. The cluster can still be used.
    #[error("a task panicked, which is a bug in drop7: {0}")]
    Panicked(String),
}

/// What may end a run early.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// The flag to watch.
    pub stop: &'a Stop,
    /// The time at which the run is given up.
    pub deadline: Option<Instant>,
    /// The time by which each task is [made to end](crate::Job::within). A worker that misses it is
    /// not waited for once some task has an output.
    pub cutoff: Option<Instant>,
}

impl<'a> Limits<'a> {
    /// Limits with no cutoff.
    pub fn new(stop: &'a Stop, deadline: Option<Instant>) -> Self {
        Self {
            stop,
            deadline,
            cutoff: None,
        }
    }

    /// The time until the deadline.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Fails once the flag is raised or the deadline has passed.
    pub fn check(&self) -> Result<(), RunError> {
        if self.stop.is_raised() {
            Err(RunError::Stopped)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(RunError::Deadline)
        } else {
            Ok(())
        }
    }
}
