//! Where the values of a batch of nodes are added up.

use super::tally::{Sum, slot};
use super::{Goal, Node, Objective, Value};
use crate::Column;

/// A child, and what its value counts for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) child: Node,
    /// The place of the sum that it adds to.
    pub(super) sum: usize,
    pub(super) chance: f64,
}

/// A node with a choice to make has a sum for each disc and column. Any other has just one.
#[derive(Clone, Debug, Default)]
pub(super) struct Sheet {
    /// Each node has 2 to the power of this many sums.
    shift: u32,
    pub(super) sums: Vec<Sum>,
    sampled: Vec<bool>,
}

impl Sheet {
    pub(super) fn reset(&mut self, goal: &Goal, nodes: &[Node]) {
        let chooses = goal.objective != Objective::Average && nodes[0].opening.is_none();
        self.shift = if chooses { 6 } else { 0 };
        self.sums.clear();
        self.sums.resize(nodes.len() << self.shift, Sum::ZERO);
        self.sampled.clear();
        self.sampled.resize(nodes.len(), false);
    }

    /// The place of the sum for one of a node's slots.
    #[inline(always)]
    pub(super) fn place(&self, node: usize, slot: usize) -> usize {
        node << self.shift | slot & ((1 << self.shift) - 1)
    }

    #[inline(always)]
    pub(super) fn mark(&mut self, node: usize, is_sampled: bool) {
        self.sampled[node] |= is_sampled;
    }

    #[inline(always)]
    pub(super) fn add(&mut self, edge: &Edge, value: Value) {
        self.sums[edge.sum] += Sum::of_value(value, edge.chance);
        self.mark(edge.sum >> self.shift, !value.is_exact());
    }

    /// The value of the node at `index`, once all its edges are added.
    #[inline]
    pub(super) fn value(&self, goal: &Goal, index: usize, node: &Node) -> Value {
        let sums = &self.sums[index << self.shift..];
        let Some(sums) = sums.first_chunk::<64>().filter(|_| self.shift > 0) else {
            return Value::rounded(sums[0].points(), sums[0].game_over(), self.sampled[index]);
        };
        let mut best = [Sum::WORST; 8];
        for column in Column::ALL.into_iter().filter(|&column| node.planes.is_open(column)) {
            for (best, disc) in best.iter_mut().zip(crate::Disc::DROPPABLE) {
                *best = sums[slot(disc, column.index())].max(*best);
            }
        }
        let (mut points, mut game_over) = (0.0, 0.0);
        for (best, disc) in best.into_iter().zip(crate::Disc::DROPPABLE) {
            points += goal.rules.chance_of(disc) * best.points();
            game_over += goal.rules.chance_of(disc) * best.game_over();
        }
        Value::rounded(points, game_over, self.sampled[index])
    }
}
