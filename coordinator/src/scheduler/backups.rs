//! What a machine does when no task is free: it takes on one that another holds.
//!
//! A backup costs nothing against not having the first holder, since the task would then have come
//! here anyway. So the only question is which task needs one most.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Command, LOCAL, Scheduler, WorkerId};

/// No more workers join a task that this many are likely to finish soon.
const MOST_HOPEFULS: usize = 3;
/// A holder is likely to finish soon if that should take at most this many of the asker's latencies.
const HOPEFUL_LATENCIES: u32 = 2;
/// The running tasks that are looked at, oldest first, which bounds the work in a large fleet.
pub(super) const MOST_LOOKED_AT: usize = 256;

impl<R> Scheduler<R> {
    /// The task that is furthest from a result. An idle thread backs up any; a worker whose
    /// threads are all busy queues only one that has no hopeful holder.
    pub(super) fn backup_for(&self, worker: WorkerId, now: Duration) -> Option<usize> {
        let own = &self.workers[&worker];
        let soon = HOPEFUL_LATENCIES * own.latency(now);
        let most_hopefuls = if own.held() >= own.threads {
            0
        } else if worker == LOCAL {
            usize::MAX
        } else {
            MOST_HOPEFULS - 1
        };
        let wait_for = |&task: &usize| {
            let holders = &self.slots[task].holders;
            let waits = holders.iter().map(|own| self.workers[own].wait(task, now));
            let hopefuls = waits.clone().filter(|&wait| wait <= soon).count();
            let is_open = hopefuls <= most_hopefuls && !holders.contains(&worker);
            is_open.then(|| (waits.min(), Reverse(holders.len()), task))
        };
        let candidates = self.running.iter().take(MOST_LOOKED_AT);
        let (.., task) = candidates.filter_map(wait_for).max()?;
        Some(task)
    }

    /// Takes away all the tasks of the lagging workers that hold any, and gives `worker` one. If one
    /// has finished tasks while it lagged, those are redone too: they are the short ones, so keeping
    /// them would be a bias.
    pub(super) fn take_over(&mut self, worker: WorkerId) -> Option<usize> {
        if self.is_lagging(worker) {
            return None;
        }
        let holds_up = |&other: &WorkerId| self.is_lagging(other) && self.is_busy(other);
        for laggard in Vec::from_iter(self.workers.keys().copied().filter(holds_up)) {
            if self.workers[&laggard].has_lagged {
                self.forget_results(laggard);
            }
            let tasks = self.take_back_tasks(laggard);
            let cancels = tasks.into_iter().map(|task| Command::Cancel(laggard, task));
            self.commands.extend(cancels);
            self.workers
                .entry(laggard)
                .and_modify(|state| state.is_set_aside = true);
        }
        self.queue.take(worker)
    }
}
