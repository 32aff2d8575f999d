//! Estimates the size of an exact search before it starts, by Knuth's method: each level of the tree
//! is counted from a sample of the level above.

use std::time::Duration;

use rustc_hash::FxHashSet;

use super::full_width::FullWidth;
use super::{Budget, Decision, Goal, Node, Objective, Searcher};
use crate::Column;
use crate::hash::{GOLDEN, below, fraction, mix};
use crate::kernel::Planes;

/// The nodes that stand for a level, in the first count and in the second.
const POPULATIONS: [usize; 2] = [32, 2048];
/// A search that seems shorter than this is not counted a second time.
const WORTH_A_RECOUNT: Duration = Duration::from_millis(500);
/// A node's outcomes are counted up to this many for each node of the population.
const OUTCOMES_A_NODE: usize = 1 << 10;
/// A node that has more is taken to have this many times as many.
const UNCOUNTED: f64 = 8.0;

/// What one core takes over an outcome, over a look-up in the table, and over the network's value.
const OUTCOME_SECONDS: f64 = 30e-9;
const LOOK_UP_SECONDS: f64 = 60e-9;
const NETWORK_SECONDS: f64 = 400e-9;
/// Drops can come in another order, so the table saves this part of each level that is sampled.
const TRANSPOSED: f64 = 0.4;

/// A sample of one level. Each node comes with how many it stands for.
struct Level {
    nodes: Vec<(Node, f64)>,
    seen: FxHashSet<u64>,
    /// No node stands for fewer than this many.
    threshold: f64,
    population: usize,
    random: u64,
}

impl Level {
    fn new(population: usize) -> Self {
        Self {
            nodes: Vec::new(),
            seen: FxHashSet::default(),
            threshold: 1.0,
            population,
            random: 0,
        }
    }

    fn draw(&mut self) -> u64 {
        self.random = self.random.wrapping_add(GOLDEN);
        mix(self.random)
    }

    /// Keeps a node with a chance that leaves the expected total as it was.
    fn offer(&mut self, node: Node, count: f64) {
        if fraction(self.draw()) * self.threshold < count {
            self.nodes.push((node, count.max(self.threshold)));
        }
    }

    fn add(&mut self, node: Node, count: f64) {
        // While the level is listed in full, its repeats can be seen.
        if self.threshold == 1.0 && count == 1.0 && !self.seen.insert(node.hash) {
            return;
        }
        self.offer(node, count);
        while self.nodes.len() > 2 * self.population {
            self.threshold *= 2.0;
            for (node, count) in std::mem::take(&mut self.nodes) {
                self.offer(node, count);
            }
        }
    }
}

impl Searcher {
    /// About how long one core takes to search every column to `depth` exactly.
    pub fn exact_time(&self, goal: &Goal, decision: &Decision, depth: u32) -> Duration {
        let columns = decision.open_columns();
        let roots =
            Vec::from_iter(columns.map(|own| Node::root(decision, own, depth, Budget::EXACT)));
        let mut full_width = FullWidth::new(self.kernel);
        let mut count = |population| {
            let seconds = seconds_under(&mut full_width, goal, &roots, population);
            Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
        };
        match count(POPULATIONS[0]) {
            time if time < WORTH_A_RECOUNT => time,
            _ => count(POPULATIONS[1]),
        }
    }

    /// How many ways a drop in an open `column` can end, by the numbers under the grays that it opens.
    /// Past some tens of thousands, it is a lower bound.
    pub fn gray_branches(&self, goal: &Goal, decision: &Decision, column: Column) -> f64 {
        let node = Node::root(decision, column, 2, Budget::doublings_of(16));
        let mut branches = 0.0;
        FullWidth::new(self.kernel).survey(goal, &node, usize::MAX, &mut |board| {
            branches += board.map_or(1.0, |planes| planes.ways());
        });
        branches
    }
}

fn seconds_under(
    full_width: &mut FullWidth,
    goal: &Goal,
    roots: &[Node],
    population: usize,
) -> f64 {
    let mode = goal.rules.mode();
    let mut level = Level::new(population);
    roots.iter().for_each(|&root| level.add(root, 1.0));
    let mut seconds = 0.0;
    while !level.nodes.is_empty() {
        let mut next = Level::new(population);
        let kept = if level.threshold > 1.0 {
            1.0 - TRANSPOSED
        } else {
            1.0
        };
        let mut allowance = 4 * population * OUTCOMES_A_NODE;
        for (node, count) in level.nodes {
            let clock = node.clock.tick(mode).earliest_alike(mode);
            let count = kept * count;
            let mut own_seconds = 0.0;
            let mut visit = |board: Option<Planes>| {
                own_seconds += OUTCOME_SECONDS;
                let Some(planes) = board else { return };
                let is_seen = goal.objective != Objective::Average;
                let boards = if is_seen { planes.ways() } else { 1.0 };
                if node.depth == 1 {
                    own_seconds += boards * NETWORK_SECONDS;
                    return;
                }
                own_seconds += boards * LOOK_UP_SECONDS;
                let copies = boards.min(7.0);
                for _ in 0..copies as usize {
                    let shown = match is_seen {
                        true => planes.revealed(|numbers| below(next.draw(), numbers)),
                        false => planes,
                    };
                    let child = Node::new(shown, clock, node.depth - 1, Budget::EXACT);
                    next.add(child, count * boards / copies);
                }
            };
            let most = (allowance / 4).max(OUTCOMES_A_NODE);
            let outcomes = full_width.survey(goal, &node, most, &mut visit);
            allowance = allowance.saturating_sub(outcomes);
            seconds += count * own_seconds * if outcomes < most { 1.0 } else { UNCOUNTED };
        }
        level = next;
    }
    seconds
}
