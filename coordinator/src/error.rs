//! Why work was not done.

use drop7_core::search::BadSettings;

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

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The search asked for is out of range.
    #[error(transparent)]
    Settings(#[from] BadSettings),
    /// It could not be run.
    #[error(transparent)]
    Halt(#[from] RunError),
}
