//! How much of its processor a worker's threads get. Unlike the time that a task takes, this does
//! not depend on the task.

use std::time::Duration;

/// The past fades with this time constant, in seconds.
const MEMORY: f64 = 1.0;
/// Thinking that may be done and not yet reported, in seconds a thread.
const UNREPORTED: f64 = 0.15;
/// A worker lags while its threads get less than this share of the time.
const LEAST_SHARE: f64 = 0.5;

/// Both times are in seconds of one thread.
#[derive(Default)]
pub(super) struct Pace {
    /// The time that its threads have had tasks for.
    busy: f64,
    /// The time that they have computed for.
    thinking: f64,
    /// The threads that had tasks when any last did.
    threads: usize,
}

impl Pace {
    pub(super) fn pass(&mut self, elapsed: Duration, busy_threads: usize) {
        let seconds = elapsed.as_secs_f64();
        let kept = (-seconds / MEMORY).exp();
        self.busy = kept * self.busy + seconds * busy_threads as f64;
        self.thinking *= kept;
        if busy_threads > 0 {
            self.threads = busy_threads;
        }
    }

    pub(super) fn add_thinking(&mut self, time: Duration) {
        self.thinking += time.as_secs_f64();
    }

    pub(super) fn is_lagging(&self) -> bool {
        self.thinking + UNREPORTED * (self.threads as f64) < LEAST_SHARE * self.busy
    }
}
