//! Tasks that nobody holds yet. Neighbouring tasks share much of their search, so each worker
//! takes a run of them, and its table does the rest.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Range;

use super::{LOCAL, WorkerId};

#[derive(Default)]
pub(super) struct Queue {
    runs: BTreeMap<WorkerId, Range<usize>>,
    /// Tasks that came back, or are a stream's, oldest first. They go out before any run.
    returned: VecDeque<usize>,
    len: usize,
}

impl Queue {
    pub(super) fn new(tasks: usize) -> Self {
        Self {
            runs: BTreeMap::from([(LOCAL, 0..tasks)]),
            returned: VecDeque::new(),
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
        if let Err(place) = self.returned.binary_search(&task) {
            self.returned.insert(place, task);
            self.len += 1;
        }
    }

    /// Forgets a task that was put back.
    pub(super) fn remove(&mut self, task: usize) {
        if let Ok(place) = self.returned.binary_search(&task) {
            self.returned.remove(place);
            self.len -= 1;
        }
    }

    /// The oldest task that was put back.
    pub(super) fn oldest(&self) -> Option<usize> {
        self.returned.front().copied()
    }

    /// Of the tasks that were put back, takes the one after the oldest `skipped`, or else the newest.
    pub(super) fn take_after(&mut self, skipped: usize) -> Option<usize> {
        let newest = self.returned.len().checked_sub(1)?;
        self.len -= 1;
        self.returned.remove(skipped.min(newest))
    }

    pub(super) fn take(&mut self, worker: WorkerId) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        self.returned
            .pop_front()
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
