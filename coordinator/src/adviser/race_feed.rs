//! Feeds a race's blocks to the dispatcher, and their sums back to the race.

use drop7_core::SIZE;
use drop7_core::search::parts::{Block, BlockId, BlockSums, Forecast, Race};
use drop7_jobs::search::{SearchJob, SearchOutput, SearchTask};

use super::audit::Audit;
use super::reporter::{Reporter, Standing};
use crate::dispatch::{Author, Feed, RunView, Urgency};

pub(super) struct RaceFeed<'a, 'b, 'c> {
    race: &'a mut Race,
    reporter: &'a mut Reporter<'b, 'c>,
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

impl<'a, 'b, 'c> RaceFeed<'a, 'b, 'c> {
    pub(super) fn new(race: &'a mut Race, reporter: &'a mut Reporter<'b, 'c>) -> Self {
        Self {
            race,
            reporter,
            audit: Audit::default(),
            slice_means: Default::default(),
            overall_mean: Mean::default(),
        }
    }

    /// How far a block's rollouts are above those of like blocks before it.
    fn surprise(&mut self, id: BlockId, block: &Block, sums: &BlockSums) -> f64 {
        let (_, parts) = block.to_parts();
        let points = sums.points / f64::from(parts.rollouts);
        let overall = self.overall_mean.add(points);
        let alike = self.slice_means[id.column().index()][parts.slice as usize].add(points);
        points - alike.or(overall).unwrap_or(points)
    }
}

impl Feed<SearchJob> for RaceFeed<'_, '_, '_> {
    type Id = BlockId;

    const URGENCY: Urgency = Urgency::Steering;

    fn next_task(&mut self) -> Option<(BlockId, SearchTask)> {
        let (id, block) = self.race.next_block()?;
        Some((id, SearchTask::Block(id.column(), block)))
    }

    fn take(
        &mut self,
        id: BlockId,
        author: Author,
        task: SearchTask,
        output: SearchOutput,
        _: &RunView<'_, SearchJob>,
    ) -> bool {
        let (SearchTask::Block(_, block), &SearchOutput::Sums(sums)) = (&task, &output) else {
            unreachable!("an output fits its task")
        };
        let surprise = self.surprise(id, block, &sums);
        self.audit
            .note((author, task, output), (surprise, surprise));
        self.reporter.count(1);
        let runners = self.race.runners().len();
        if self.race.record(id, sums) && !self.race.is_over() {
            self.reporter.pass_decided(self.race);
        }
        self.race.runners().len() < runners
    }

    fn needs(&self, id: BlockId) -> bool {
        self.race.needs(id)
    }

    fn is_over(&self) -> bool {
        self.race.is_over()
    }

    fn tick(&mut self, view: &RunView<'_, SearchJob>) {
        if !self.reporter.is_due() {
            return;
        }
        let advice = self.race.advice();
        let mut done = [None; SIZE];
        for column in self.race.runners() {
            done[column.index()] = Some(self.race.done());
        }
        let standing = Standing {
            forecast: Forecast::from(&advice),
            done,
            rollouts: advice.rollouts,
            tasks_done: 0,
            tasks: 0,
        };
        self.reporter.running(standing, view);
    }
}
