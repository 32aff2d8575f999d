//! The browser's executor, for a driver that runs in one Web Worker.

use std::sync::Arc;

use drop7_core::Kernel;
use drop7_core::search::Table;
use drop7_core::search::parts::Stopped;
use drop7_jobs::{Author, Context, Executor, Gathered, Job, Limits, Progress, RunError};

use crate::{TABLE_BYTES, stopwatch};

/// Runs tasks in turn. It reports no progress, since nothing is drawn while a call runs.
pub(crate) struct ThisThread;

impl<J: Job> Executor<J> for ThisThread {
    fn kernel(&self) -> Kernel {
        Kernel::best()
    }

    fn threads(&self) -> usize {
        1
    }

    fn local_threads(&self) -> usize {
        1
    }

    fn gather(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        _: &mut dyn FnMut(Progress),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        let kernel = Kernel::best();
        let table = &Table::new(TABLE_BYTES);
        let mut scratch = J::scratch(kernel);
        let check_stop = &mut || limits.check().map_err(|_| Stopped);
        let run = |task| {
            let context = Context {
                kernel,
                table,
                stopwatch,
                clock: stopwatch,
                check_stop,
            };
            Some((
                Author::default(),
                job.run(task, &mut scratch, context).ok()?,
            ))
        };
        let outputs = Vec::from_iter(tasks.iter().map(run));
        let is_whole = outputs.iter().all(Option::is_some);
        (outputs, if is_whole { Ok(()) } else { limits.check() })
    }
}
