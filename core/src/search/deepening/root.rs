//! What the search knows of each column, and which of them deserve more.

use crate::search::advice::same_move::are_twins;
use crate::search::tree::selective::{depth_for, interest, typical_error};
use crate::search::{Budget, Decision, Node, Value};
use crate::{Column, Mode, SIZE};

/// The tolerance of the first round, in a one-ply gap's errors, and the doublings of the budget that
/// halve it. Both were tuned in arenas at 10 ms a move.
const FIRST_TOLERANCE: f64 = 4.0;
const HALVING_DOUBLINGS: f64 = 4.0;

/// Each column's latest search. It serves the player's own move, and the first moves of a rollout.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Root {
    pub(crate) decision: Decision,
    /// The mode's [`typical_error`].
    pub(crate) typical_error: f64,
    /// The mode's [`error_persistence`].
    pub(crate) error_persistence: f64,
    /// The budget of the latest round.
    budget: Budget,
    searched: [Option<(Node, Value)>; SIZE],
}

/// How much of the network's error outlasts a search, as a multiple of what does in Hardcore. A search
/// sees less of a long level. It is fitted to the first half of `tests/data/normal-close-calls.tsv`.
fn error_persistence(mode: Mode) -> f64 {
    if mode == Mode::Hardcore { 1.0 } else { 1.4 }
}

impl Root {
    pub(crate) fn new(decision: Decision, mode: Mode) -> Self {
        Self {
            decision,
            typical_error: typical_error(mode),
            error_persistence: error_persistence(mode),
            budget: Budget::LEAST,
            searched: [None; SIZE],
        }
    }

    /// A round in which every open column is searched alike.
    pub(crate) fn even_round(&self, depth: u32, budget: Budget) -> Vec<(Column, Node)> {
        let open = self.decision.planes.open_columns();
        open.map(|column| (column, Node::root(&self.decision, column, depth, budget)))
            .collect()
    }

    /// A round in which the best column gets `budget`, and the others less the further behind
    /// they are. The first round looks one drop ahead.
    pub(crate) fn selective_round(&self, most_depth: u32, budget: Budget) -> Vec<(Column, Node)> {
        let Some((_, best)) = self.best() else {
            return self.even_round(1, Budget::LEAST);
        };
        // The values at hand are those of the round before, however long the stride.
        let tolerance = self.tolerance(self.budget.doubled());
        let deeper = |(column, last, value): (Column, Node, Value)| {
            // A share is rounded down to a power of two. The root of 2 makes that the nearest.
            let share = interest(value.points(), best, tolerance) * std::f64::consts::SQRT_2;
            let budget = budget.share(budget.weight() * share);
            let depth = most_depth.min(1 + depth_for(budget));
            (budget > last.budget)
                .then(|| (column, Node::root(&self.decision, column, depth, budget)))
        };
        self.columns().filter_map(deeper).collect()
    }

    /// Takes a value from a round of that `budget`.
    pub(crate) fn record(&mut self, budget: Budget, column: Column, node: Node, value: Value) {
        self.budget = budget;
        self.searched[column.index()] = Some((node, value));
    }

    /// The latest search of a column, unless it is full.
    pub(crate) fn searched(&self, column: Column) -> Option<(Node, Value)> {
        self.searched[column.index()]
    }

    /// Each searched column, in the order in which they win ties.
    pub(crate) fn columns(&self) -> impl DoubleEndedIterator<Item = (Column, Node, Value)> {
        Column::CENTRE_FIRST.into_iter().filter_map(|column| {
            self.searched(column)
                .map(|(node, value)| (column, node, value))
        })
    }

    /// The best column and its points, once there has been a round.
    pub(crate) fn best(&self) -> Option<(Column, f64)> {
        let points = self
            .columns()
            .map(|(column, _, value)| (column, value.points()));
        points.rev().max_by(|a, b| a.1.total_cmp(&b.1))
    }

    /// How far the best column is [ahead](lead).
    pub(crate) fn lead(&self) -> f64 {
        let points = self.columns().map(|(.., value)| value.points());
        self.best().map_or(0.0, |(_, best)| lead(points, best))
    }

    /// How open the choice still is, from 0 for a clear one to 1 for a tie.
    pub(crate) fn contest(&self) -> f64 {
        interest(0.0, self.lead(), self.tolerance(self.budget))
    }

    /// How many points behind the best a column has a quarter of its interest. It narrows as the
    /// values' errors do, and starts wide because the rare large ones cost the most.
    fn tolerance(&self, budget: Budget) -> f64 {
        FIRST_TOLERANCE * self.typical_error * HALVING_DOUBLINGS
            / (HALVING_DOUBLINGS + f64::from(budget.doublings()))
    }
}

/// How far `best` is ahead of the next of `values`. Its twins are no rivals.
pub(crate) fn lead(values: impl Iterator<Item = f64>, best: f64) -> f64 {
    values
        .filter(|&value| !are_twins(value, best))
        .map(|value| best - value)
        .fold(f64::INFINITY, f64::min)
}
