//! The depth and budget of each round of a search.

use super::{Budget, MAX_DEPTH, Objective, Settings};
use crate::{Column, Position};

/// The budget at which `game` gives up on settling, when no limit is given.
const DEFAULT_CAP: Budget = Budget::doublings_of(15);
/// Rounds up to this budget take about as long as a message to a worker.
const SLIGHT: Budget = Budget::doublings_of(8);
/// Past that, a search with no clock grows by this many doublings a round. Few rounds waste
/// little work, and cost a cluster few round trips.
const STRIDE: usize = 4;

/// The effort of one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub(super) depth: u32,
    /// Under `game`, the best column's.
    pub(super) budget: Budget,
    /// Whether the search ends here if its choice is settled.
    pub(super) may_settle: bool,
    /// Whether it may end here for that reason, or for lack of time.
    pub(super) may_be_last: bool,
}

impl Step {
    fn new(depth: u32, budget: Budget) -> Self {
        Self { depth, budget, may_settle: false, may_be_last: false }
    }

    /// Whether it is too small to be worth sharing with workers.
    pub(super) fn is_slight(self, objective: Objective) -> bool {
        objective.is_selective(self.budget) && self.budget <= SLIGHT
    }
}

/// The steps of a search, in order.
pub(super) fn steps(position: &Position, settings: &Settings) -> Vec<Step> {
    match settings.objective.is_selective(settings.budget.unwrap_or(DEFAULT_CAP)) {
        true => selective_steps(settings),
        false => full_width_steps(position, settings),
    }
}

/// One drop, and then a budget that grows.
fn selective_steps(settings: &Settings) -> Vec<Step> {
    let depth = settings.depth.unwrap_or(MAX_DEPTH);
    let given = settings.budget.or(match (settings.depth, settings.time) {
        // The most that reaches no further than the depth asked for, and a little to spare.
        (Some(depth), _) => Some(Budget::doublings_of((3 * depth as u8).saturating_sub(2))),
        (None, time) => time.map(|_| Budget::MOST),
    });
    let last = given.unwrap_or(DEFAULT_CAP).doublings();
    let stride = if settings.time.is_some() { 1 } else { STRIDE };
    let mut doublings: Vec<u32> = (SLIGHT.doublings() + 1..=last).rev().step_by(stride).collect();
    doublings.extend((1..=last.min(SLIGHT.doublings())).rev());
    let deeper = doublings.into_iter().rev().filter(|_| depth > 1).map(|doublings| {
        let budget = Budget::doublings_of(doublings as u8);
        let may_settle = given.is_none() && budget >= SLIGHT;
        Step { depth, budget, may_settle, may_be_last: may_settle }
    });
    let first = Step { may_be_last: settings.time.is_some(), ..Step::new(1, Budget::LEAST) };
    std::iter::once(first).chain(deeper).collect()
}

/// One depth after another.
fn full_width_steps(position: &Position, settings: &Settings) -> Vec<Step> {
    let is_timed = settings.time.is_some();
    let last = settings.depth.unwrap_or(match settings.objective {
        _ if is_timed => MAX_DEPTH,
        Objective::Game => 1,
        _ => position.clock().drops_left().min(5),
    });
    let budget = |depth| {
        settings.budget.unwrap_or_else(|| default_budget(position, settings.objective, depth))
    };
    // With no deadline, earlier rounds only give Ctrl-C something to print, so they are kept cheap.
    let depths = (1..=last).filter(|&depth| is_timed || depth <= 3 || depth + 1 != last);
    let cheap = |depth| {
        if depth == last { budget(last) } else { budget(last).min(Budget::doublings_of(14)) }
    };
    depths
        .map(|depth| Step::new(depth, if is_timed { budget(depth) } else { cheap(depth) }))
        .collect()
}

fn default_budget(position: &Position, objective: Objective, depth: u32) -> Budget {
    /// A board with no more discs than this branches little, and can afford more.
    const FEW_DISCS: usize = 12;

    let discs: usize =
        Column::ALL.iter().map(|&column| position.board().grid().height(column)).sum();
    let by_depth: &[u8] = match objective {
        Objective::Average => &[20],
        _ if discs <= FEW_DISCS => &[16, 14, 12, 9, 5, 2, 0],
        _ => &[16, 12, 10, 7, 3, 1, 0],
    };
    Budget::doublings_of(by_depth[(depth as usize).min(by_depth.len()) - 1])
}
