//! Runs a list of tasks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::Kernel;
use drop7_jobs::{Executor, Gathered, Job, Share};

use super::{Author, Dispatcher, Limits};
use crate::scheduler::{LOCAL, RunKind};
use crate::{Progress, RunError};

/// Tasks that were to end at a cutoff are waited for this part of their time longer.
const GRACE_ONE_IN: u32 = 50;

impl<J: Job> Executor<J> for Dispatcher<J> {
    fn kernel(&self) -> Kernel {
        self.cluster.kernel()
    }

    fn threads(&self) -> usize {
        self.scheduler.threads()
    }

    fn local_threads(&self) -> usize {
        self.cluster.local_threads()
    }

    fn gather(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        self.gather_watched(job, tasks, limits, &mut |progress, _| report(progress))
    }

    fn take_shares(&mut self) -> Vec<Share> {
        self.workers.take_shares()
    }

    fn is_banned(&self, author: Author) -> bool {
        self.cluster.is_banned(author)
    }

    fn is_tainted(&self) -> bool {
        self.authors().any(|author| self.is_banned(author))
    }
}

impl<J: Job> Dispatcher<J> {
    /// [`Executor::gather`], for a caller who looks into the run while it is under way.
    pub(crate) fn gather_watched(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress, &Self),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        let kind = match job.is_repeatable() {
            true => RunKind::Round,
            false => RunKind::UnrepeatableRound,
        };
        self.begin(job, kind, tasks.iter().cloned().collect());
        self.cutoff = limits.cutoff;
        let work: Option<Duration> = tasks.iter().map(|task| job.duration(task)).sum();
        let mean = work.and_then(|work| work.checked_div(tasks.len() as u32));
        self.scheduler.expect(mean);
        let ended = self.supervise(limits, report);
        let results = self.scheduler.take_results();
        let ended = self.end().and(ended);
        let results = results.into_iter().map(|result| {
            let (worker, output) = result?;
            self.workers.credit(worker, 1);
            Some((self.workers.author(worker), output))
        });
        (results.collect(), ended)
    }

    fn supervise(
        &mut self,
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress, &Self),
    ) -> Result<(), RunError> {
        let started = Instant::now();
        let total = self.tasks.numbers().len();
        let with_grace = |end: Instant| end + end.saturating_duration_since(started) / GRACE_ONE_IN;
        let last_call = self.cutoff.map(with_grace);
        loop {
            self.take_news()?;
            let commands = self.scheduler.commands(self.born.elapsed(), &mut || false);
            self.carry_out(commands)?;
            let done = total - self.scheduler.missing();
            let time_to_wait = last_call.filter(|&end| Instant::now() < end);
            let is_late = last_call.is_some() && time_to_wait.is_none();
            let has_enough =
                done == total || (is_late && done > 0 && !self.scheduler.is_busy(LOCAL));
            if has_enough && self.checks.is_idle() && !self.workers.has_new_ban() {
                return Ok(());
            }
            if self.wait(limits, time_to_wait)? {
                let progress = Progress {
                    done,
                    total,
                    elapsed: started.elapsed(),
                    time_left: limits.time_left(),
                };
                report(progress, self);
            }
        }
    }

    /// Computes these tasks of the latest job here, and bans any author whose output was wrong. It
    /// also waits for the spot checks that are under way. Those that the limits cut short are given up.
    pub(crate) fn verify(
        &mut self,
        claims: Vec<(Author, J::Task, J::Output)>,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        for (author, task, output) in claims {
            self.first_id += 1;
            self.checks.start(author, self.first_id - 1, output);
            self.run_here(self.first_id - 1, task)?;
        }
        while !self.checks.is_idle() {
            if let Err(error) = self.wait(limits, None) {
                self.abandon_all_checks();
                return Err(error);
            }
            self.take_news()?;
        }
        Ok(())
    }
}
