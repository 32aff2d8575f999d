//! What a job's driver runs its tasks on. A cluster is one executor, and a browser's thread another.

mod limits;
mod progress;
mod share;

use std::sync::Arc;

use drop7_core::Kernel;
pub use limits::{Limits, RunError};
pub use progress::{PROGRESS_LOG, Progress};
pub use share::{Author, Share};

use crate::Job;

/// Each task's output with its author, unless it came too late.
pub type Gathered<T> = Vec<Option<(Author, T)>>;

/// Runs the tasks of one kind of job.
pub trait Executor<J: Job> {
    /// The instruction set for work that a driver does itself.
    fn kernel(&self) -> Kernel;

    /// The threads that are worth making tasks for, here and on workers.
    fn threads(&self) -> usize;

    /// How many of them are on this machine.
    fn local_threads(&self) -> usize;

    /// Runs `tasks`, and returns their outputs in the same order. The outputs so far come with an
    /// error too.
    fn gather(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> (Gathered<J::Output>, Result<(), RunError>);

    /// Like [`gather`](Self::gather), for a driver that needs every output.
    fn run(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<(Author, J::Output)>, RunError> {
        let (results, ended) = self.gather(job, tasks, limits, report);
        ended.map(|()| results.into_iter().flatten().collect())
    }

    /// Who has done how much since the last call.
    fn take_shares(&mut self) -> Vec<Share> {
        Vec::new()
    }

    /// Whether the machine has been banned for a wrong result. Its earlier ones must not be kept.
    fn is_banned(&self, _: Author) -> bool {
        false
    }

    /// Whether a machine has been banned whose outputs were given out since the shares were last
    /// taken. All that came of them must then be done again.
    fn is_tainted(&self) -> bool {
        false
    }
}
