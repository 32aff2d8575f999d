//! Plans a search as rounds of growing effort, so that there is always an answer to give.

use super::selective::{depth_for, interest};
use super::survival::levels_left;
use super::{Advice, BadSettings, Budget, ColumnAdvice, Goal, MAX_DEPTH, Node, Objective};
use super::{Settings, Value};
use crate::{Column, Position, SIZE};

/// The budget of `game` when no limit is given.
const DEFAULT_EFFORT: Budget = Budget::doublings_of(13);

/// Nodes to evaluate together.
#[derive(Clone, Debug)]
pub struct Round {
    /// The most drops that any of them looks ahead.
    pub depth: u32,
    /// One for each column that is searched this round.
    pub nodes: Vec<Node>,
    columns: Vec<Column>,
}

/// Hands out rounds and takes their values. It keeps no clock: whoever runs it stops asking.
#[derive(Clone)]
pub struct Deepening {
    position: Position,
    goal: Goal,
    /// The depth and budget of each round to come, last first.
    steps: Vec<(u32, Budget)>,
    searched: [Option<(Node, Value)>; SIZE],
    /// What playouts found. The lines searched may show more.
    pub(super) risks: [f64; SIZE],
}

impl Deepening {
    /// Plans the search of `position`.
    pub fn new(position: &Position, settings: &Settings) -> Result<Self, BadSettings> {
        settings.check(position.rules().mode())?;
        let goal = Goal::new(settings.objective, position.rules(), settings.network.clone());
        let mut steps =
            if settings.objective.is_selective(settings.budget.unwrap_or(DEFAULT_EFFORT)) {
                selective_steps(settings)
            } else {
                full_width_steps(position, settings)
            };
        steps.reverse();
        Ok(Self { position: *position, goal, steps, searched: [None; SIZE], risks: [0.0; SIZE] })
    }

    /// What the rounds' nodes are evaluated for.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The next round, until the plan is done.
    pub fn next_round(&mut self) -> Option<Round> {
        loop {
            let (depth, budget) = self.steps.pop()?;
            let open = self.position.board().open_columns();
            let due = open.filter_map(|column| Some((column, self.node(column, depth, budget)?)));
            let (columns, nodes): (Vec<Column>, Vec<Node>) = due.unzip();
            if let Some(depth) = nodes.iter().map(|node| node.depth.into()).max() {
                return Some(Round { depth, nodes, columns });
            }
        }
    }

    /// The node for `column` at this step, unless it has had all that it deserves.
    fn node(&self, column: Column, depth: u32, budget: Budget) -> Option<Node> {
        let is_selective = self.goal.objective.is_selective(budget);
        let Some((last, value)) = self.searched[column.index()].filter(|_| is_selective) else {
            return Some(Node::root(&self.position, column, depth, budget));
        };
        let share = budget.weight() * interest(value.points(), self.best()?.1, tolerance(budget));
        let budget = budget.share(share * std::f64::consts::SQRT_2);
        (budget > last.budget)
            .then(|| Node::root(&self.position, column, depth.min(1 + depth_for(budget)), budget))
    }

    /// Takes the values of a round's nodes, in their order.
    pub fn record(&mut self, round: &Round, values: &[Value]) {
        for ((column, &node), &value) in round.columns.iter().zip(&round.nodes).zip(values) {
            self.searched[column.index()] = Some((node, value));
        }
    }

    fn values(&self) -> impl DoubleEndedIterator<Item = (Column, f64)> {
        let value = |column: Column| Some((column, self.searched[column.index()]?.1.points()));
        Column::CENTRE_FIRST.into_iter().filter_map(value)
    }

    fn best(&self) -> Option<(Column, f64)> {
        self.values().rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// The value of the best column that is another move than `best`.
    fn rival(&self, best: Column) -> Option<f64> {
        let node = |column: Column| self.searched[column.index()].map(|(node, _)| node);
        // On a symmetric board the mirrored column is the same move, and no rival.
        let rivals = self.values().filter(|&(column, _)| node(column) != node(best));
        rivals.map(|(_, value)| value).max_by(f64::total_cmp)
    }

    /// How open the choice still is, from 0 for a clear one to 1 for a tie.
    pub(super) fn contest(&self) -> f64 {
        let Some((best, most)) = self.best() else { return 1.0 };
        let budget = self.searched[best.index()].map_or(Budget::LEAST, |(node, _)| node.budget);
        self.rival(best).map_or(0.0, |rival| interest(rival, most, tolerance(budget)))
    }

    /// The advice as of the last round recorded.
    pub fn advice(&self) -> Option<Advice> {
        let objective = self.goal.objective;
        let gain = if objective == Objective::Game { self.goal.network.gain() } else { 1.0 };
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
            columns,
            objective,
            depth: columns.iter().filter_map(|column| column.depth).max()?,
            exact: self.searched.iter().flatten().all(|(_, value)| value.is_exact()),
        })
    }
}

/// How far behind the best, as a part of it, a column has a quarter of its interest.
/// It narrows as the values' errors do.
fn tolerance(budget: Budget) -> f64 {
    0.14 / f64::from(4 + budget.doublings())
}

/// One drop, and then a budget that doubles.
fn selective_steps(settings: &Settings) -> Vec<(u32, Budget)> {
    let depth = settings.depth.unwrap_or(MAX_DEPTH);
    let last = settings.budget.unwrap_or(match (settings.depth, settings.time) {
        // The most that reaches no further than the depth asked for, and a little to spare.
        (Some(depth), _) => Budget::doublings_of((3 * depth as u8).saturating_sub(2)),
        (None, Some(_)) => Budget::MOST,
        (None, None) => DEFAULT_EFFORT,
    });
    let deeper =
        (1..=last.doublings()).map(|doublings| (depth, Budget::doublings_of(doublings as u8)));
    std::iter::once((1, Budget::LEAST)).chain(deeper.filter(|_| depth > 1)).collect()
}

/// One depth after another.
fn full_width_steps(position: &Position, settings: &Settings) -> Vec<(u32, Budget)> {
    let is_timed = settings.time.is_some();
    let last = settings.depth.unwrap_or(match settings.objective {
        _ if is_timed => MAX_DEPTH,
        Objective::Game => 1,
        _ => position.clock().drops_left().min(5),
    });
    let budget = |depth| {
        settings.budget.unwrap_or_else(|| default_budget(position, settings.objective, depth))
    };
    // With no deadline, earlier rounds only give Ctrl-C something to print, so they are kept cheap.
    let depths = (1..=last).filter(|&depth| is_timed || depth <= 3 || depth + 1 != last);
    let cheap = |depth| {
        if depth == last { budget(last) } else { budget(last).min(Budget::doublings_of(14)) }
    };
    depths.map(|depth| (depth, if is_timed { budget(depth) } else { cheap(depth) })).collect()
}

fn default_budget(position: &Position, objective: Objective, depth: u32) -> Budget {
    /// A board with no more discs than this branches little, and can afford more.
    const FEW_DISCS: usize = 12;

    let discs: usize =
        Column::ALL.iter().map(|&column| position.board().grid().height(column)).sum();
    let by_depth: &[u8] = match objective {
        Objective::Average => &[20],
        _ if discs <= FEW_DISCS => &[16, 14, 12, 9, 5, 2, 0],
        _ => &[16, 12, 10, 7, 3, 1, 0],
    };
    Budget::doublings_of(by_depth[(depth as usize).min(by_depth.len()) - 1])
}
