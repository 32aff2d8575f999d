//! Feeds a race's blocks to the dispatcher, and their sums back to the race.

use std::collections::BTreeSet;

use drop7_core::search::engine::{BlockId, Race};

use super::reporter::Reporter;
use crate::dispatch::Limits;
use crate::dispatch::{Author, Feed, RunView, Urgency};
use drop7_work::{SearchJob, SearchOutput, SearchTask};

pub(super) struct RaceFeed<'a, 'b, 'c> {
    pub(super) race: &'a mut Race,
    pub(super) reporter: &'a mut Reporter<'b, 'c>,
    /// Gains each machine whose sums the race has taken.
    pub(super) authors: &'a mut BTreeSet<Author>,
    pub(super) limits: Limits<'a>,
}

impl Feed<SearchJob> for RaceFeed<'_, '_, '_> {
    type Id = BlockId;

    const URGENCY: Urgency = Urgency::Steering;

    fn next_task(&mut self) -> Option<(BlockId, SearchTask)> {
        self.race
            .next_block()
            .map(|(id, block)| (id, SearchTask::Block(block)))
    }

    fn take(&mut self, id: BlockId, author: Author, _: SearchTask, output: SearchOutput) -> bool {
        let SearchOutput::Sums(sums) = output else {
            unreachable!("an output fits its task")
        };
        self.authors.insert(author);
        self.reporter.count(1);
        let runners = self.race.runners().len();
        if !self.race.record(id, sums) {
            return false;
        }
        if self.race.is_over() {
            return false;
        }
        self.reporter.pass_decided(self.race);
        if self.race.runners().len() == runners {
            return false;
        }
        self.reporter.race_event("race narrowed", self.race);
        true
    }

    fn needs(&self, id: BlockId) -> bool {
        self.race.needs(id)
    }

    fn is_over(&self) -> bool {
        self.race.is_over()
    }

    fn tick(&mut self, _: &RunView<'_, SearchJob>) {
        self.reporter
            .race_running(self.race, self.limits.time_left());
    }
}
