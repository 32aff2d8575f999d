//! Feeds a race's blocks to the dispatcher, and their sums back to the race.

use std::collections::BTreeSet;

use drop7_core::search::engine::{BlockId, Race};

use super::reporter::Reporter;
use crate::dispatch::Limits;
use crate::dispatch::{Author, Feed, Flow};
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

    fn next_task(&mut self) -> Option<(BlockId, SearchTask)> {
        self.race
            .next_block()
            .map(|(id, block)| (id, SearchTask::Block(block)))
    }

    fn take(&mut self, id: BlockId, author: Author, output: SearchOutput) -> Flow {
        let SearchOutput::Sums(sums) = output else {
            unreachable!("an output fits its task")
        };
        self.authors.insert(author);
        self.reporter.count(1);
        let runners = self.race.runners().len();
        if !self.race.record(id, sums) {
            return Flow::Continue;
        }
        if self.race.is_over() {
            return Flow::End;
        }
        self.reporter.pass_decided(self.race);
        if self.race.runners().len() == runners {
            return Flow::Continue;
        }
        self.reporter.race_event("race narrowed", self.race);
        Flow::Narrow
    }

    fn needs(&self, id: BlockId) -> bool {
        self.race.needs(id)
    }

    fn tick(&mut self) {
        self.reporter
            .race_running(self.race, self.limits.time_left());
    }
}
