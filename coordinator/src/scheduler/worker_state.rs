//! One worker's account: what it holds, and how much more it may be given.

use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use drop7_proto::MAX_BACKLOG;

/// Covers the coordinator's own delay in answering a result.
const TURNAROUND: Duration = Duration::from_millis(2);

pub(super) struct WorkerState {
    pub(super) threads: usize,
    pub(super) was_checked: bool,
    /// Its first result of the run is being checked, so a stream takes none of its others yet.
    pub(super) is_on_probation: bool,
    /// How long the worker must be able to go on without hearing from us.
    horizon: Duration,
    held: BTreeSet<usize>,
    /// When its results of the last `horizon` came.
    recent: VecDeque<Duration>,
    /// When its first result of the round came.
    first_result: Option<Duration>,
}

impl WorkerState {
    pub(super) fn new(threads: usize, round_trip: Duration) -> Self {
        let horizon = 2 * round_trip + TURNAROUND;
        Self {
            threads,
            was_checked: false,
            is_on_probation: false,
            horizon,
            held: BTreeSet::new(),
            recent: VecDeque::new(),
            first_result: None,
        }
    }

    /// Forgets the round, and returns the tasks that it still held.
    pub(super) fn restart(&mut self) -> impl Iterator<Item = usize> + use<> {
        self.recent.clear();
        self.first_result = None;
        self.is_on_probation = false;
        std::mem::take(&mut self.held).into_iter()
    }

    pub(super) fn held(&self) -> usize {
        self.held.len()
    }

    /// How many tasks it may hold: two a thread, plus what it gets through while an order travels.
    /// Until its results show that, it is judged from `task_time`.
    pub(super) fn credit(&mut self, now: Duration, task_time: Option<Duration>) -> usize {
        while self
            .recent
            .front()
            .is_some_and(|&then| then + self.horizon < now)
        {
            self.recent.pop_front();
        }
        let is_unproven = self
            .first_result
            .is_none_or(|first| now < first + self.horizon);
        let expected = task_time.filter(|_| is_unproven).map_or(0.0, |time| {
            self.threads as f64 * self.horizon.div_duration_f64(time.max(TURNAROUND / 100))
        });
        // Half the limit leaves room for cancelled tasks that have not stopped yet.
        (2 * self.threads + self.recent.len().max(expected as usize)).min(MAX_BACKLOG / 2)
    }

    pub(super) fn hold(&mut self, task: usize) {
        self.held.insert(task);
    }

    /// Returns whether it held the task.
    pub(super) fn release(&mut self, task: usize) -> bool {
        self.held.remove(&task)
    }

    /// If it held the task, returns whether this is its first result of the round.
    pub(super) fn finish(&mut self, task: usize, now: Duration) -> Option<bool> {
        self.release(task).then(|| {
            self.recent.push_back(now);
            let is_first = self.first_result.is_none();
            self.first_result.get_or_insert(now);
            is_first
        })
    }
}
