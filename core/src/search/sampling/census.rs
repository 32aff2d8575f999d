//! Estimates the size of a search before it starts, by Knuth's method: each level of the tree is
//! counted from a sample of the level above. No kernel or clock changes the result.

use std::time::Duration;

use rustc_hash::FxHashSet;

use crate::hash::{below, next_draw};
use crate::kernel::thin;
use crate::search::tree::full_width::{FullWidth, child_budget};
use crate::search::{Budget, Decision, Goal, Node, Objective};
use crate::{Column, Disc, Kernel};

/// The nodes that stand for a level, in a quick count and in a careful one.
const QUICK: usize = 32;
const CAREFUL: usize = 2048;
/// The branches that stand for a cascade.
const BRANCHES: usize = 128;
/// A search that seems shorter than this, and has no large cascade, is not counted again.
const WORTH_A_RECOUNT: Duration = Duration::from_millis(200);

/// What one core takes over an outcome, over a look-up in the table, and over the network's value.
const OUTCOME_SECONDS: f64 = 35e-9;
const LOOK_UP_SECONDS: f64 = 20e-9;
const NETWORK_SECONDS: f64 = 100e-9;
/// Drops can come in another order, so the table saves this part of each level that is sampled.
const TRANSPOSED: f64 = 0.4;

/// A sample of one level. Each node comes with how many it stands for.
#[derive(Default)]
struct Level {
    nodes: Vec<(Node, f64)>,
    seen: FxHashSet<(u64, Option<(Disc, Column)>)>,
    is_sampled: bool,
    population: usize,
    random: u64,
}

impl Level {
    fn new(population: usize) -> Self {
        Self {
            population,
            ..Self::default()
        }
    }

    fn add(&mut self, node: Node, count: f64) {
        // While the level is listed in full, its repeats can be seen.
        if !self.is_sampled && count == 1.0 && !self.seen.insert((node.hash, node.first_drop)) {
            return;
        }
        self.nodes.push((node, count));
        if self.nodes.len() > 2 * self.population {
            self.is_sampled = true;
            thin(&mut self.nodes, self.population, &mut self.random, |node| {
                node.planes.volatility()
            });
        }
    }
}

/// What a count found.
struct Count {
    time: Duration,
    /// Whether some cascade was too large to list. A few such nodes can outweigh all the others.
    has_large_cascade: bool,
}

/// About how long one core takes to search every column to `depth` exactly.
pub fn exact_time(goal: &Goal, decision: &Decision, depth: u32) -> Duration {
    let root = |column| Node::root(decision, column, depth, Budget::EXACT);
    let roots = Vec::from_iter(decision.open_columns().map(root));
    match count(goal, &roots, QUICK) {
        quick if quick.time < WORTH_A_RECOUNT && !quick.has_large_cascade => quick.time,
        _ => count(goal, &roots, CAREFUL).time,
    }
}

/// Roughly how long one core takes over these nodes, under `points`.
pub(crate) fn rough_time(goal: &Goal, roots: &[Node]) -> Duration {
    count(goal, roots, QUICK).time
}

/// How many ways a drop in an open `column` can end, by the numbers under the grays that it opens.
/// Where the cascade itself can go thousands of ways, it is an estimate.
pub fn gray_branches(goal: &Goal, decision: &Decision, column: Column) -> f64 {
    let node = Node::root(decision, column, 2, Budget::EXACT);
    let mut branches = 0.0;
    FullWidth::new(Kernel::best()).survey(goal, &node, CAREFUL, &mut |outcome, count| {
        branches += count * outcome.planes().ways();
    });
    branches
}

fn count(goal: &Goal, roots: &[Node], population: usize) -> Count {
    // Under `average` nobody chooses, so the unknown discs are never looked at.
    let reveals = goal.objective != Objective::Average;
    let mut full_width = FullWidth::new(Kernel::best());
    let mut level = Level::new(population);
    for &root in roots {
        level.add(root, 1.0);
    }
    let mut seconds = 0.0;
    let mut has_large_cascade = false;
    while !level.nodes.is_empty() {
        let mut next = Level::new(population);
        let kept = if level.is_sampled {
            1.0 - TRANSPOSED
        } else {
            1.0
        };
        for (node, nodes) in level.nodes {
            let clock = node.clock.next_alike(goal.rules.mode());
            full_width.survey(goal, &node, BRANCHES, &mut |outcome, outcomes| {
                has_large_cascade |= outcomes > 1.0;
                let count = kept * nodes * outcomes;
                seconds += count * OUTCOME_SECONDS;
                if outcome.is_game_over() || (node.depth == 1 && goal.objective != Objective::Game)
                {
                    return;
                }
                let planes = outcome.planes();
                let boards = if reveals {
                    planes.ways().min(outcome.weight()).max(1.0)
                } else {
                    1.0
                };
                if node.depth == 1 {
                    seconds += count * boards * NETWORK_SECONDS;
                    return;
                }
                seconds += count * boards * LOOK_UP_SECONDS;
                let budget =
                    child_budget(goal, node.budget, outcome.weight() / boards, node.depth - 1);
                let copies = boards.min(7.0).floor();
                for _ in 0..copies as usize {
                    let shown = match reveals {
                        true => {
                            planes.revealed(|numbers| below(next_draw(&mut next.random), numbers))
                        }
                        false => planes,
                    };
                    next.add(
                        Node::new(shown, clock, node.depth - 1, budget),
                        count * boards / copies,
                    );
                }
            });
        }
        level = next;
    }
    Count {
        time: Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX),
        has_large_cascade,
    }
}
