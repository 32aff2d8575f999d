//! The search as a kind of work: a task is a node, and gives its value.

use drop7_core::internal::{Goal, Node, NodeParts, Searcher, Stopped, Value};
use drop7_core::{BadDisc, Clock, Column, Disc, Kernel};
use drop7_proto::v1::{self, job, result, task};
use drop7_work::wire::{self, BadMessage, bad};
use drop7_work::{Context, Job};

/// Evaluates nodes for one goal.
#[derive(Clone, Debug)]
pub struct SearchJob(pub Goal);

impl Job for SearchJob {
    const KIND: &str = "search";

    type Task = Node;
    type Output = Value;
    type Scratch = Searcher;

    fn scratch(kernel: Kernel) -> Searcher {
        Searcher::new(kernel)
    }

    fn run(
        &self,
        node: &Node,
        searcher: &mut Searcher,
        context: Context<'_, '_>,
    ) -> Result<Value, Stopped> {
        searcher.evaluate(&self.0, node, context.table, context.check_stop)
    }

    fn agree(first: &Value, second: &Value) -> bool {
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

    fn encode_task(node: &Node) -> task::Kind {
        let NodeParts { planes, clock, depth, budget, first_drop } = node.to_parts();
        task::Kind::Node(v1::Node {
            planes: planes.into(),
            level: clock.level(),
            drops_left: clock.drops_left(),
            depth,
            budget: budget.doublings(),
            opening: first_drop
                .map(|(disc, column)| v1::Opening { disc: disc.digit(), column: column.into() }),
        })
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<Node>, BadMessage> {
        let task::Kind::Node(node) = message else { return Ok(None) };
        let first_drop = node.opening.map(|drop| {
            let disc = Disc::from_digit(drop.disc).ok_or_else(|| bad(BadDisc))?;
            Ok::<_, BadMessage>((disc, Column::try_from(drop.column).map_err(bad)?))
        });
        let mode = self.0.rules().mode();
        let parts = NodeParts {
            planes: node.planes[..].try_into().map_err(|_| bad("a node has nine planes"))?,
            clock: Clock::new(mode, node.level, Some(node.drops_left)).map_err(bad)?,
            depth: node.depth,
            budget: wire::decode_budget(node.budget)?,
            first_drop: first_drop.transpose()?,
        };
        Node::from_parts(parts, &self.0).map(Some).map_err(bad)
    }

    fn encode_output(value: Value) -> result::Kind {
        let (points, game_over, exact) = (value.points(), value.game_over(), value.is_exact());
        result::Kind::Value(v1::Value { points, game_over, exact })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Value> {
        let result::Kind::Value(value) = message else { return None };
        Value::new(value.points, value.game_over, value.exact)
    }
}
