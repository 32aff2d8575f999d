//! Unfolds a node for `game`: the network values every drop, and only likely lines go deeper.

use super::lookahead::{Drops, Lookahead};
use super::sum_table::{Edge, SumTable};
use super::value::{Sum, slot};
use super::{Budget, Goal, Node, Value};
use crate::SIZE;
use crate::kernel::{Kernel, Reveals};

/// The most successors of the drop in hand, and of a later one.
const FIRST_SUCCESSORS: f64 = 256.0;
const LATER_SUCCESSORS: f64 = 16.0;
/// How far behind the best, as a part of it, a later column has a quarter of its interest.
const LATER_TOLERANCE: f64 = 0.008;

pub(super) struct Selective {
    pub(super) lookahead: Lookahead,
    reveals: Reveals,
}

/// How much of the best column's budget one with `value` deserves, from 0 to 1.
pub(super) fn interest(value: f64, best: f64, tolerance: f64) -> f64 {
    let gap = (best - value) / (tolerance * (best + 100_000.0));
    1.0 / ((1.0 + gap * gap) * (1.0 + gap * gap))
}

/// The drops that a line with no bursts goes on for. Each takes one disc's share of the budget.
pub(super) fn depth_for(budget: Budget) -> u32 {
    1 + budget.doublings() / 3
}

impl Selective {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { lookahead: Lookahead::new(kernel), reveals: Reveals::default() }
    }

    /// Appends the network's value of each of `nodes`, which have no drops left to search.
    pub(super) fn estimate(&mut self, goal: &Goal, nodes: &[Node], values: &mut Vec<Value>) {
        let estimates =
            self.lookahead.estimate_each(&goal.network, nodes.iter().map(Node::afterstate));
        values.extend(estimates.iter().map(|&points| Value::rounded(points, 0.0, false)));
    }

    /// A successor is searched if its share of the budget is 1 or more. Its search then replaces
    /// the network's estimate; the others keep theirs.
    pub(super) fn unfold(&mut self, goal: &Goal, node: &Node, sums: &mut SumTable) -> Vec<Edge> {
        let mode = goal.rules.mode();
        let in_hand = node.first_drop.map(|(disc, _)| [disc]);
        let discs = in_hand.as_ref().map_or(goal.rules.discs(), |disc| disc);
        let column = node.first_drop.map(|(_, column)| column);
        let budget = if column.is_some() { FIRST_SUCCESSORS } else { LATER_SUCCESSORS };
        let drops = Drops { planes: &node.planes, clock: node.clock, mode, discs, column, budget };
        self.lookahead.evaluate_drops(&goal.network, &drops);
        for (slot, &sum) in self.lookahead.sums.iter().enumerate() {
            sums.add(sums.place(0, slot), sum);
        }
        sums.mark(0, true);

        let mut edges = Vec::new();
        if node.depth > 1 {
            let budgets = self.budgets(goal, node);
            for index in 0..self.lookahead.successors.len() {
                self.deepen(goal, node, index, &budgets, sums, &mut edges);
            }
        }
        edges
    }

    /// The budget of each slot.
    fn budgets(&self, goal: &Goal, node: &Node) -> [f64; 64] {
        let mut budgets = [node.budget.weight(); 64];
        if node.first_drop.is_none() {
            for &disc in goal.rules.discs() {
                let (_, best) = self.lookahead.best(&node.planes, disc);
                for slot in (0..SIZE).map(|column| slot(disc, column)) {
                    let value = self.lookahead.sums[slot].points();
                    budgets[slot] *=
                        goal.rules.chance_of(disc) * interest(value, best, LATER_TOLERANCE);
                }
            }
        }
        budgets
    }

    fn deepen(
        &mut self,
        goal: &Goal,
        node: &Node,
        index: usize,
        budgets: &[f64; 64],
        sums: &mut SumTable,
        edges: &mut Vec<Edge>,
    ) {
        /// Bounds the edges of one successor, whatever the budget.
        const MOST_BOARDS: f64 = 256.0;

        let successor = &self.lookahead.successors[index];
        let (chance, estimate) = (successor.chance, successor.estimate);
        let (share, sum) = (budgets[successor.slot] * chance, sums.place(0, successor.slot));
        if share < 1.0 {
            return;
        }
        let mode = goal.rules.mode();
        let clock = node.clock.tick(mode).earliest_alike(mode);
        let first = edges.len();
        let boards = share.min(MOST_BOARDS);
        self.reveals.start(successor.planes, boards, successor.planes.hash());
        for (planes, weight) in &mut self.reveals {
            let budget = node.budget.share(share * weight / boards);
            let depth = depth_for(budget).min(u32::from(node.depth) - 1) as u8;
            let budget = if depth == 1 { Budget::LEAST } else { budget };
            let child = Node::new(planes, clock, depth, budget);
            edges.push(Edge { child, sum, chance: chance * weight / boards });
        }
        // A sample of boards only corrects the estimate, by what searching them changed. That
        // cancels most of the luck in which boards were drawn.
        let edges = &edges[first..];
        let boards =
            edges.iter().filter(|_| self.reveals.is_sampled).map(|edge| edge.child.afterstate());
        let sampled = self.lookahead.estimate_each(&goal.network, boards);
        for (at, edge) in edges.iter().enumerate() {
            let replaced = sampled.get(at).copied().unwrap_or(estimate);
            sums.add(sum, Sum::of_points(-replaced, edge.chance));
        }
    }
}
