//! Runs a stream of tasks that depend on the results so far.

use std::collections::BTreeSet;
use std::sync::Arc;

use drop7_work::Job;

use super::{Author, Dispatcher};
use crate::RunError;
use crate::dispatch::Limits;
use crate::window::Window;

/// Makes a stream's tasks as threads ask for them, and takes their outputs in the same order.
pub trait Feed<J: Job> {
    /// What the feed knows a task by.
    type Id: Copy;

    /// Another task, if there is one for now.
    fn next_task(&mut self) -> Option<(Self::Id, J::Task)>;

    /// Takes an output that has passed any spot check.
    fn take(&mut self, id: Self::Id, author: Author, output: J::Output) -> Flow;

    /// Whether a task that was made is still needed.
    fn needs(&self, id: Self::Id) -> bool;

    /// Called every few milliseconds.
    fn tick(&mut self);
}

/// What a stream does after an output.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flow {
    /// It goes on.
    Continue,
    /// It goes on without the tasks that are no longer [needed](Feed::needs).
    Narrow,
    /// It ends.
    End,
}

impl<J: Job> Dispatcher<J> {
    /// Runs the feed's tasks until it ends the stream, or until a machine whose output it has
    /// taken is [banned](Self::is_banned).
    pub fn stream<F: Feed<J>>(
        &mut self,
        job: &Arc<J>,
        feed: &mut F,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        let agrees = self.begin(job, Window::default());
        self.scheduler.begin_stream(agrees, self.born.elapsed());
        let ended = self.follow(job, feed, limits);
        self.end(job)?;
        ended
    }

    fn follow<F: Feed<J>>(
        &mut self,
        job: &Arc<J>,
        feed: &mut F,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        let mut ids = Window::default();
        let mut authors = BTreeSet::new();
        loop {
            if self
                .take_news(job)?
                .iter()
                .any(|banned| authors.contains(banned))
            {
                return Ok(());
            }
            while let Some((task, worker, output)) = self.scheduler.take_next() {
                let id = ids[task];
                while self.tasks.pop_if(|number, _| number <= task).is_some() {}
                while ids.pop_if(|number, _| number <= task).is_some() {}
                authors.insert(worker);
                self.workers.credit(&[worker]);
                match feed.take(id, self.workers.author(worker), output) {
                    Flow::Continue => {}
                    Flow::Narrow => self.scheduler.withdraw(|task| !feed.needs(ids[task])),
                    Flow::End => return Ok(()),
                }
            }
            // A stream always owes a task, so that the watchdog sees when nobody can run it.
            if self.scheduler.missing() == 0
                && let Some((id, first)) = feed.next_task()
            {
                self.scheduler.expect(job.duration(&first));
                self.scheduler.add_task();
                self.tasks.push(first);
                ids.push(id);
            }
            let make_task = &mut || {
                let made = feed.next_task();
                made.map(|(id, task)| (ids.push(id), self.tasks.push(task)))
                    .is_some()
            };
            let commands = self
                .scheduler
                .stream_commands(self.born.elapsed(), make_task);
            self.carry_out(job, commands)?;
            if self.wait(job, limits)? {
                feed.tick();
            }
        }
    }
}
