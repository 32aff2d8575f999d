//! Unfolds a node for `game`: the network values every drop, and only likely lines go deeper.

use super::outlook::{Drops, Outlook};
use super::sheet::{Edge, Sheet};
use super::tally::{Sum, slot};
use super::{Budget, Goal, Node, Value};
use crate::SIZE;
use crate::kernel::{Kernel, Reveals};

/// The most prospects of the drop in hand, and of a later one.
const FIRST_PROSPECTS: f64 = 256.0;
const LATER_PROSPECTS: f64 = 16.0;
/// How far behind the best, as a part of it, a later column has a quarter of its interest.
const LATER_MARGIN: f64 = 0.008;

pub(super) struct Selective {
    outlook: Outlook,
    reveals: Reveals,
}

/// How much of the best column's budget one with `value` deserves, from 0 to 1.
pub(super) fn interest(value: f64, best: f64, margin: f64) -> f64 {
    let gap = (best - value) / (margin * (best + 100_000.0));
    1.0 / ((1.0 + gap * gap) * (1.0 + gap * gap))
}

/// The drops that a line with no bursts goes on for. Each takes one disc's share of the budget.
pub(super) fn reach(budget: Budget) -> u32 {
    1 + budget.doublings() / 3
}

impl Selective {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { outlook: Outlook::new(kernel), reveals: Reveals::default() }
    }

    /// The network's value of a node with no drops left to search.
    pub(super) fn estimate(&mut self, goal: &Goal, node: &Node) -> Value {
        Value::rounded(self.outlook.estimate(&goal.network, &node.planes, node.clock), 0.0, false)
    }

    /// A prospect is searched if its share of the budget is 1 or more. Its search then replaces
    /// the network's estimate; the others keep theirs.
    pub(super) fn unfold(&mut self, goal: &Goal, node: &Node, sheet: &mut Sheet) -> Vec<Edge> {
        let mode = goal.rules.mode();
        let in_hand = node.opening.map(|(disc, _)| [disc]);
        let discs = in_hand.as_ref().map_or(goal.rules.discs(), |disc| disc);
        let column = node.opening.map(|(_, column)| column);
        let budget = if column.is_some() { FIRST_PROSPECTS } else { LATER_PROSPECTS };
        let drops = Drops { planes: &node.planes, clock: node.clock, mode, discs, column, budget };
        self.outlook.survey(&goal.network, &drops);
        for (slot, &sum) in self.outlook.sums.iter().enumerate() {
            sheet.add(sheet.place(0, slot), sum);
        }
        sheet.mark(0, true);

        let mut edges = Vec::new();
        if node.depth > 1 {
            let budgets = self.budgets(goal, node);
            for index in 0..self.outlook.prospects.len() {
                self.deepen(goal, node, index, &budgets, sheet, &mut edges);
            }
        }
        edges
    }

    /// The budget of each slot.
    fn budgets(&self, goal: &Goal, node: &Node) -> [f64; 64] {
        let mut budgets = [node.budget.weight(); 64];
        if node.opening.is_none() {
            for &disc in goal.rules.discs() {
                let (_, best) = self.outlook.best(&node.planes, disc);
                for slot in (0..SIZE).map(|column| slot(disc, column)) {
                    let value = self.outlook.sums[slot].points();
                    budgets[slot] *=
                        goal.rules.chance_of(disc) * interest(value, best, LATER_MARGIN);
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
        sheet: &mut Sheet,
        edges: &mut Vec<Edge>,
    ) {
        /// Bounds the edges of one prospect, whatever the budget.
        const MOST_BOARDS: f64 = 256.0;

        let prospect = &self.outlook.prospects[index];
        let (chance, estimate) = (prospect.chance, prospect.estimate);
        let (share, sum) = (budgets[prospect.slot] * chance, sheet.place(0, prospect.slot));
        if share < 1.0 {
            return;
        }
        let mode = goal.rules.mode();
        let clock = node.clock.tick(mode).earliest_alike(mode);
        let first = edges.len();
        let boards = share.min(MOST_BOARDS);
        self.reveals.start(prospect.planes, boards, prospect.planes.hash());
        for (planes, weight) in &mut self.reveals {
            let budget = node.budget.share(share * weight / boards);
            let depth = reach(budget).min(u32::from(node.depth) - 1) as u8;
            let budget = if depth == 1 { Budget::LEAST } else { budget };
            let child = Node::new(planes, clock, depth, budget);
            edges.push(Edge { child, sum, chance: chance * weight / boards });
        }
        // A sample of boards only corrects the estimate, by what searching them changed. That
        // cancels most of the luck in which boards were drawn.
        for edge in &edges[first..] {
            let replaced = match self.reveals.is_sampled {
                true => self.outlook.estimate(&goal.network, &edge.child.planes, clock),
                false => estimate,
            };
            sheet.add(sum, Sum::of_points(-replaced, edge.chance));
        }
    }
}
