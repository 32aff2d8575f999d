//! The search as a kind of work: a task is a few nodes, and gives their values.

use std::time::Duration;

use drop7_core::internal::{Goal, Node, NodeParts, Searcher, Split, Stopped, Value};
use drop7_core::{BadDisc, Clock, Column, Disc, Kernel};
use drop7_proto::v1::{self, job, result, task};
use drop7_work::wire::{self, BadMessage, bad};
use drop7_work::{Context, Job};

/// Evaluates nodes for one goal.
#[derive(Clone, Debug)]
pub struct SearchJob(pub Goal);

impl Job for SearchJob {
    const KIND: &str = "search";

    type Task = Vec<Node>;
    type Output = Vec<Value>;
    type Scratch = Searcher;

    fn scratch(kernel: Kernel) -> Searcher {
        Searcher::new(kernel)
    }

    fn run(
        &self,
        nodes: &Vec<Node>,
        searcher: &mut Searcher,
        context: Context<'_, '_>,
    ) -> Result<Vec<Value>, Stopped> {
        let evaluate = |node| searcher.evaluate(&self.0, node, context.table, context.check_stop);
        nodes.iter().map(evaluate).collect()
    }

    fn duration(&self, nodes: &Vec<Node>) -> Option<Duration> {
        Some(nodes.iter().map(|node| node.duration(&self.0)).sum())
    }

    fn fits(&self, nodes: &Vec<Node>, values: &Vec<Value>) -> bool {
        nodes.len() == values.len()
    }

    fn agree(first: &Vec<Value>, second: &Vec<Value>) -> bool {
        first == second
    }

    fn encode(&self) -> v1::Job {
        let kind = job::Kind::Search(wire::encode_objective(self.0.objective()));
        wire::encode_job(self.0.rules(), Some(self.0.network()), kind)
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::Search(objective)) = message.kind else { return Ok(None) };
        let objective =
            wire::decode_objective(objective)?.ok_or_else(|| bad("the job has no objective"))?;
        let rules = wire::decode_rules(message.rules)?;
        Ok(Some(Self(Goal::new(objective, rules, wire::decode_network(message)?))))
    }

    fn encode_task(nodes: &Vec<Node>) -> task::Kind {
        match &nodes[..] {
            [node] => task::Kind::Node(encode_node(node)),
            _ => task::Kind::Nodes(v1::Nodes { nodes: nodes.iter().map(encode_node).collect() }),
        }
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Vec<Node>>, BadMessage> {
        const MOST: usize = Split::MOST_NODES_A_TASK;
        let nodes = match message {
            task::Kind::Node(node) => std::slice::from_ref(node),
            task::Kind::Nodes(v1::Nodes { nodes }) if (2..=MOST).contains(&nodes.len()) => nodes,
            task::Kind::Nodes(_) => return Err(bad(format!("`nodes` holds from 2 to {MOST}"))),
            _ => return Ok(None),
        };
        nodes.iter().map(|node| decode_node(node, &self.0)).collect::<Result<_, _>>().map(Some)
    }

    fn encode_output(values: Vec<Value>) -> result::Kind {
        let encode = |value: &Value| v1::Value {
            points: value.points(),
            game_over: value.game_over(),
            exact: value.is_exact(),
        };
        match &values[..] {
            [value] => result::Kind::Value(encode(value)),
            _ => result::Kind::Values(v1::Values { values: values.iter().map(encode).collect() }),
        }
    }

    fn decode_output(&self, message: result::Kind) -> Option<Vec<Value>> {
        let values = match message {
            result::Kind::Value(value) => vec![value],
            result::Kind::Values(v1::Values { values }) => values,
            _ => return None,
        };
        values.iter().map(|value| Value::new(value.points, value.game_over, value.exact)).collect()
    }
}

fn encode_node(node: &Node) -> v1::Node {
    let NodeParts { planes, clock, depth, budget, first_drop } = node.to_parts();
    v1::Node {
        planes: planes.into(),
        level: clock.level(),
        drops_left: clock.drops_left(),
        depth,
        budget: budget.doublings(),
        opening: first_drop
            .map(|(disc, column)| v1::Opening { disc: disc.digit(), column: column.into() }),
    }
}

fn decode_node(node: &v1::Node, goal: &Goal) -> Result<Node, BadMessage> {
    let first_drop = node.opening.map(|drop| {
        let disc = Disc::from_digit(drop.disc).ok_or_else(|| bad(BadDisc))?;
        Ok::<_, BadMessage>((disc, Column::try_from(drop.column).map_err(bad)?))
    });
    let parts = NodeParts {
        planes: node.planes[..].try_into().map_err(|_| bad("a node has nine planes"))?,
        clock: Clock::new(goal.rules().mode(), node.level, Some(node.drops_left)).map_err(bad)?,
        depth: node.depth,
        budget: wire::decode_budget(node.budget)?,
        first_drop: first_drop.transpose()?,
    };
    Node::from_parts(parts, goal).map_err(bad)
}
