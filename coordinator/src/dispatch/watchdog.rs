//! Liveness: notices a worker that computes nothing, and a run that has nobody left.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::RunError;
use crate::scheduler::WorkerId;

/// A worker that answers pings but computes nothing is dropped after this long.
const STALL: Duration = Duration::from_secs(10);
/// With no local threads, how long a run waits for a worker to come or come back.
const PATIENCE: Duration = Duration::from_secs(4);
/// The same after this machine has slept, since its network takes a while to wake.
const PATIENCE_AFTER_SLEEP: Duration = Duration::from_secs(30);
/// Ticks come far more often than this, so a longer gap means that this process was frozen. That
/// time is not held against anyone.
const LONGEST_TICK: Duration = Duration::from_secs(1);

/// With no local threads, this many fruitless streams in a row end a run.
const MOST_LOSSES: usize = 4;

#[derive(Default)]
pub(super) struct Watchdog {
    expects_workers: bool,
    /// How long each worker has owed results and shown no progress.
    silences: BTreeMap<WorkerId, Duration>,
    /// Workers dropped for silence since any showed progress.
    stalls: usize,
    /// Streams that closed while they owed results, since the last result.
    losses: usize,
    /// How long there has been no thread to take tasks, and how long that may last.
    without_threads: Duration,
    patience: Duration,
}

impl Watchdog {
    pub(super) fn new(expects_workers: bool) -> Self {
        Self {
            expects_workers,
            patience: PATIENCE,
            ..Self::default()
        }
    }

    /// Starts a run.
    pub(super) fn restart(&mut self) {
        self.stalls = 0;
        self.losses = 0;
        self.without_threads = Duration::ZERO;
    }

    pub(super) fn watch(&mut self, worker: WorkerId) {
        self.silences.insert(worker, Duration::ZERO);
    }

    pub(super) fn forget(&mut self, worker: WorkerId) {
        self.silences.remove(&worker);
    }

    /// Notes a sign of progress.
    pub(super) fn hear(&mut self, worker: WorkerId, has_results: bool) {
        self.stalls = 0;
        if has_results {
            self.losses = 0;
        }
        self.silences
            .entry(worker)
            .and_modify(|silence| *silence = Duration::ZERO);
    }

    /// Notes a stream that closed while it owed results, as one does whose job is refused.
    pub(super) fn count_loss(&mut self) {
        self.losses += 1;
    }

    /// Lets `elapsed` pass, and lists the workers that have been silent for too long.
    pub(super) fn stalled(
        &mut self,
        elapsed: Duration,
        is_busy: impl Fn(WorkerId) -> bool,
    ) -> Vec<WorkerId> {
        if elapsed > LONGEST_TICK {
            self.patience = PATIENCE_AFTER_SLEEP;
            for silence in self.silences.values_mut() {
                *silence = Duration::ZERO;
            }
            self.restart();
            return Vec::new();
        }
        self.without_threads += elapsed;
        let mut stalled = Vec::new();
        for (&worker, silence) in &mut self.silences {
            if is_busy(worker) {
                *silence += elapsed;
                stalled.extend((*silence > STALL).then_some(worker));
            }
        }
        self.stalls += stalled.len();
        stalled
    }

    /// Fails once it is no use waiting for a thread to take tasks.
    pub(super) fn check_threads(&mut self, has_threads: bool) -> Result<(), RunError> {
        if has_threads {
            self.without_threads = Duration::ZERO;
        } else if !self.expects_workers
            || self.stalls > 1
            || self.losses >= MOST_LOSSES
            || self.without_threads > self.patience
        {
            return Err(RunError::NoWorkers);
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const TICK: Duration = Duration::from_millis(100);

    #[test]
    fn time_spent_frozen_counts_against_nobody() {
        let mut watchdog = Watchdog::new(true);
        let worker = WorkerId(1);
        watchdog.watch(worker);
        assert!(
            watchdog
                .stalled(Duration::from_hours(1), |_| true)
                .is_empty()
        );
        let ticks_to_stall = (1..).find(|_| !watchdog.stalled(TICK, |_| true).is_empty());
        assert_eq!(ticks_to_stall, Some(101));
        assert!(watchdog.check_threads(false).is_ok());
        (0..200).for_each(|_| drop(watchdog.stalled(TICK, |_| false)));
        assert!(watchdog.check_threads(false).is_err());
    }
}
