//! Runs a list of tasks.

use std::sync::Arc;
use std::time::Instant;

use drop7_work::Job;

use super::{Author, Dispatcher, Limits, RunView};
use crate::scheduler::{LOCAL, RunKind};
use crate::{Progress, RunError};

/// Tasks that were to end at a cutoff are waited for this part of their time longer.
const GRACE_ONE_IN: u32 = 50;

/// Each task's output with its author, unless it came too late.
pub type Gathered<T> = Vec<Option<(Author, T)>>;

impl<J: Job> Dispatcher<J> {
    /// Runs `tasks`, and returns their outputs in the same order, each with its author.
    pub fn run(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<(Author, J::Output)>, RunError> {
        let report = &mut |progress, _: &RunView<'_, J>| report(progress);
        let (results, ended) = self.gather(job, tasks, limits, None, report);
        ended.map(|()| results.into_iter().flatten().collect())
    }

    /// Like [`run`](Self::run), but the outputs so far come with an error too. With a `cutoff`, each
    /// task is [made to end](Job::within) by then, and a worker that misses it is not waited for
    /// once some task has an output.
    pub fn gather(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        cutoff: Option<Instant>,
        report: &mut dyn FnMut(Progress, &RunView<'_, J>),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        let kind = match job.is_repeatable() {
            true => RunKind::Round,
            false => RunKind::UnrepeatableRound,
        };
        self.begin(job, kind, tasks.iter().cloned().collect());
        self.cutoff = cutoff;
        let work: Option<_> = tasks.iter().map(|task| job.duration(task)).sum();
        let mean = work.and_then(|work: std::time::Duration| work.checked_div(tasks.len() as u32));
        self.scheduler.expect(mean);
        let ended = self.supervise(job, limits, report);
        let results = self.scheduler.take_results();
        let ended = self.end(job).and(ended);
        let authors = results.iter().flatten().map(|&(worker, _)| worker);
        self.workers.credit(&Vec::from_iter(authors));
        let signed = |(worker, output)| (self.workers.author(worker), output);
        let results = results.into_iter().map(|result| result.map(signed));
        (results.collect(), ended)
    }

    fn supervise(
        &mut self,
        job: &Arc<J>,
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress, &RunView<'_, J>),
    ) -> Result<(), RunError> {
        let started = Instant::now();
        let total = self.tasks.numbers().len();
        let with_grace = |end: Instant| end + end.saturating_duration_since(started) / GRACE_ONE_IN;
        let last_call = self.cutoff.map(with_grace);
        loop {
            self.take_news(job)?;
            let commands = self.scheduler.commands(self.born.elapsed(), &mut || false);
            self.carry_out(job, commands)?;
            let done = total - self.scheduler.missing();
            let time_to_wait = last_call.filter(|&end| Instant::now() < end);
            let is_late = last_call.is_some() && time_to_wait.is_none();
            let has_enough =
                done == total || (is_late && done > 0 && !self.scheduler.is_busy(LOCAL));
            if has_enough && self.checks.is_idle() && !self.workers.has_new_ban() {
                return Ok(());
            }
            if self.wait(job, limits, time_to_wait)? {
                let progress = Progress {
                    done,
                    total,
                    elapsed: started.elapsed(),
                    time_left: limits.time_left(),
                };
                report(progress, &RunView(self));
            }
        }
    }

    /// Computes these tasks here, and bans any author whose output was wrong. It also waits for the
    /// spot checks that are under way. Those that the limits cut short are given up.
    pub(crate) fn verify(
        &mut self,
        job: &Arc<J>,
        claims: Vec<(Author, J::Task, J::Output)>,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        for (author, task, output) in claims {
            self.first_id += 1;
            self.checks.start(author, self.first_id - 1, output);
            self.run_here(job, self.first_id - 1, task)?;
        }
        while !self.checks.is_idle() {
            if let Err(error) = self.wait(job, limits, None) {
                self.abandon_all_checks();
                return Err(error);
            }
            self.take_news(job)?;
        }
        Ok(())
    }
}
