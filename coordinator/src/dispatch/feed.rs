//! Runs a stream of tasks, which may depend on the results so far.

use std::sync::Arc;

use drop7_jobs::{Executor as _, Job};

use super::{Author, Dispatcher, Limits, Urgency};
use crate::RunError;
use crate::scheduler::{RunKind, WorkerId};
use crate::window::Window;

/// Makes a stream's tasks as threads ask for them, and takes their outputs in the same order.
/// Tasks are numbered from 0 as they are made.
pub(crate) trait Feed<J: Job> {
    /// A feed that is steered by its outputs gets each at once, and must start again if an author is
    /// banned. Any other gets an output only when it, or a later one of its author, has been checked.
    const URGENCY: Urgency;

    /// Another task, if there is one for now.
    fn next_task(&mut self) -> Option<J::Task>;

    /// Takes an output. Returns whether that may change which tasks are [needed](Self::needs), or
    /// can be made.
    fn take(
        &mut self,
        number: usize,
        author: Author,
        task: J::Task,
        output: J::Output,
        dispatcher: &Dispatcher<J>,
    ) -> bool;

    /// Whether a task that was made is still needed.
    fn needs(&self, _number: usize) -> bool {
        true
    }

    /// Whether the stream should end.
    fn is_over(&self) -> bool;

    /// Called every few milliseconds.
    fn tick(&mut self, _: &Dispatcher<J>) {}
}

impl<J: Job> Dispatcher<J> {
    /// Runs the feed's tasks until it is over, or its outputs are [tainted](Self::is_tainted).
    pub(crate) fn stream<F: Feed<J>>(
        &mut self,
        job: &Arc<J>,
        feed: &mut F,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        self.begin(job, RunKind::Stream(F::URGENCY), Window::default());
        let ended = self.follow(feed, limits);
        self.end()?;
        ended
    }

    fn follow(&mut self, feed: &mut impl Feed<J>, limits: Limits<'_>) -> Result<(), RunError> {
        loop {
            if self.take_news()? && self.is_tainted() {
                return Ok(());
            }
            self.pass_on_outputs(feed)?;
            // A stream owes a task if it can, so that the watchdog sees when nobody can run it.
            if self.scheduler.missing() == 0
                && !feed.is_over()
                && let Some(first) = feed.next_task()
            {
                self.scheduler.expect(self.job().duration(&first));
                self.scheduler.add_task();
                self.tasks.push(first);
            }
            if feed.is_over() {
                return Ok(());
            }
            let make_task = &mut || feed.next_task().map(|task| self.tasks.push(task)).is_some();
            let commands = self.scheduler.commands(self.born.elapsed(), make_task);
            self.carry_out(commands)?;
            if self.wait(limits, None)? {
                feed.tick(self);
            }
        }
    }

    /// Gives the feed every output whose turn has come.
    fn pass_on_outputs<F: Feed<J>>(&mut self, feed: &mut F) -> Result<(), RunError> {
        while !feed.is_over()
            && let Some((number, worker)) = self.scheduler.peek_next()
        {
            let mut author = self.workers.author(worker);
            let id = self.first_id + number as u64;
            if F::URGENCY == Urgency::Ordering && !self.checks.is_vouched_for(author, id) {
                return self.check_out_of_turn(worker);
            }
            let (.., output) = self.scheduler.take_next().expect("it was just seen");
            self.workers.credit(worker, 1);
            // An output that is being checked is as good as this machine's own.
            if F::URGENCY == Urgency::Steering && self.check_if_due(author, number, &output)? {
                author = Author::default();
            }
            let task = self.tasks.take_through(number);
            if feed.take(number, author, task, output, self) {
                self.scheduler.withdraw(|task| !feed.needs(task));
            }
        }
        Ok(())
    }

    /// Starts the overdue checks of the worker whose output is awaited, and of every other present.
    fn check_out_of_turn(&mut self, awaited: WorkerId) -> Result<(), RunError> {
        let present = self.workers.present().map(|(worker, _)| worker);
        for worker in Vec::from_iter(std::iter::once(awaited).chain(present)) {
            let author = self.workers.author(worker);
            let is_busy = self.scheduler.is_busy(worker);
            if let Some(id) = self.checks.overdue(author, is_busy, self.born.elapsed()) {
                let number = (id - self.first_id) as usize;
                let (_, claimed) = self.scheduler.result(number).expect("it is held back");
                self.checks.start(author, id, claimed.clone());
                self.run_here(id, self.tasks[number].clone())?;
            }
        }
        Ok(())
    }
}
