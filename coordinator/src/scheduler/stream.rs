//! A run whose tasks are made as threads ask for them, and whose results are taken in order.

use std::time::Duration;

use super::backups::MOST_LOOKED_AT;
use super::{Scheduler, Slot, WorkerId};

impl<R> Scheduler<R> {
    /// Queues a task with the next number.
    pub(crate) fn add_task(&mut self) {
        self.queue.put_back(self.slots.push(Slot::default()));
        self.missing += 1;
    }

    /// The oldest task that is still wanted, and its author, once its result is in.
    pub(crate) fn peek_next(&mut self) -> Option<(usize, WorkerId)> {
        self.slots.forget_while(|slot| slot.is_withdrawn);
        let task = self.slots.numbers().start;
        self.result(task).map(|&(author, _)| (task, author))
    }

    /// Takes that task's result.
    pub(crate) fn take_next(&mut self) -> Option<(usize, WorkerId, R)> {
        let (task, _) = self.peek_next()?;
        let (author, result) = self.slots.take_through(task).result?;
        Some((task, author, result))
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

    /// The next task for a worker with room: a late one or else a free one, after those that it
    /// leaves to quicker machines.
    pub(super) fn next_in_stream(
        &mut self,
        worker: WorkerId,
        now: Duration,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        let lead = self.lookahead.lead(worker);
        if let Some(late) = self.late_tasks_for(worker, lead, now).nth(lead) {
            return Some(late);
        }
        while self.queue.len() <= lead && make_task() {
            self.add_task();
        }
        self.queue.take_after(lead)
    }

    /// The tasks that come before every free one, and that all their holders have had too long.
    fn late_tasks_for(
        &self,
        worker: WorkerId,
        lead: usize,
        now: Duration,
    ) -> impl Iterator<Item = usize> {
        let is_late = move |&task: &usize| {
            self.slots[task].holders.iter().all(|&holder| {
                holder != worker && self.workers[&holder].age(task, now) > self.lookahead.patience
            })
        };
        let passed = self
            .running
            .range(..self.queue.oldest().unwrap_or(usize::MAX));
        // Late tasks that are further on than this are not holding up the front yet.
        let has_late = passed.clone().take(MOST_LOOKED_AT).any(is_late);
        let looked_at = if has_late { MOST_LOOKED_AT + lead } else { 0 };
        passed.take(looked_at).copied().filter(is_late)
    }
}
