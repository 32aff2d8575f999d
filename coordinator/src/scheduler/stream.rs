//! A run whose tasks are made as threads ask for them, and whose results are taken in order.

use std::cmp::Reverse;
use std::time::Duration;

use super::{Agrees, Command, Scheduler, Slot, WorkerId};

/// A task is given to one more worker each time that the stream has moved on by this many times
/// the tasks under way. A worker a quarter as fast as the rest is then seldom overtaken.
const OVERDUE_LAPS: usize = 6;
/// Beyond this many holders, a task waits for them to answer or be dropped.
const MOST_HOLDERS: usize = 8;

impl<R> Scheduler<R> {
    /// Starts a stream, and cancels what is left of the last run.
    pub(crate) fn begin_stream(&mut self, agrees: Option<Agrees<R>>, now: Duration) {
        self.begin(0, agrees, now);
        self.is_stream = true;
    }

    /// Queues a task with the next number.
    pub(crate) fn add_task(&mut self) {
        self.queue.put_back(self.slots.push(Slot::default()));
        self.missing += 1;
    }

    /// The oldest result, with its task and author, once it is in and any check of it has passed.
    pub(crate) fn take_next(&mut self) -> Option<(usize, WorkerId, R)> {
        loop {
            let is_trusted = |author: &WorkerId| {
                self.workers
                    .get(author)
                    .is_none_or(|own| !own.is_on_probation)
            };
            let (task, slot) = self.slots.pop_if(|_, slot| match &slot.result {
                Some((author, _)) => !slot.awaits_check && is_trusted(author),
                None => slot.is_withdrawn,
            })?;
            if let Some((author, result)) = slot.result {
                return Some((task, author, result));
            }
        }
    }

    /// Cancels the unfinished tasks that `is_unwanted` picks.
    pub(crate) fn withdraw(&mut self, is_unwanted: impl Fn(usize) -> bool) {
        for task in self.slots.numbers().filter(|&task| is_unwanted(task)) {
            if self.slots[task].result.is_none() && !self.slots[task].is_withdrawn {
                self.cancel_holders(task);
                self.queue.remove(task);
                self.slots[task].is_withdrawn = true;
                self.missing -= 1;
            }
        }
        self.wake_all();
    }

    /// Like [`commands`](Self::commands). `make_task` is asked for each new task, which gets the
    /// next number, and says whether there is one.
    pub(crate) fn stream_commands(
        &mut self,
        now: Duration,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Vec<Command> {
        // One task each in turn, so that every thread starts before any prefetches.
        while !self.may_take_more.is_empty() {
            for worker in std::mem::take(&mut self.may_take_more) {
                self.assign_one(worker, now, make_task);
            }
        }
        std::mem::take(&mut self.commands)
    }

    /// The next task for a worker with room: one that came back, one that holds up the stream, or
    /// else a new one.
    pub(super) fn next_in_stream(
        &mut self,
        worker: WorkerId,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        if self.queue.is_empty() {
            if let Some(overdue) = self.overdue_for(worker) {
                return Some(overdue);
            }
            make_task().then(|| self.add_task())?;
        }
        self.queue.take(worker)
    }

    /// The queue of a stream need never run dry, so a slow or frozen worker's tasks cannot wait for
    /// an idle thread to race them.
    fn overdue_for(&self, worker: WorkerId) -> Option<usize> {
        let lap = OVERDUE_LAPS * self.running.len().max(2 * self.threads);
        let newest = self.slots.numbers().end;
        (1..MOST_HOLDERS).find_map(|holders| {
            let held = self
                .running
                .range((holders, Reverse(usize::MAX))..=(holders, Reverse(0)));
            let oldest_first = held.rev().map(|&(_, Reverse(task))| task);
            oldest_first
                .take_while(|&task| newest - task > holders * lap)
                .find(|&task| !self.slots[task].holders.contains(&worker))
        })
    }
}
