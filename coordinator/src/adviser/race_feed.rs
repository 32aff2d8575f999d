//! Feeds a race's blocks to the dispatcher, and their sums back to the race.

use drop7_core::search::parts::{Block, BlockSums, Search, Searcher, TaskId};
use drop7_core::{Column, SIZE};
use drop7_jobs::search::{SearchJob, SearchOutput, SearchTask};

use super::audit::Audit;
use super::reporter::Reporter;
use crate::dispatch::{Author, Dispatcher, Feed, Urgency};
use crate::window::Window;

pub(super) struct RaceFeed<'a, 'b> {
    search: &'a mut Search,
    searcher: &'a mut Searcher,
    reporter: &'a mut Reporter<'b>,
    /// What the search knows each task by.
    ids: Window<TaskId>,
    pub(super) audit: Audit,
    /// The mean points of a rollout so far, in each slice of each column and in all.
    slice_means: [[Mean; Block::SLICES as usize]; SIZE],
    overall_mean: Mean,
}

#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: f64,
}

impl Mean {
    /// Returns the mean before `figure` was added, if there was one.
    fn add(&mut self, figure: f64) -> Option<f64> {
        let before = (self.count > 0.0).then(|| self.sum / self.count);
        self.sum += figure;
        self.count += 1.0;
        before
    }
}

impl<'a, 'b> RaceFeed<'a, 'b> {
    pub(super) fn new(
        search: &'a mut Search,
        searcher: &'a mut Searcher,
        reporter: &'a mut Reporter<'b>,
    ) -> Self {
        Self {
            search,
            searcher,
            reporter,
            ids: Window::default(),
            audit: Audit::default(),
            slice_means: Default::default(),
            overall_mean: Mean::default(),
        }
    }

    /// How far a block's rollouts are above those of like blocks before it.
    fn surprise(&mut self, column: Column, block: &Block, sums: &BlockSums) -> f64 {
        let (_, parts) = block.to_parts();
        let points = sums.points / f64::from(parts.rollouts);
        let overall = self.overall_mean.add(points);
        let alike = self.slice_means[column.index()][parts.slice as usize].add(points);
        points - alike.or(overall).unwrap_or(points)
    }
}

impl Feed<SearchJob> for RaceFeed<'_, '_> {
    const URGENCY: Urgency = Urgency::Steering;

    fn next_task(&mut self) -> Option<SearchTask> {
        let (id, task) = self.search.next_task()?;
        self.ids.push(id);
        Some(task)
    }

    fn take(
        &mut self,
        number: usize,
        author: Author,
        task: SearchTask,
        output: SearchOutput,
        _: &Dispatcher<SearchJob>,
    ) -> bool {
        let (SearchTask::Block(column, block), &SearchOutput::Sums(sums)) = (&task, &output) else {
            unreachable!("an output fits its task")
        };
        let surprise = self.surprise(*column, block, &sums);
        self.reporter.count(1);
        let runners = |search: &Search| search.race().map(|race| race.runners().len());
        let runners_before = runners(self.search);
        if self.search.record(self.ids.take_through(number), &output) && !self.is_over() {
            self.reporter.pass_decided(self.search);
        }
        self.audit
            .note((author, task, output), (surprise, surprise));
        runners(self.search) < runners_before
    }

    fn needs(&self, number: usize) -> bool {
        self.search.needs(self.ids[number])
    }

    fn is_over(&self) -> bool {
        self.search.is_stage_complete()
    }

    fn tick(&mut self, dispatcher: &Dispatcher<SearchJob>) {
        if self.reporter.is_due()
            && let Some(standing) = self.search.standing(self.searcher, false)
        {
            self.reporter.running(&standing, (0, 0), dispatcher);
        }
    }
}
