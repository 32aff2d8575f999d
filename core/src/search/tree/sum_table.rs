//! Where the values of a batch of nodes are added up.

use super::value::{Sum, slot};
use crate::Disc;
use crate::search::{Goal, Node, Objective, Value};

const DISCS: usize = Disc::DROPPABLE.len();

/// For each set of numbers, all ones in the slot of each member.
static MEMBERS: [[i8; DISCS]; 128] = {
    let mut members = [[0; DISCS]; 128];
    let mut at = 0;
    while at < 128 * DISCS {
        members[at / DISCS][at % DISCS] = -(((at / DISCS) >> (at % DISCS) & 1) as i8);
        at += 1;
    }
    members
};

/// A child, and what its value counts for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edge {
    pub(crate) child: Node,
    /// The place of the sum that it adds to.
    pub(crate) sum: usize,
    pub(crate) chance: f64,
}

/// A node with a choice to make has a sum for each column and disc. Any other has just one.
/// A sum's two parts are kept apart, so that a column's discs fit in one vector.
#[derive(Clone, Debug, Default)]
pub(crate) struct SumTable {
    /// Each node has 2 to the power of this many sums.
    shift: u32,
    points: Vec<i64>,
    /// Empty until a game ends, which on most boards is never.
    game_overs: Vec<i64>,
    sampled: Vec<bool>,
}

impl SumTable {
    pub(crate) fn reset(&mut self, goal: &Goal, nodes: &[Node]) {
        let chooses = goal.objective != Objective::Average && nodes[0].first_drop.is_none();
        self.shift = if chooses { 6 } else { 0 };
        self.points.clear();
        self.points.resize(nodes.len() << self.shift, 0);
        self.game_overs.clear();
        self.sampled.clear();
        self.sampled.resize(nodes.len(), false);
    }

    /// The place of the sum for one of a node's slots.
    #[inline(always)]
    pub(crate) fn place(&self, node: usize, slot: usize) -> usize {
        node << self.shift | slot & ((1 << self.shift) - 1)
    }

    #[inline(always)]
    pub(crate) fn mark(&mut self, node: usize, is_sampled: bool) {
        self.sampled[node] |= is_sampled;
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, place: usize, sum: Sum) {
        self.add_where(place, sum, [-1]);
    }

    /// Adds to the slot of each of `numbers`, given the place of the first number's.
    #[inline(always)]
    pub(crate) fn add_for_numbers(&mut self, place: usize, sum: Sum, numbers: usize) {
        self.add_where(place, sum, MEMBERS[numbers]);
    }

    #[inline(always)]
    fn add_where<const N: usize>(&mut self, place: usize, sum: Sum, masks: [i8; N]) {
        // Wrapping, so that absurd values from a faulty worker cannot panic before they are caught.
        let add = |totals: &mut [i64], units: i64| {
            for (total, mask) in totals[place..place + N].iter_mut().zip(masks) {
                *total = total.wrapping_add(units & i64::from(mask));
            }
        };
        add(&mut self.points, sum.points);
        if sum.game_over != 0 {
            self.game_overs.resize(self.points.len(), 0);
            add(&mut self.game_overs, sum.game_over);
        }
    }

    #[inline(always)]
    pub(crate) fn add_child(&mut self, edge: &Edge, value: Value) {
        self.add(edge.sum, Sum::of_value(value, edge.chance));
        self.mark(edge.sum >> self.shift, !value.is_exact());
    }

    /// The value of the node at `index`, once all its edges are added.
    #[inline(always)]
    pub(crate) fn value(&self, goal: &Goal, index: usize, node: &Node) -> Value {
        if self.shift == 0 {
            let game_over = self.game_overs.get(index).copied().unwrap_or(0);
            let sum = Sum {
                points: self.points[index],
                game_over,
            };
            return Value::rounded(sum.points(), sum.game_over(), self.sampled[index]);
        }
        let mut points = 0.0;
        let mut game_over = 0.0;
        for (best, disc) in self.best_sums(index, node).into_iter().zip(Disc::DROPPABLE) {
            points += goal.rules.chance_of(disc) * best.points();
            game_over += goal.rules.chance_of(disc) * best.game_over();
        }
        Value::rounded(points, game_over, self.sampled[index])
    }

    /// For each disc, the sum of the column with the most points, and then the least risk.
    #[inline(always)]
    fn best_sums(&self, index: usize, node: &Node) -> [Sum; DISCS] {
        let mut points = [i64::MIN; DISCS];
        let mut game_overs = [0; DISCS];
        for column in node.planes.open_columns() {
            let first = self.place(index, slot(Disc::DROPPABLE[0], column.index()));
            let gains = &self.points[first..first + DISCS];
            let risks = self
                .game_overs
                .get(first..first + DISCS)
                .unwrap_or(&[0; DISCS]);
            for disc in 0..DISCS {
                let is_safer = (gains[disc] == points[disc]) & (risks[disc] < game_overs[disc]);
                let is_better = (gains[disc] > points[disc]) | is_safer;
                game_overs[disc] = if is_better {
                    risks[disc]
                } else {
                    game_overs[disc]
                };
                points[disc] = points[disc].max(gains[disc]);
            }
        }
        std::array::from_fn(|disc| Sum {
            points: points[disc],
            game_over: game_overs[disc],
        })
    }
}
