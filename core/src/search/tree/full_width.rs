//! Unfolds nodes by trying every disc in every column.

use super::sum_table::{Edge, SumTable};
use super::value::{Sum, slot};
use crate::Disc;
use crate::hash::mix;
use crate::kernel::{Cascade, DropRequest, Falling, Keep, Kernel, Outcome, Reveals};
use crate::search::{Budget, Goal, Node, Objective, Stopped};

/// Edges handed over at once: enough to fill the vectors below, few enough to stay in cache.
const EDGES: usize = 192;
/// The least budget of a last drop under `points`. With less, the max picks lucky samples.
const LAST_CHOICE: Budget = Budget::doublings_of(2);

/// Under `average` a budget counts playouts, and a branch is followed for this many or none.
const PLAYOUTS_A_BRANCH: f64 = 16.0;

/// Takes the edges found so far, and may add their values to the sum table.
/// It is also called with none, so that a long cascade can be stopped.
pub(crate) type Flush<'a> = dyn FnMut(&[Edge], &mut SumTable) -> Result<(), Stopped> + 'a;

/// What a request's outcomes count toward.
struct Origin {
    node: usize,
    disc: Disc,
    /// Turns an outcome's weight into its chance.
    scale: f64,
}

pub(crate) struct FullWidth {
    kernel: Kernel,
    cascade: Cascade,
    reveals: Reveals,
    origins: Vec<Origin>,
    edges: Vec<Edge>,
}

impl FullWidth {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            cascade: Cascade::new(kernel),
            reveals: Reveals::default(),
            origins: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// Adds each drop's own points to `sums`, and gives `flush` the boards that follow.
    /// The nodes all have the same depth and clock.
    pub(crate) fn unfold(
        &mut self,
        goal: &Goal,
        nodes: &[Node],
        sums: &mut SumTable,
        flush: &mut Flush<'_>,
    ) -> Result<(), Stopped> {
        let mode = goal.rules.mode();
        let is_last = nodes[0].depth == 1 && goal.objective != Objective::Game;
        self.cascade
            .restart(mode, if is_last { Keep::Scores } else { Keep::Boards });
        self.origins.clear();
        self.edges.clear();
        for (index, node) in nodes.iter().enumerate() {
            self.submit(goal, index, node, is_last);
        }
        let clock = nodes[0].clock.next_alike(mode);
        let depth = nodes[0].depth - 1;
        while self.cascade.run() {
            if is_last {
                self.score_outcomes(sums);
                flush(&[], sums)?;
                continue;
            }
            for outcome in self.cascade.outcomes() {
                let origin = &self.origins[outcome.request()];
                let sum = score(&outcome, origin, sums);
                if outcome.is_game_over() {
                    continue;
                }
                let Node { budget, seed, .. } = nodes[origin.node];
                let edge = |planes, weight: f64| {
                    let budget = child_budget(goal, budget, weight, depth);
                    Edge {
                        child: Node::new(planes, clock, depth, budget).with_seed(seed),
                        sum,
                        chance: weight * origin.scale,
                    }
                };
                let planes = outcome.planes();
                // Under `average` nobody chooses, so nobody needs to see the unknown discs.
                if goal.objective == Objective::Average || planes.unknown() == 0 {
                    self.edges.push(edge(planes, outcome.weight()));
                    continue;
                }
                self.reveals.start(planes, outcome.weight(), outcome.seed());
                for (planes, weight) in &mut self.reveals {
                    self.edges.push(edge(planes, weight));
                    if self.edges.len() >= 4 * EDGES {
                        flush(&self.edges, sums)?;
                        self.edges.clear();
                    }
                }
                sums.mark(origin.node, self.reveals.is_sampled);
            }
            if self.edges.len() >= EDGES {
                flush(&self.edges, sums)?;
                self.edges.clear();
            }
        }
        flush(&self.edges, sums)
    }

    /// Gives `visit` a [sample](Cascade::survey) of the outcomes of a node's drops.
    pub(crate) fn survey(
        &mut self,
        goal: &Goal,
        node: &Node,
        population: usize,
        visit: &mut dyn FnMut(&Outcome, f64),
    ) {
        let is_last = node.depth == 1 && goal.objective != Objective::Game;
        self.cascade.restart(goal.rules.mode(), Keep::Boards);
        self.origins.clear();
        self.submit(goal, 0, node, is_last);
        self.cascade.survey(population, visit);
    }

    fn score_outcomes(&self, sums: &mut SumTable) {
        self.kernel.compiled_for(
            #[inline(always)]
            || {
                for outcome in self.cascade.outcomes() {
                    score(&outcome, &self.origins[outcome.request()], sums);
                }
            },
        );
    }

    #[inline(always)]
    fn submit(&mut self, goal: &Goal, index: usize, node: &Node, is_last: bool) {
        let mut submit = |disc: Falling, budget: f64, chance: f64| {
            let known = if let Falling::Known(known) = disc {
                known
            } else {
                Disc::DROPPABLE[0]
            };
            self.origins.push(Origin {
                node: index,
                disc: known,
                scale: chance / budget,
            });
            self.cascade.submit(DropRequest {
                planes: node.planes,
                disc,
                column: node.first_drop.map(|(_, column)| column),
                rise_is_due: node.clock.rise_is_due(),
                budget,
                seed: mix(node.hash.wrapping_add(known.digit().into())),
                shares_samples: goal.objective != Objective::Average,
            });
        };
        let budget = node.budget.weight();
        let gray = goal.rules.gray_chance();
        let is_average = goal.objective == Objective::Average;
        let budget = if is_average && !is_last {
            budget / PLAYOUTS_A_BRANCH
        } else {
            budget
        };
        if let Some((disc, _)) = node.first_drop {
            submit(Falling::Known(disc), budget.max(1.0), 1.0);
        } else if is_average {
            let columns = f64::from(node.planes.open_count());
            for (disc, chance) in [
                (Falling::AnyNumber, 1.0 - gray),
                (Falling::Known(Disc::Solid), gray),
            ] {
                if chance > 0.0 {
                    submit(disc, (budget * chance / columns).max(1.0), chance / columns);
                }
            }
        } else if is_last {
            submit(Falling::EachNumber, budget, 1.0);
            if gray > 0.0 {
                submit(Falling::Known(Disc::Solid), budget, 1.0);
            }
        } else {
            for &disc in goal.rules.discs() {
                submit(Falling::Known(disc), budget, 1.0);
            }
        }
    }
}

/// Adds an outcome's own points to the sum table, and returns the place of its sum.
#[inline(always)]
fn score(outcome: &Outcome, origin: &Origin, sums: &mut SumTable) -> usize {
    let sum = Sum::of_outcome(outcome, outcome.weight() * origin.scale);
    let place = sums.place(origin.node, slot(origin.disc, outcome.column_index()));
    sums.mark(origin.node, outcome.is_sampled());
    match outcome.numbers() {
        0 => sums.add(place, sum),
        numbers => sums.add_for_numbers(place, sum, numbers),
    }
    place
}

#[inline(always)]
pub(crate) fn child_budget(goal: &Goal, parent: Budget, weight: f64, depth: u8) -> Budget {
    // Scaling by √2 rounds to the nearest power of two, so the total neither grows nor shrinks.
    let weight = weight * std::f64::consts::SQRT_2;
    match goal.objective {
        Objective::Average => parent.share(weight * PLAYOUTS_A_BRANCH),
        Objective::Points if depth == 1 => parent.share(weight).max(LAST_CHOICE),
        _ => parent.share(weight),
    }
}
