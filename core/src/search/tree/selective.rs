//! Unfolds a node for `game`: the network values every drop, and only likely lines go deeper.

use super::lookahead::Successor;
use super::sum_table::{Edge, SumTable};
use super::value::{Sum, slot};
use crate::kernel::{Kernel, Planes, Reveals};
use crate::search::{Budget, Drops, Goal, Lookahead, Node, Value};
use crate::{Clock, Mode, SIZE};

/// The most successors of a drop. The one in hand may always have as many.
const MOST_SUCCESSORS: f64 = 256.0;
/// A later drop may have this many for each unit of budget.
const SUCCESSORS_A_UNIT: f64 = 8.0;
/// The most boards of one successor that are searched, which bounds its edges.
const MOST_SEARCHED: f64 = 256.0;
/// The boards of one successor that are estimated for each unit of its share, and at most.
const ESTIMATED_A_UNIT: f64 = 64.0;
const MOST_ESTIMATED: f64 = 1024.0;
/// A smaller sample of them says less than the network's one look at the unknown discs.
const LEAST_SAMPLE: f64 = 14.0;

pub(crate) struct Selective {
    pub(crate) lookahead: Lookahead,
    reveals: Reveals,
}

/// About how many points a search moves the gap between two columns from where one ply put it.
/// It is no part of their value: the network errs most on boards in some danger.
pub(crate) fn typical_error(mode: Mode) -> f64 {
    if mode == Mode::Hardcore {
        9_000.0
    } else {
        2_250.0
    }
}

/// How much of the best column's budget one with `value` deserves, from 0 to 1.
/// At `tolerance` points behind, it is a quarter.
pub(crate) fn interest(value: f64, best: f64, tolerance: f64) -> f64 {
    let gap = (best - value) / tolerance;
    1.0 / ((1.0 + gap * gap) * (1.0 + gap * gap))
}

/// The drops that a line with no bursts goes on for. Each takes one disc's share of the budget.
pub(crate) fn depth_for(budget: Budget) -> u32 {
    1 + budget.doublings() / 3
}

/// How many of a successor's boards to estimate, if its `share` is too small to search them all.
/// The network cannot see which numbers a cascade has ruled out, so their mean is the better guess.
fn boards_to_estimate(planes: &Planes, share: f64) -> Option<f64> {
    let boards = (share * ESTIMATED_A_UNIT).min(MOST_ESTIMATED);
    if boards < 2.0 {
        return None;
    }
    let ways = planes.ways();
    (ways > share.clamp(1.0, MOST_SEARCHED) && boards >= ways.min(LEAST_SAMPLE)).then_some(boards)
}

impl Selective {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            lookahead: Lookahead::new(kernel),
            reveals: Reveals::default(),
        }
    }

    /// Appends the network's value of each of `nodes`, which have no drops left to search.
    pub(crate) fn estimate(&mut self, goal: &Goal, nodes: &[Node], values: &mut Vec<Value>) {
        let estimates = self
            .lookahead
            .estimate_each(&goal.network, nodes.iter().map(Node::afterstate));
        values.extend(
            estimates
                .iter()
                .map(|&points| Value::rounded(points, 0.0, false)),
        );
    }

    /// A successor is searched if its share of the budget is 1 or more. Its search then replaces
    /// the network's estimate; the others keep theirs.
    pub(crate) fn unfold(&mut self, goal: &Goal, node: &Node, sums: &mut SumTable) -> Vec<Edge> {
        let mode = goal.rules.mode();
        let in_hand = node.first_drop.map(|(disc, _)| [disc]);
        let discs = in_hand.as_ref().map_or(goal.rules.discs(), |disc| disc);
        let column = node.first_drop.map(|(_, column)| column);
        let later = (node.budget.weight() * SUCCESSORS_A_UNIT).min(MOST_SUCCESSORS);
        let budget = if column.is_some() {
            MOST_SUCCESSORS
        } else {
            later
        };
        let drops = Drops {
            planes: &node.planes,
            clock: node.clock,
            mode,
            discs,
            column,
            budget,
        };
        self.lookahead.evaluate_drops(&goal.network, &drops);
        for (slot, &sum) in self.lookahead.sums.iter().enumerate() {
            sums.add(sums.place(0, slot), sum);
        }
        sums.mark(0, true);

        let mut edges = Vec::new();
        if node.depth > 1 {
            let budgets = self.budgets(goal, node);
            let clock = node.clock.next_alike(mode);
            for index in 0..self.lookahead.successors.len() {
                let Successor {
                    slot,
                    chance,
                    planes,
                    estimate,
                } = self.lookahead.successors[index];
                let share = budgets[slot] * chance;
                let sum = sums.place(0, slot);
                if let Some(boards) = boards_to_estimate(&planes, share) {
                    let mean =
                        self.lookahead
                            .mean_once_revealed(&goal.network, &planes, clock, boards);
                    sums.add(sum, Sum::of_points(mean - estimate, chance));
                }
                if share >= 1.0 {
                    let first = edges.len();
                    for (child, part) in self.children(node, planes, clock, share) {
                        edges.push(Edge {
                            child,
                            sum,
                            chance: chance * part,
                        });
                    }
                    self.withdraw_estimate(goal, estimate, &edges[first..], sums);
                }
            }
        }
        edges
    }

    /// The budget of each slot.
    fn budgets(&self, goal: &Goal, node: &Node) -> [f64; 64] {
        let mut budgets = [node.budget.weight(); 64];
        if node.first_drop.is_none() {
            let tolerance = typical_error(goal.rules.mode());
            for &disc in goal.rules.discs() {
                let (_, best) = self.lookahead.best(&node.planes, disc);
                for slot in (0..SIZE).map(|column| slot(disc, column)) {
                    let value = self.lookahead.sums[slot].points();
                    budgets[slot] *= goal.rules.chance_of(disc) * interest(value, best, tolerance);
                }
            }
        }
        budgets
    }

    /// The boards of a successor that its `share` can search, each with its part of the chance.
    fn children(
        &mut self,
        parent: &Node,
        planes: Planes,
        clock: Clock,
        share: f64,
    ) -> impl Iterator<Item = (Node, f64)> {
        let boards = share.min(MOST_SEARCHED);
        self.reveals.start(planes, boards, planes.hash());
        self.reveals.by_ref().map(move |(planes, weight)| {
            let budget = parent.budget.share(share * weight / boards);
            let depth = depth_for(budget).min(u32::from(parent.depth) - 1) as u8;
            let budget = if depth == 1 { Budget::LEAST } else { budget };
            (Node::new(planes, clock, depth, budget), weight / boards)
        })
    }

    /// Takes out of `sums` what the searches along one successor's `edges` replace. A sample of its
    /// boards only corrects its `estimate`, by what searching them changed. That cancels most of
    /// the luck in which boards were drawn.
    fn withdraw_estimate(
        &mut self,
        goal: &Goal,
        estimate: f64,
        edges: &[Edge],
        sums: &mut SumTable,
    ) {
        let boards = edges
            .iter()
            .filter(|_| self.reveals.is_sampled)
            .map(|edge| edge.child.afterstate());
        let sampled = self.lookahead.estimate_each(&goal.network, boards);
        for (at, edge) in edges.iter().enumerate() {
            let replaced = sampled.get(at).copied().unwrap_or(estimate);
            sums.add(edge.sum, Sum::of_points(-replaced, edge.chance));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::{Objective, Searcher, Table};
    use crate::{Clock, Column, Position};

    fn value(goal: &Goal, node: &Node) -> f64 {
        let mut searcher = Searcher::new(Kernel::best());
        let table = Table::new(0);
        searcher
            .evaluate(goal, node, &table, &mut || Ok(()))
            .unwrap()
            .points()
    }

    #[test]
    fn a_successor_too_unlikely_to_search_is_still_valued_with_its_numbers_showing() {
        // The 1 bursts and opens the gray under it, which stays unless it is a 1 or a 7.
        let mode = Mode::Hardcore;
        let disc = "1".parse().unwrap();
        let column = Column::ALL[0];
        let board = "*XXXXXX".parse().unwrap();
        let clock = Clock::start(mode);
        let position = Position::new(board, disc, clock, mode.into()).unwrap();
        let goal = Goal::new(Objective::Game, mode.into(), None);
        let shown = |board: String| {
            let planes = Planes::from(&board.parse().unwrap());
            Lookahead::new(Kernel::best()).estimate(&goal.network, &planes, clock.tick(mode))
        };
        let stays: f64 = (2..7)
            .map(|number| 7.0 + shown(format!("{number}XXXXXX")))
            .sum();
        let bursts = 7.0 + 39.0 + shown(".*XXXXX".into());
        let found = value(
            &goal,
            &Node::root(&(&position).into(), column, 2, Budget::LEAST),
        );
        assert!(
            (found - (stays + 2.0 * bursts) / 7.0).abs() < 0.01,
            "{found}"
        );
    }

    #[test]
    fn a_later_drop_has_more_successors_as_its_budget_grows() {
        let board = "..*.*../*******/*******".parse().unwrap();
        let planes = Planes::from(&board);
        let mode = Mode::Hardcore;
        let goal = Goal::new(Objective::Game, mode.into(), None);
        let [few, more, most] = [0, 2, 5].map(|doublings| {
            let budget = Budget::doublings_of(doublings);
            value(&goal, &Node::new(planes, Clock::start(mode), 1, budget))
        });
        assert!(few != more && more != most, "{few} {more} {most}");
    }
}
