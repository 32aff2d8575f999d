//! One worker's account: what it holds, how soon it answers, and how much more it may be given.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use drop7_proto::MAX_BACKLOG;

use super::pace::Pace;

/// Covers the coordinator's own delay in answering a result.
const TURNAROUND: Duration = Duration::from_millis(2);
/// The usual latency is a mean over about this many results.
const LATENCY_MEMORY: u32 = 8;

#[derive(Default)]
pub(super) struct WorkerState {
    pub(super) threads: usize,
    pub(super) round_trip: Duration,
    pub(super) pace: Pace,
    /// Whether its tasks were taken over, so that it gets no more in this run.
    pub(super) is_set_aside: bool,
    /// Whether it has finished a task of this run while it lagged.
    pub(super) has_lagged: bool,
    /// Whether it has ever finished a task.
    is_proven: bool,
    /// The usual time from giving it a task to having the result.
    latency: Duration,
    /// When it was given each task.
    held: BTreeMap<usize, Duration>,
    /// When its results of the last [`horizon`](Self::horizon) came.
    recent: VecDeque<Duration>,
    /// When its first result of the run came.
    first_result: Option<Duration>,
}

impl WorkerState {
    pub(super) fn new(threads: usize, round_trip: Duration) -> Self {
        Self {
            threads,
            round_trip,
            latency: 2 * round_trip + TURNAROUND,
            ..Self::default()
        }
    }

    /// How long the worker must be able to go on without hearing from us.
    fn horizon(&self) -> Duration {
        2 * self.round_trip + TURNAROUND
    }

    /// Forgets the run, and returns the tasks that it still held.
    pub(super) fn restart(&mut self) -> impl Iterator<Item = usize> + use<> {
        self.recent.clear();
        self.first_result = None;
        self.is_set_aside = false;
        self.has_lagged = false;
        std::mem::take(&mut self.held).into_keys()
    }

    /// Guesses its latency, until its results show that. A thread has one task waiting.
    pub(super) fn expect(&mut self, task_time: Option<Duration>) {
        if let Some(time) = task_time.filter(|_| self.first_result.is_none()) {
            self.latency = self.horizon() + 2 * time;
        }
    }

    /// Whether others may leave tasks to it.
    pub(super) fn is_reliable(&self) -> bool {
        self.is_proven && !self.pace.is_lagging()
    }

    pub(super) fn held(&self) -> usize {
        self.held.len()
    }

    pub(super) fn tasks(&self) -> impl Iterator<Item = usize> {
        self.held.keys().copied()
    }

    /// How long it has held the task.
    pub(super) fn age(&self, task: usize, now: Duration) -> Duration {
        let since = self.held.get(&task);
        since.map_or(Duration::ZERO, |&since| now.saturating_sub(since))
    }

    /// Its usual latency, or more if it has stalled.
    pub(super) fn latency(&self, now: Duration) -> Duration {
        let first = self.tasks().next();
        let stall = first.map_or(Duration::ZERO, |task| self.age(task, now));
        self.latency.max(stall).max(TURNAROUND / 100)
    }

    /// A latency that it seldom exceeds. Its tasks vary far more than its distance does.
    pub(super) fn longest_latency(&self, now: Duration) -> Duration {
        let latency = self.latency(now);
        latency + 2 * latency.saturating_sub(self.round_trip)
    }

    /// How long its result for the task is likely to take yet. A late one takes as long again.
    pub(super) fn wait(&self, task: usize, now: Duration) -> Duration {
        if !self.is_reliable() {
            return Duration::MAX;
        }
        let age = self.age(task, now);
        self.latency.checked_sub(age).unwrap_or(age)
    }

    /// How many tasks it may hold: two a thread, plus what it gets through while an order travels.
    /// Until its results show that, it is judged from `task_time`.
    pub(super) fn credit(&mut self, now: Duration, task_time: Option<Duration>) -> usize {
        let horizon = self.horizon();
        while self
            .recent
            .pop_front_if(|then| *then + horizon < now)
            .is_some()
        {}
        let is_unproven = self.first_result.is_none_or(|first| now < first + horizon);
        let expected = task_time.filter(|_| is_unproven).map_or(0.0, |time| {
            self.threads as f64 * horizon.div_duration_f64(time.max(TURNAROUND / 100))
        });
        // Half the limit leaves room for cancelled tasks that have not stopped yet.
        (2 * self.threads + self.recent.len().max(expected as usize)).min(MAX_BACKLOG / 2)
    }

    pub(super) fn hold(&mut self, task: usize, now: Duration) {
        self.held.insert(task, now);
    }

    /// Returns whether it held the task.
    pub(super) fn release(&mut self, task: usize) -> bool {
        self.held.remove(&task).is_some()
    }

    /// Another machine has finished the task first, so this one would have taken at least so long.
    pub(super) fn note_overtaken(&mut self, task: usize, now: Duration) {
        self.latency = self.latency.max(self.age(task, now));
    }

    /// Returns whether it held the task.
    pub(super) fn finish(&mut self, task: usize, now: Duration) -> bool {
        let took = self.age(task, now);
        if !self.release(task) {
            return false;
        }
        // The limit lets a worker that was slow for a while soon count as quick again.
        let usual = self.latency.min(LATENCY_MEMORY * took);
        self.latency = (usual * (LATENCY_MEMORY - 1) + took) / LATENCY_MEMORY;
        self.is_proven = true;
        self.has_lagged |= self.pace.is_lagging();
        self.recent.push_back(now);
        self.first_result.get_or_insert(now);
        true
    }
}
