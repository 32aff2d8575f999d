//! Tasks that nobody holds yet. Neighbouring tasks share much of their search, so each worker
//! takes a run of them, and its table does the rest.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{LOCAL, WorkerId};

#[derive(Default)]
pub(super) struct Queue {
    runs: BTreeMap<WorkerId, Range<usize>>,
    /// Tasks that came back, or are a stream's. They go out first, oldest first.
    returned: BTreeSet<usize>,
    len: usize,
}

impl Queue {
    pub(super) fn new(tasks: usize) -> Self {
        Self {
            runs: BTreeMap::from([(LOCAL, 0..tasks)]),
            returned: BTreeSet::new(),
            len: tasks,
        }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn put_back(&mut self, task: usize) {
        self.len += usize::from(self.returned.insert(task));
    }

    /// Forgets a task that was put back.
    pub(super) fn remove(&mut self, task: usize) {
        self.len -= usize::from(self.returned.remove(&task));
    }

    pub(super) fn take(&mut self, worker: WorkerId) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        self.returned
            .pop_first()
            .or_else(|| self.runs.get_mut(&worker)?.next())
            .or_else(|| self.steal(worker))
    }

    /// Moves the far half of the longest run to `worker`.
    fn steal(&mut self, worker: WorkerId) -> Option<usize> {
        let longest = self.runs.values_mut().max_by_key(|run| run.len())?;
        let mut stolen = longest.start.midpoint(longest.end)..longest.end;
        longest.end = stolen.start;
        let task = stolen.next();
        self.runs.insert(worker, stolen);
        task
    }
}
