//! How far a run has got.

use std::time::Duration;

/// A snapshot of the tasks so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Progress {
    /// Tasks with a result.
    pub done: usize,
    /// Tasks in all.
    pub total: usize,
    /// Time since they were started.
    pub elapsed: Duration,
    /// Time until the deadline, if there is one.
    pub time_left: Option<Duration>,
}

impl Progress {
    /// Tasks a second.
    pub fn rate(&self) -> f64 {
        self.done as f64 / self.elapsed.as_secs_f64().max(1e-6)
    }

    /// Seconds until the deadline. With none, seconds left at that rate, once there is one.
    pub fn seconds_left(&self) -> Option<f64> {
        let estimate = (self.done > 0).then(|| (self.total - self.done) as f64 / self.rate());
        self.time_left.map(|left| left.as_secs_f64()).or(estimate)
    }
}

/// The `tracing` target of periodic progress lines, which a progress bar replaces.
pub const PROGRESS_LOG: &str = "drop7::progress";
