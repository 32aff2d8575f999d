//! The depth and budget of each round under `points` and `average`.

use std::time::Duration;

use crate::search::{Budget, MAX_DEPTH, Objective, Settings};
use crate::{Column, Position};

/// Under `average`, a budget is spent in 2 to this power independent samples.
const REPLICATE_DOUBLINGS: u32 = 4;
/// The budget of the quick round that gives `average` its first estimate.
const PILOT: Budget = Budget::doublings_of(12);
/// Under `points`, a search is led up to by one of this many halvings less budget, and refined by
/// one of this many doublings more.
const LEAD_UP_HALVINGS: u32 = 6;
const REFINING_DOUBLINGS: u32 = 3;
/// A search of `points` that is this deep is slow enough to need earlier, smaller ones.
const SLOW_DEPTH: u32 = 4;
/// An exact search that should take this long gets a sampled one first, at the least budget and
/// at the usual one.
const WORTH_A_PILOT: [Duration; 2] = [Duration::from_secs(3), Duration::from_secs(30)];

/// The time of one core, by estimate, that a search with no budget may add to settle its choice.
pub(crate) const MOST_REFINING: Duration = Duration::from_secs(3);

/// One round's work on each of its columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Step {
    pub(crate) objective: Objective,
    pub(crate) depth: u32,
    /// The budget of all the column's samples together.
    pub(crate) budget: Budget,
}

impl Step {
    /// How many samples a column gets, and the budget of each.
    pub(crate) fn samples(self) -> (u16, Budget) {
        if self.objective != Objective::Average || self.budget == Budget::EXACT {
            return (1, self.budget);
        }
        (
            1 << REPLICATE_DOUBLINGS,
            self.budget.halved(REPLICATE_DOUBLINGS),
        )
    }

    /// Roughly its work, against that of the search's other steps.
    pub(crate) fn cost(self) -> f64 {
        match self.objective {
            Objective::Average => self.budget.weight(),
            _ => f64::from(30_u32.pow(self.depth.min(7) - 1)) * self.budget.weight().sqrt(),
        }
    }

    /// The step that follows it while the choice is unsettled.
    pub(crate) fn larger(self) -> Option<Self> {
        let doublings = match self.objective {
            Objective::Average => 1,
            _ => REFINING_DOUBLINGS,
        };
        let budget = Budget::from_doublings(self.budget.doublings() + doublings)?;
        Some(Self { budget, ..self })
    }

    /// The steps that lead up to it, and then itself. They give an early estimate, and under
    /// `points` the error.
    fn with_smaller_steps(self) -> Vec<Self> {
        let mut budgets = vec![self.budget];
        if self.objective == Objective::Average {
            budgets.extend((self.budget.halved(4) >= PILOT).then_some(PILOT));
        } else {
            // A budget that is nearly the same would say nothing of the error.
            let smaller = |own: &Budget| {
                (own.doublings() >= REFINING_DOUBLINGS).then(|| own.halved(LEAD_UP_HALVINGS))
            };
            let most = if self.depth < SLOW_DEPTH {
                1
            } else {
                usize::MAX
            };
            budgets.extend(std::iter::successors(smaller(&self.budget), smaller).take(most));
        }
        let steps = budgets.into_iter().rev();
        steps.map(|budget| Self { budget, ..self }).collect()
    }
}

/// What a search does, in order.
#[derive(Clone, Debug)]
pub(crate) struct SamplingSchedule {
    pub(crate) steps: Vec<Step>,
    /// The depth that it is to reach. A search that deepens until its time is up has none.
    pub(crate) depth: Option<u32>,
    /// Whether larger steps follow until the choice is settled.
    pub(crate) refines: bool,
    pub(crate) is_timed: bool,
}

impl SamplingSchedule {
    /// `exact_time` is what an exact search should take one core, if somebody may interrupt it.
    pub(crate) fn new(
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
        let final_step = step(last, budget(last));
        if final_step.budget == Budget::EXACT {
            if let Some(pilot) = pilot {
                steps.extend(step(last, pilot).with_smaller_steps());
            }
            steps.push(final_step);
        } else {
            steps.extend(final_step.with_smaller_steps());
        }
        Self {
            steps,
            depth,
            refines: settings.budget.is_none(),
            is_timed,
        }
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
        Objective::Average => &[21],
        _ if discs <= FEW_DISCS => &[16, 14, 12, 9, 5, 2, 0],
        _ => &[16, 12, 10, 7, 3, 1, 0],
    };
    Budget::doublings_of(by_depth[(depth as usize).min(by_depth.len()) - 1])
}
