//! The pieces of a search, which any thread anywhere can compute.

use crate::Column;
use crate::search::{
    Block, BlockId, BlockSums, Goal, Node, Searcher, StopCheck, Stopped, Table, Value,
};

/// Says which of a stage's tasks an output is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskId {
    /// Its place among the round's tasks.
    Round(usize),
    /// Its block in the race.
    Race(BlockId),
}

/// One task of a search, with the first column that it is for.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchTask {
    /// Part of a round.
    Nodes(Column, Vec<Node>),
    /// Part of a race.
    Block(Column, Block),
}

impl SearchTask {
    /// The first column that it is for.
    pub fn column(&self) -> Column {
        let (Self::Nodes(column, _) | Self::Block(column, _)) = *self;
        column
    }
}

/// What a [`SearchTask`] gives.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchOutput {
    /// A value for each node.
    Values(Vec<Value>),
    /// The sums of the block.
    Sums(BlockSums),
}

impl Searcher {
    /// Computes one task.
    pub fn run(
        &mut self,
        goal: &Goal,
        task: &SearchTask,
        table: &Table,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<SearchOutput, Stopped> {
        Ok(match task {
            SearchTask::Nodes(_, nodes) => {
                let evaluate = |node| self.evaluate(goal, node, table, check_stop);
                SearchOutput::Values(nodes.iter().map(evaluate).collect::<Result<_, _>>()?)
            }
            SearchTask::Block(_, block) => {
                SearchOutput::Sums(self.roll_out(goal, block, table, check_stop)?)
            }
        })
    }
}
