//! What a caller may see of its run between two ticks.

use std::time::Duration;

use drop7_core::Column;
use drop7_jobs::Job;
use drop7_jobs::search::SearchJob;

use super::{Author, Dispatcher};
use crate::MachineProgress;

impl<J: Job> Dispatcher<J> {
    /// The output of one of a round's tasks, if it is in. No check of it need have ended.
    pub(crate) fn output(&self, task: usize) -> Option<&J::Output> {
        self.scheduler.result(task).map(|(_, output)| output)
    }

    /// The machine's name, as in a [`Share`](crate::Share).
    pub(crate) fn name_of(&self, author: Author) -> &str {
        self.workers.name_of(author).unwrap_or_default()
    }
}

impl Dispatcher<SearchJob> {
    /// The machines that take tasks now, in a search that has run for `elapsed`. This one is first,
    /// and the workers follow by name.
    pub(crate) fn machines(&self, elapsed: Duration) -> Vec<MachineProgress> {
        let mut present = Vec::from_iter(self.workers.present());
        present.sort_by_key(|&(_, member)| (!member.share.is_local(), &member.share.name));
        let total: u64 = present.iter().map(|(_, member)| member.results).sum();
        let machines = present.into_iter().map(|(worker, member)| {
            // A machine is most likely to be running the first tasks that it holds.
            let is_running = |&column: &Column| {
                let mut running = self.scheduler.tasks_of(worker).take(member.threads);
                running.any(|task| self.tasks[task].column() == column)
            };
            MachineProgress {
                name: member.share.name.clone(),
                threads: member.threads,
                tasks_per_second: member.results as f64 / elapsed.as_secs_f64(),
                share: member.results as f64 / total.max(1) as f64,
                is_busy: self.scheduler.is_lagging(worker),
                columns: Column::ALL.into_iter().filter(is_running).collect(),
            }
        });
        machines.collect()
    }
}
