//! Unfolds nodes by trying every disc in every column.

use super::sheet::{Edge, Sheet};
use super::tally::{Sum, slot};
use super::{Budget, Goal, Node, Objective, Stopped};
use crate::Disc;
use crate::hash::mix;
use crate::kernel::{Cascade, Falling, Keep, Kernel, Landing, Launch, Reveals};

/// Edges handed over at once: enough to fill the vectors below, few enough to stay in cache.
const EDGES: usize = 192;
/// The least budget of a last drop under `points`. With less, the max picks lucky samples.
const LAST_CHOICE: Budget = Budget::doublings_of(2);

/// Under `average` a budget counts playouts, and a branch is followed for this many or none.
const PLAYOUTS_A_BRANCH: f64 = 16.0;

/// Takes the edges found so far, and may add their values to the sheet.
/// It is also called with none, so that a long cascade can be stopped.
pub(super) type Flush<'a> = dyn FnMut(&[Edge], &mut Sheet) -> Result<(), Stopped> + 'a;

/// What a launch's landings count toward.
struct Origin {
    node: usize,
    disc: Disc,
    /// Turns a landing's weight into its chance.
    scale: f64,
}

pub(super) struct FullWidth {
    kernel: Kernel,
    cascade: Cascade,
    reveals: Reveals,
    origins: Vec<Origin>,
    edges: Vec<Edge>,
}

impl FullWidth {
    pub(super) fn new(kernel: Kernel) -> Self {
        let reveals = Reveals::default();
        Self {
            kernel,
            cascade: Cascade::new(kernel),
            reveals,
            origins: Vec::new(),
            edges: Vec::new(),
        }
    }

    /// Adds each drop's own points to `sheet`, and gives `flush` the boards that follow.
    /// The nodes all have the same depth and clock.
    pub(super) fn unfold(
        &mut self,
        goal: &Goal,
        nodes: &[Node],
        sheet: &mut Sheet,
        flush: &mut Flush<'_>,
    ) -> Result<(), Stopped> {
        let mode = goal.rules.mode();
        let is_last = nodes[0].depth == 1 && goal.objective != Objective::Game;
        self.cascade.restart(mode, if is_last { Keep::Scores } else { Keep::Boards });
        self.origins.clear();
        self.edges.clear();
        for (index, node) in nodes.iter().enumerate() {
            self.launch(goal, index, node, is_last);
        }
        let clock = nodes[0].clock.tick(mode).earliest_alike(mode);
        let depth = nodes[0].depth - 1;
        while self.cascade.run() {
            if is_last {
                self.score_landings(sheet);
                flush(&[], sheet)?;
                continue;
            }
            for landing in self.cascade.landings() {
                let origin = &self.origins[landing.launch()];
                let sum = score(&landing, origin, sheet);
                if landing.is_game_over() {
                    continue;
                }
                let budget = nodes[origin.node].budget;
                let edge = |planes, weight: f64| {
                    let budget = child_budget(goal, budget, weight, depth);
                    Edge {
                        child: Node::new(planes, clock, depth, budget),
                        sum,
                        chance: weight * origin.scale,
                    }
                };
                let planes = landing.planes();
                // Under `average` nobody chooses, so nobody needs to see the unknown discs.
                if goal.objective == Objective::Average || planes.unknown() == 0 {
                    self.edges.push(edge(planes, landing.weight()));
                    continue;
                }
                self.reveals.start(planes, landing.weight(), landing.seed());
                for (planes, weight) in &mut self.reveals {
                    self.edges.push(edge(planes, weight));
                    if self.edges.len() >= 4 * EDGES {
                        flush(&self.edges, sheet)?;
                        self.edges.clear();
                    }
                }
                sheet.mark(origin.node, self.reveals.is_sampled);
            }
            if self.edges.len() >= EDGES {
                flush(&self.edges, sheet)?;
                self.edges.clear();
            }
        }
        flush(&self.edges, sheet)
    }

    fn score_landings(&self, sheet: &mut Sheet) {
        self.kernel.compiled_for(
            #[inline(always)]
            || {
                for landing in self.cascade.landings() {
                    score(&landing, &self.origins[landing.launch()], sheet);
                }
            },
        );
    }

    #[inline(always)]
    fn launch(&mut self, goal: &Goal, index: usize, node: &Node, is_last: bool) {
        let mut launch = |disc: Falling, budget: f64, chance: f64| {
            let known = if let Falling::Known(known) = disc { known } else { Disc::DROPPABLE[0] };
            self.origins.push(Origin { node: index, disc: known, scale: chance / budget });
            self.cascade.launch(Launch {
                planes: node.planes,
                disc,
                column: node.opening.map(|(_, column)| column),
                rise_is_due: node.clock.rise_is_due(),
                budget,
                seed: mix(node.hash.wrapping_add(known.digit().into())),
                shares_samples: goal.objective != Objective::Average,
            });
        };
        let (budget, gray) = (node.budget.weight(), goal.rules.gray_chance());
        let is_average = goal.objective == Objective::Average;
        let budget = if is_average && !is_last { budget / PLAYOUTS_A_BRANCH } else { budget };
        if let Some((disc, _)) = node.opening {
            launch(Falling::Known(disc), budget.max(1.0), 1.0);
        } else if is_average {
            let columns = f64::from(node.planes.open_count());
            for (disc, chance) in
                [(Falling::AnyNumber, 1.0 - gray), (Falling::Known(Disc::Solid), gray)]
            {
                if chance > 0.0 {
                    launch(disc, (budget * chance / columns).max(1.0), chance / columns);
                }
            }
        } else if is_last {
            launch(Falling::EachNumber, budget, 1.0);
            if gray > 0.0 {
                launch(Falling::Known(Disc::Solid), budget, 1.0);
            }
        } else {
            for &disc in goal.rules.discs() {
                launch(Falling::Known(disc), budget, 1.0);
            }
        }
    }
}

/// Adds a landing's own points to the sheet, and returns the place of its sum.
#[inline(always)]
fn score(landing: &Landing, origin: &Origin, sheet: &mut Sheet) -> usize {
    let sum = Sum::of_landing(landing, landing.weight() * origin.scale);
    let place = sheet.place(origin.node, slot(origin.disc, landing.column_index()));
    sheet.mark(origin.node, landing.is_sampled());
    match landing.numbers() {
        0 => sheet.add(place, sum),
        numbers => sheet.add_for_numbers(place, sum, numbers),
    }
    place
}

#[inline(always)]
fn child_budget(goal: &Goal, parent: Budget, weight: f64, depth: u8) -> Budget {
    // Scaling by √2 rounds to the nearest power of two, so the total neither grows nor shrinks.
    let weight = weight * std::f64::consts::SQRT_2;
    match goal.objective {
        Objective::Average => parent.share(weight * PLAYOUTS_A_BRANCH),
        Objective::Points if depth == 1 => parent.share(weight).max(LAST_CHOICE),
        _ => parent.share(weight),
    }
}
