//! A look at a run that is under way.

use drop7_jobs::Job;

use super::{Author, Dispatcher};

/// What a caller may see of its run between two ticks.
pub(crate) struct RunView<'a, J: Job>(pub(super) &'a Dispatcher<J>);

/// One machine's part in a run.
pub(crate) struct MachineView<'a, T> {
    /// As in a [`Share`](super::Share).
    pub(crate) name: &'a str,
    pub(crate) threads: usize,
    pub(crate) is_lagging: bool,
    /// Its results since the shares were last taken.
    pub(crate) results: u64,
    /// The tasks that it is most likely to be running.
    pub(crate) running: Vec<&'a T>,
}

impl<'a, J: Job> RunView<'a, J> {
    /// The output of one of a round's tasks, if it is in. No check of it need have ended.
    pub(crate) fn output(&self, task: usize) -> Option<&'a J::Output> {
        self.0.scheduler.result(task).map(|(_, output)| output)
    }

    /// The machine's name, as in a [`Share`](super::Share).
    pub(crate) fn name_of(&self, author: Author) -> &'a str {
        self.0.workers.name_of(author).unwrap_or_default()
    }

    /// The machines that take tasks now.
    pub(crate) fn machines(&self) -> Vec<MachineView<'a, J::Task>> {
        let Dispatcher {
            scheduler,
            workers,
            tasks,
            ..
        } = self.0;
        let view = |(worker, member): (_, &'a super::shares::Member)| {
            let held = scheduler.tasks_of(worker).take(member.threads);
            MachineView {
                name: &member.share.name,
                threads: member.threads,
                is_lagging: scheduler.is_lagging(worker),
                results: member.results,
                running: held.map(|task| &tasks[task]).collect(),
            }
        };
        workers.present().map(view).collect()
    }
}
