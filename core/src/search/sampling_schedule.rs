//! The depth and budget of each round under `points` and `average`.

use std::time::Duration;

use super::{Budget, MAX_DEPTH, Objective, Settings};
use crate::{Column, Position};

/// Under `average`, a budget is spent in 2 to this power independent samples.
const REPLICATE_DOUBLINGS: u32 = 4;
/// The budget of the quick round that gives `average` its first estimate.
const PILOT: Budget = Budget::doublings_of(12);
/// Under `points`, each budget is 2 to this power times the last.
const RUNG_DOUBLINGS: u32 = 3;
/// A search of `points` that is this deep is slow enough to need earlier, smaller ones.
const SLOW_DEPTH: u32 = 4;
/// An exact search that should take this long gets a sampled one first, at the least budget and
/// at the usual one.
const WORTH_A_PILOT: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(30)];

/// The work at which a search with no budget gives up on settling, in the units of [`Step::cost`].
/// Each is a few seconds of one core.
const MOST_PLAYOUTS: f64 = (1 << 27) as f64;
const MOST_POINTS_COST: f64 = 4e7;
/// Past this budget, a shallow search of `points` costs more than [`Step::cost`] says.
const MOST_POINTS_BUDGET: Budget = Budget::doublings_of(19);

/// One round's work on each of its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub(super) objective: Objective,
    pub(super) depth: u32,
    /// Of all the column's samples together.
    pub(super) budget: Budget,
}

impl Step {
    /// How many samples a column gets, and the budget of each.
    pub(super) fn samples(self) -> (u16, Budget) {
        if self.objective != Objective::Average || self.budget == Budget::EXACT {
            return (1, self.budget);
        }
        (
            1 << REPLICATE_DOUBLINGS,
            self.budget.halved(REPLICATE_DOUBLINGS),
        )
    }

    /// Roughly the work of one column, in a unit that suits the objective.
    pub(super) fn cost(self) -> f64 {
        match self.objective {
            Objective::Average => self.budget.weight(),
            _ => f64::from(30_u32.pow(self.depth.min(7) - 1)) * self.budget.weight().sqrt(),
        }
    }

    /// The step that follows it while the choice is unsettled.
    pub(super) fn larger(self) -> Option<Self> {
        let doublings = match self.objective {
            Objective::Average => 1,
            _ => RUNG_DOUBLINGS,
        };
        let budget = Budget::from_doublings(self.budget.doublings() + doublings)?;
        Some(Self { budget, ..self })
    }
}

/// What a search does, in order.
#[derive(Clone, Debug)]
pub(super) struct SamplingSchedule {
    pub(super) steps: Vec<Step>,
    /// The depth that it is to reach. A search that deepens until its time is up has none.
    pub(super) depth: Option<u32>,
    /// Whether larger steps follow until the choice is settled.
    pub(super) refines: bool,
    pub(super) is_timed: bool,
}

impl SamplingSchedule {
    /// `exact_time` is what an exact search should take one core, if somebody may interrupt it.
    pub(super) fn new(
        position: &Position,
        settings: &Settings,
        exact_time: Option<Duration>,
    ) -> Self {
        let objective = settings.objective;
        let is_timed = settings.time.is_some();
        let depth = settings.full_width_depth(position.clock());
        let last = depth.unwrap_or(MAX_DEPTH);
        let step = |depth, budget| Step {
            objective,
            depth,
            budget,
        };
        let usual = |depth| default_budget(position, objective, depth);
        let budget = |depth| settings.budget.unwrap_or_else(|| usual(depth));

        let mut steps = Vec::new();
        if is_timed {
            steps.extend((1..last).map(|depth| step(depth, budget(depth))));
        } else if objective == Objective::Points && last >= SLOW_DEPTH {
            // These only give Ctrl-C something to print.
            steps.extend((1..SLOW_DEPTH).map(|depth| step(depth, Budget::doublings_of(3))));
        }
        let pilot = match exact_time {
            Some(time) if time > WORTH_A_PILOT[1] => Some(usual(last)),
            Some(_) if objective == Objective::Average => Some(PILOT),
            Some(time) if time > WORTH_A_PILOT[0] || last < SLOW_DEPTH => Some(Budget::LEAST),
            _ => None,
        };
        let sampled = Some(budget(last))
            .filter(|&own| own != Budget::EXACT)
            .or(pilot);
        steps.extend(
            sampled
                .into_iter()
                .flat_map(|own| step(last, own).with_smaller_steps()),
        );
        if budget(last) == Budget::EXACT {
            steps.push(step(last, Budget::EXACT));
        }
        Self {
            steps,
            depth,
            refines: settings.budget.is_none(),
            is_timed,
        }
    }

    /// The most work, over all columns, that it spends on settling the choice.
    pub(super) fn most_cost(&self) -> f64 {
        match self.steps[0].objective {
            Objective::Average => MOST_PLAYOUTS,
            _ => MOST_POINTS_COST,
        }
    }

    /// Whether `step` may be added to settle the choice, if the work so far would then be `cost`.
    pub(super) fn allows(&self, step: Step, cost: f64) -> bool {
        let is_modest = step.objective == Objective::Average || step.budget <= MOST_POINTS_BUDGET;
        self.refines && (self.is_timed || (is_modest && cost <= self.most_cost()))
    }
}

impl Step {
    /// The steps that lead up to it, and then itself. They give an early estimate, and under
    /// `points` the error.
    fn with_smaller_steps(self) -> Vec<Self> {
        let mut budgets = vec![self.budget];
        if self.objective == Objective::Average {
            budgets.extend((self.budget.halved(4) >= PILOT).then_some(PILOT));
        } else {
            let rungs = self.budget.doublings() / RUNG_DOUBLINGS;
            let rungs = if self.depth < SLOW_DEPTH {
                rungs.min(1)
            } else {
                rungs
            };
            budgets.extend((1..=rungs).map(|rung| self.budget.halved(rung * RUNG_DOUBLINGS)));
        }
        let steps = budgets.into_iter().rev();
        steps.map(|budget| Self { budget, ..self }).collect()
    }
}

fn default_budget(position: &Position, objective: Objective, depth: u32) -> Budget {
    /// A board with no more discs than this branches little, and can afford more.
    const FEW_DISCS: usize = 12;

    let discs: usize = Column::ALL
        .iter()
        .map(|&column| position.board().grid().height(column))
        .sum();
    let by_depth: &[u8] = match objective {
        Objective::Average => &[20],
        _ if discs <= FEW_DISCS => &[16, 14, 12, 9, 5, 2, 0],
        _ => &[16, 12, 10, 7, 3, 1, 0],
    };
    Budget::doublings_of(by_depth[(depth as usize).min(by_depth.len()) - 1])
}
