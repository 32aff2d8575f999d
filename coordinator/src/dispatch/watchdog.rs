//! Liveness: notices a worker that computes nothing, and a run that has nobody left.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use crate::RunError;
use crate::scheduler::WorkerId;

/// A worker that answers pings but computes nothing is dropped after this long.
const STALL: Duration = Duration::from_secs(10);
/// With no local threads, how long a run waits for a worker to come or come back.
const PATIENCE: Duration = Duration::from_secs(4);

/// With no local threads, this many fruitless streams in a row end a run.
const MOST_LOSSES: usize = 4;

pub(super) struct Watchdog {
    expects_workers: bool,
    /// How long each worker has owed results and shown no progress.
    silences: BTreeMap<WorkerId, Duration>,
    /// Workers dropped for silence since any showed progress.
    stalls: usize,
    /// Streams that closed while they owed results, since the last result.
    losses: usize,
    /// When there was last a thread to take tasks.
    staffed: Instant,
}

impl Watchdog {
    pub(super) fn new(expects_workers: bool) -> Self {
        Self {
            expects_workers,
            silences: BTreeMap::new(),
            stalls: 0,
            losses: 0,
            staffed: Instant::now(),
        }
    }

    /// Starts a run.
    pub(super) fn restart(&mut self) {
        (self.stalls, self.losses, self.staffed) = (0, 0, Instant::now());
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
        self.losses *= usize::from(!has_results);
        self.silences.entry(worker).and_modify(|silence| *silence = Duration::ZERO);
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
        let mut stalled = Vec::new();
        for (&worker, silence) in self.silences.iter_mut().filter(|&(&worker, _)| is_busy(worker)) {
            *silence += elapsed;
            stalled.extend((*silence > STALL).then_some(worker));
        }
        self.stalls += stalled.len();
        stalled
    }

    /// Fails once it is no use waiting for a thread to take tasks.
    pub(super) fn check_staffing(&mut self, is_staffed: bool) -> Result<(), RunError> {
        if is_staffed {
            self.staffed = Instant::now();
        } else if !self.expects_workers
            || self.stalls > 1
            || self.losses >= MOST_LOSSES
            || self.staffed.elapsed() > PATIENCE
        {
            return Err(RunError::NoWorkers);
        }
        Ok(())
    }
}
