//! Plans a search as rounds of growing effort, so that there is always an answer to give.

use super::confidence::Estimate;
use super::schedule::{self, Step};
use super::selective::{depth_for, interest, typical_error};
use super::survival::levels_left;
use super::{Advice, BadSettings, Budget, ColumnAdvice, Goal, Node, Objective, Settings, Value};
use crate::{Column, Position, SIZE};

/// With no limit given, a round's columns together get at most this many times its budget, which
/// bounds the wait when many are close.
const MOST_SHARES: f64 = 3.0;

/// Nodes to evaluate together.
#[derive(Clone, Debug)]
pub struct Round {
    /// The most drops that any of them looks ahead.
    pub depth: u32,
    /// One for each column that is searched this round.
    pub nodes: Vec<Node>,
    /// Whether it is too small to be worth sharing with workers.
    pub is_slight: bool,
    /// Whether the search is planned to end with it, or will if that settles the choice.
    pub may_be_last: bool,
    columns: Vec<Column>,
    step: Step,
}

/// Hands out rounds and takes their values. It keeps no clock: whoever runs it stops asking.
#[derive(Clone)]
pub struct Deepening {
    position: Position,
    goal: Goal,
    /// The rounds to come, last first.
    steps: Vec<Step>,
    /// The budget of the latest round.
    budget: Budget,
    searched: [Option<(Node, Value)>; SIZE],
    /// What playouts found. The lines searched may show more.
    pub(super) risks: [f64; SIZE],
}

impl Deepening {
    /// Plans the search of `position`.
    pub fn new(position: &Position, settings: &Settings) -> Result<Self, BadSettings> {
        settings.check(position.rules().mode())?;
        let goal = Goal::new(settings.objective, position.rules(), settings.network.clone());
        let mut steps = schedule::steps(position, settings);
        steps.reverse();
        let (searched, risks) = ([None; SIZE], [0.0; SIZE]);
        Ok(Self { position: *position, goal, steps, budget: Budget::LEAST, searched, risks })
    }

    /// What the rounds' nodes are evaluated for.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The next round, until the plan is done.
    pub fn next_round(&mut self) -> Option<Round> {
        loop {
            let step = self.steps.pop()?;
            let (columns, nodes): (Vec<Column>, Vec<Node>) = self.nodes(step).into_iter().unzip();
            if let Some(depth) = nodes.iter().map(|node| node.depth.into()).max() {
                let is_slight = step.is_slight(self.goal.objective);
                let may_be_last = step.may_be_last || self.steps.is_empty();
                return Some(Round { depth, nodes, is_slight, may_be_last, columns, step });
            }
        }
    }

    /// A node for each column that has not had all that it deserves at this step.
    fn nodes(&self, step: Step) -> Vec<(Column, Node)> {
        let Step { depth, budget, .. } = step;
        let root =
            |column, depth, budget| (column, Node::root(&self.position, column, depth, budget));
        let Some((_, best)) = self.best().filter(|_| self.goal.objective.is_selective(budget))
        else {
            let open = self.position.board().open_columns();
            return open.map(|column| root(column, depth, budget)).collect();
        };
        // The values at hand are those of the round before, however long the stride.
        let tolerance = self.tolerance(self.budget.doubled());
        let shares =
            || self.values().map(|(column, value)| (column, interest(value, best, tolerance)));
        let total: f64 = shares().map(|(_, share)| share).sum();
        let scale = if step.may_settle { (MOST_SHARES / total).min(1.0) } else { 1.0 };
        let mut nodes = Vec::from_iter(shares().filter_map(|(column, share)| {
            let budget = budget.share(budget.weight() * share * scale * std::f64::consts::SQRT_2);
            let (last, _) = self.searched[column.index()]?;
            (budget > last.budget).then(|| root(column, depth.min(1 + depth_for(budget)), budget))
        }));
        nodes.sort_by_key(|&(column, _)| column);
        nodes
    }

    /// Takes the values of a round's nodes, in their order.
    pub fn record(&mut self, round: &Round, values: &[Value]) {
        for ((column, &node), &value) in round.columns.iter().zip(&round.nodes).zip(values) {
            self.searched[column.index()] = Some((node, value));
        }
        self.budget = round.step.budget;
        if round.step.may_settle && self.is_settled() {
            self.steps.clear();
        }
    }

    fn values(&self) -> impl DoubleEndedIterator<Item = (Column, f64)> {
        let value = |column: Column| Some((column, self.searched[column.index()]?.1.points()));
        Column::CENTRE_FIRST.into_iter().filter_map(value)
    }

    fn best(&self) -> Option<(Column, f64)> {
        self.values().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The columns that are another move than `best`, and their values.
    fn rivals(&self, best: Column) -> impl Iterator<Item = (Column, f64)> {
        let node = |column: Column| self.searched[column.index()].map(|(node, _)| node);
        // On a symmetric board the mirrored column is the same move, and no rival.
        self.values().filter(move |&(column, _)| node(column) != node(best))
    }

    /// The value of the best of those.
    fn rival(&self, best: Column) -> Option<f64> {
        self.rivals(best).map(|(_, value)| value).max_by(f64::total_cmp)
    }

    /// What advice multiplies values by.
    fn gain(&self) -> f64 {
        if self.goal.objective == Objective::Game { self.goal.network.gain() } else { 1.0 }
    }

    fn is_settled(&self) -> bool {
        let estimate = |column: Column| {
            let (node, value) = self.searched[column.index()].expect("it has a value");
            Estimate::new(self.goal.objective, &node, value, self.gain())
        };
        self.best().is_some_and(|(best, _)| {
            self.rivals(best).all(|(rival, _)| estimate(best).holds_against(estimate(rival)))
        })
    }

    /// How open the choice still is, from 0 for a clear one to 1 for a tie.
    pub(super) fn contest(&self) -> f64 {
        let Some((best, most)) = self.best() else { return 1.0 };
        let budget = self.searched[best.index()].map_or(Budget::LEAST, |(node, _)| node.budget);
        self.rival(best).map_or(0.0, |rival| interest(rival, most, self.tolerance(budget)))
    }

    /// The advice as of the last round recorded.
    pub fn advice(&self) -> Option<Advice> {
        let (objective, gain) = (self.goal.objective, self.gain());
        let columns = Column::ALL.map(|column| {
            let searched = self.searched[column.index()];
            let value = searched.map(|(_, value)| value.points() * gain);
            let game_over =
                searched.map(|(_, value)| value.game_over().max(self.risks[column.index()]));
            ColumnAdvice {
                column,
                value,
                game_over,
                levels_left: value.filter(|_| objective == Objective::Game).map(|points| {
                    // The network gives even a lost board a few thousand points.
                    let points = if game_over == Some(1.0) { 0.0 } else { points };
                    levels_left(points, self.position.rules().mode(), self.position.clock())
                }),
                depth: searched.map(|(node, _)| node.depth.into()),
            }
        });
        let (best_column, most) = self.best()?;
        Some(Advice {
            best_column,
            margin: self.rival(best_column).map(|rival| (most - rival) * gain),
            settled: self.is_settled(),
            columns,
            objective,
            depth: columns.iter().filter_map(|column| column.depth).max()?,
            exact: self.searched.iter().flatten().all(|(_, value)| value.is_exact()),
        })
    }

    /// How many points behind the best a column has a quarter of its interest. It narrows as the
    /// values' errors do, and starts wide because the rare large ones cost the most.
    fn tolerance(&self, budget: Budget) -> f64 {
        16.0 * typical_error(self.goal.rules.mode()) / f64::from(4 + budget.doublings())
    }
}
