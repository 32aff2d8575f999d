//! Tasks that nobody holds yet. Neighbouring tasks share much of their search, so each worker
//! takes a run of them, and its table does the rest.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{LOCAL, WorkerId};

#[derive(Default)]
pub(super) struct Queue {
    runs: BTreeMap<WorkerId, Range<usize>>,
    /// Tasks that came back, and go out first.
    returned: Vec<usize>,
    len: usize,
}

impl Queue {
    pub(super) fn new(tasks: usize) -> Self {
        Self { runs: BTreeMap::from([(LOCAL, 0..tasks)]), returned: Vec::new(), len: tasks }
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(super) fn put_back(&mut self, task: usize) {
        self.returned.push(task);
        self.len += 1;
    }

    pub(super) fn take(&mut self, worker: WorkerId) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        self.returned
            .pop()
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
