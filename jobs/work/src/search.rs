//! The search as a kind of work: a task is a few nodes, or a block of rollouts.

use std::time::Duration;

use drop7_core::search::Objective;
use drop7_core::search::engine::{Block, BlockParts, BlockSums, Goal, Node, NodeParts, Searcher};
use drop7_core::search::engine::{Split, Stopped, Value};
use drop7_core::{BadDisc, Clock, Column, Disc, Kernel};
use drop7_proto::v1::{self, job, result, task};

use crate::wire::{self, BadMessage, bad};
use crate::{Context, Job};

/// Evaluates nodes and plays rollouts, for one goal.
#[derive(Clone, Debug)]
pub struct SearchJob(pub Goal);

/// One task of a search.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchTask {
    /// Part of a round.
    Nodes(Vec<Node>),
    /// Part of a race.
    Block(Block),
}

/// What a [`SearchTask`] gives.
#[derive(Clone, Debug, PartialEq)]
pub enum SearchOutput {
    /// One for each node.
    Values(Vec<Value>),
    /// Those of the block.
    Sums(BlockSums),
}

impl Job for SearchJob {
    const KIND: &str = "search";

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
        Context {
            table, check_stop, ..
        }: Context<'_, '_>,
    ) -> Result<SearchOutput, Stopped> {
        match task {
            SearchTask::Nodes(nodes) => {
                let evaluate = |node| searcher.evaluate(&self.0, node, table, check_stop);
                nodes
                    .iter()
                    .map(evaluate)
                    .collect::<Result<_, _>>()
                    .map(SearchOutput::Values)
            }
            SearchTask::Block(block) => searcher
                .roll_out(&self.0, block, table, check_stop)
                .map(SearchOutput::Sums),
        }
    }

    fn duration(&self, task: &SearchTask) -> Option<Duration> {
        Some(match task {
            SearchTask::Nodes(nodes) => nodes.iter().map(|node| node.duration(&self.0)).sum(),
            SearchTask::Block(block) => block.duration(),
        })
    }

    fn fits(&self, task: &SearchTask, output: &SearchOutput) -> bool {
        match (task, output) {
            (SearchTask::Nodes(nodes), SearchOutput::Values(values)) => nodes.len() == values.len(),
            (SearchTask::Block(block), SearchOutput::Sums(sums)) => block.can_give(sums),
            _ => false,
        }
    }

    fn agree(first: &SearchOutput, second: &SearchOutput) -> bool {
        first == second
    }

    fn encode(&self) -> v1::Job {
        let kind = job::Kind::Search(wire::encode_objective(self.0.objective()));
        wire::encode_job(self.0.rules(), Some(self.0.network()), kind)
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Search(objective)) = message.kind else {
            return Ok(None);
        };
        let objective =
            wire::decode_objective(objective)?.ok_or_else(|| bad("the job has no objective"))?;
        let rules = wire::decode_rules(message.rules)?;
        Ok(Some(Self(Goal::new(
            objective,
            rules,
            wire::decode_network(message)?,
        ))))
    }

    fn encode_task(task: &SearchTask) -> task::Kind {
        match task {
            SearchTask::Nodes(nodes) => task::Kind::Nodes(v1::Nodes {
                nodes: nodes.iter().map(encode_node).collect(),
            }),
            SearchTask::Block(block) => task::Kind::Block(encode_block(block)),
        }
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<SearchTask>, BadMessage> {
        const MOST: usize = Split::MOST_NODES_A_TASK;
        let nodes = match message {
            task::Kind::Nodes(v1::Nodes { nodes }) if (1..=MOST).contains(&nodes.len()) => nodes,
            task::Kind::Nodes(_) => return Err(bad(format!("`nodes` holds from 1 to {MOST}"))),
            task::Kind::Block(block) if self.0.objective() == Objective::Game => {
                return Ok(Some(SearchTask::Block(decode_block(block, &self.0)?)));
            }
            _ => return Ok(None),
        };
        let nodes = nodes.iter().map(|node| decode_node(node, &self.0));
        Ok(Some(SearchTask::Nodes(nodes.collect::<Result<_, _>>()?)))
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
        let values = match message {
            result::Kind::Values(v1::Values { values }) => values,
            result::Kind::Sums(v1::BlockSums { points, losses }) => {
                let sums = SearchOutput::Sums(BlockSums { points, losses });
                return (points.is_finite() && losses.is_finite()).then_some(sums);
            }
            _ => return None,
        };
        let values = values
            .iter()
            .map(|value| Value::new(value.points, value.game_over, value.exact));
        values.collect::<Option<_>>().map(SearchOutput::Values)
    }
}

fn encode_block(block: &Block) -> v1::Block {
    let (
        node,
        BlockParts {
            seed,
            slice,
            rollouts,
            plays_to_rise,
        },
    ) = block.to_parts();
    v1::Block {
        node: Some(encode_node(&node)),
        seed,
        slice,
        rollouts,
        plays_to_rise,
    }
}

fn decode_block(block: &v1::Block, goal: &Goal) -> Result<Block, BadMessage> {
    let v1::Block {
        ref node,
        seed,
        slice,
        rollouts,
        plays_to_rise,
    } = *block;
    let node = decode_node(
        node.as_ref().ok_or_else(|| bad("the block has no node"))?,
        goal,
    )?;
    Block::new(
        node,
        BlockParts {
            seed,
            slice,
            rollouts,
            plays_to_rise,
        },
    )
    .map_err(bad)
}

fn encode_node(node: &Node) -> v1::Node {
    let NodeParts {
        planes,
        clock,
        depth,
        budget,
        first_drop,
    } = node.to_parts();
    v1::Node {
        planes: planes.into(),
        level: clock.level(),
        drops_left: clock.drops_left(),
        depth,
        budget: budget.doublings(),
        opening: first_drop.map(|(disc, column)| v1::Opening {
            disc: disc.digit(),
            column: column.into(),
        }),
    }
}

fn decode_node(node: &v1::Node, goal: &Goal) -> Result<Node, BadMessage> {
    let first_drop = node.opening.map(|drop| {
        let disc = Disc::from_digit(drop.disc).ok_or_else(|| bad(BadDisc))?;
        Ok::<_, BadMessage>((disc, Column::try_from(drop.column).map_err(bad)?))
    });
    let parts = NodeParts {
        planes: node.planes[..]
            .try_into()
            .map_err(|_| bad("a node has nine planes"))?,
        clock: Clock::new(goal.rules().mode(), node.level, Some(node.drops_left)).map_err(bad)?,
        depth: node.depth,
        budget: wire::decode_budget(node.budget)?,
        first_drop: first_drop.transpose()?,
    };
    Node::from_parts(parts, goal).map_err(bad)
}
