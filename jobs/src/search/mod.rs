//! The search as a kind of work: a task is a few nodes, or a block of rollouts.

mod messages;
mod sample;

use std::time::Duration;

use drop7_core::search::Objective;
use drop7_core::search::parts::{BlockSums, Goal, Searcher, Split, Stopped, Value};
pub use drop7_core::search::parts::{SearchOutput, SearchTask};
use drop7_core::{Column, Kernel, Mode};
use drop7_proto::v1::{self, job, result, task};
use messages::{decode_block, decode_node, encode_block, encode_node};

use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// Evaluates nodes and plays rollouts, for one goal.
#[derive(Clone, Debug)]
pub struct SearchJob {
    /// What the values mean.
    pub goal: Goal,
    /// The board that was asked about, for a worker's log.
    pub board: String,
}

impl From<Goal> for SearchJob {
    fn from(goal: Goal) -> Self {
        let board = String::new();
        Self { goal, board }
    }
}

impl Job for SearchJob {
    const KIND: &str = "search";
    const DESCRIPTION: &str = "advice";

    type Task = SearchTask;
    type Output = SearchOutput;
    type Scratch = Searcher;

    fn scratch(kernel: Kernel) -> Searcher {
        Searcher::new(kernel)
    }

    fn run(
        &self,
        task: &SearchTask,
        searcher: &mut Searcher,
        context: Context<'_, '_>,
    ) -> Result<SearchOutput, Stopped> {
        searcher.run(&self.goal, task, context.table, context.check_stop)
    }

    fn duration(&self, task: &SearchTask) -> Option<Duration> {
        Some(match task {
            SearchTask::Nodes(_, nodes) => nodes.iter().map(|node| node.duration(&self.goal)).sum(),
            SearchTask::Block(_, block) => block.duration(),
        })
    }

    fn fits(&self, task: &SearchTask, output: &SearchOutput) -> bool {
        match (task, output) {
            (SearchTask::Nodes(_, nodes), SearchOutput::Values(values)) => {
                nodes.len() == values.len()
            }
            (SearchTask::Block(_, block), SearchOutput::Sums(sums)) => block.can_give(sums),
            _ => false,
        }
    }

    fn sample_in(mode: Mode, kernel: Kernel) -> Vec<u64> {
        [sample::searches(kernel, mode), sample::race(kernel, mode)].concat()
    }

    fn encode(&self) -> v1::Job {
        let kind = job::Kind::Search(wire::encode_objective(self.goal.objective()));
        v1::Job {
            board: self.board.clone(),
            ..wire::encode_job(self.goal.rules(), Some(self.goal.network()), kind)
        }
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Search(objective)) = message.kind else {
            return Ok(None);
        };
        let objective =
            wire::decode_objective(objective)?.ok_or_else(|| bad("the job has no objective"))?;
        let rules = wire::decode_rules(message.rules)?;
        let goal = Goal::new(objective, rules, wire::decode_network(message)?);
        let board = message.board.clone();
        Ok(Some(Self { goal, board }))
    }

    fn encode_task(task: &SearchTask) -> task::Kind {
        match task {
            SearchTask::Nodes(column, nodes) => task::Kind::Nodes(v1::Nodes {
                column: (*column).into(),
                nodes: nodes.iter().map(encode_node).collect(),
            }),
            SearchTask::Block(column, block) => task::Kind::Block(encode_block(*column, block)),
        }
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<SearchTask>, BadMessage> {
        const MOST: usize = Split::MOST_NODES_A_TASK;
        let task = match message {
            task::Kind::Nodes(v1::Nodes { nodes, column }) => {
                if !(1..=MOST).contains(&nodes.len()) {
                    return Err(bad(format!("`nodes` holds from 1 to {MOST}")));
                }
                let column = Column::try_from(*column).map_err(bad)?;
                let nodes = nodes.iter().map(|node| decode_node(node, &self.goal));
                SearchTask::Nodes(column, nodes.collect::<Result<_, _>>()?)
            }
            task::Kind::Block(block) if self.goal.objective() == Objective::Game => {
                let column = Column::try_from(block.column).map_err(bad)?;
                SearchTask::Block(column, decode_block(block, &self.goal)?)
            }
            _ => return Ok(None),
        };
        Ok(Some(task))
    }

    fn encode_output(output: SearchOutput) -> result::Kind {
        let encode = |value: &Value| v1::Value {
            points: value.points(),
            game_over: value.game_over(),
            exact: value.is_exact(),
        };
        match output {
            SearchOutput::Values(values) => result::Kind::Values(v1::Values {
                values: values.iter().map(encode).collect(),
            }),
            SearchOutput::Sums(BlockSums { points, losses }) => {
                result::Kind::Sums(v1::BlockSums { points, losses })
            }
        }
    }

    fn decode_output(&self, message: result::Kind) -> Option<SearchOutput> {
        match message {
            result::Kind::Values(v1::Values { values }) => {
                let values = values
                    .iter()
                    .map(|value| Value::new(value.points, value.game_over, value.exact));
                values.collect::<Option<_>>().map(SearchOutput::Values)
            }
            result::Kind::Sums(v1::BlockSums { points, losses })
                if points.is_finite() && losses.is_finite() =>
            {
                Some(SearchOutput::Sums(BlockSums { points, losses }))
            }
            _ => None,
        }
    }
}
