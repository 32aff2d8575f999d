//! The depth and budget of each round of a search, and the limits of the race that follows.

use std::time::Duration;

use super::{Budget, MAX_DEPTH, Objective, Settings};
use crate::{Column, Position};

/// The effort at which `game` gives up on settling, when no limit is given.
const DEFAULT_CAP: Budget = Budget::doublings_of(13);
/// The budget of the last round before a race. Four times as much left the race's answer no better.
const BEFORE_RACE: Budget = Budget::doublings_of(6);
/// With no more effort or time than this, a race would not get through two passes, and further
/// rounds are the better buy.
const TOO_LITTLE_TO_RACE: Budget = Budget::doublings_of(10);
const TOO_SHORT_TO_RACE: Duration = Duration::from_millis(100);

/// The effort of one round.
#[derive(Clone, Copy, Debug)]
pub(super) struct RoundEffort {
    pub(super) depth: u32,
    /// Under `game`, the best column's.
    pub(super) budget: Budget,
    /// Whether the search may end here for lack of time.
    pub(super) may_be_last: bool,
}

impl RoundEffort {
    fn new(depth: u32, budget: Budget) -> Self {
        Self {
            depth,
            budget,
            may_be_last: false,
        }
    }
}

/// How long a race goes on.
#[derive(Clone, Copy, Debug)]
pub(super) struct RaceLimits {
    /// In the units of a budget.
    pub(super) effort: f64,
    pub(super) ends_when_settled: bool,
    /// The drops that rollouts look ahead, if that was given.
    pub(super) horizon: Option<u32>,
}

/// What a search does, in order.
pub(super) struct Schedule {
    pub(super) steps: Vec<RoundEffort>,
    pub(super) race_limits: Option<RaceLimits>,
}

impl Schedule {
    pub(super) fn new(position: &Position, settings: &Settings) -> Self {
        match settings
            .objective
            .is_selective(settings.budget.unwrap_or(DEFAULT_CAP))
        {
            true => Self::selective(settings),
            false => Self {
                steps: full_width_steps(position, settings),
                race_limits: None,
            },
        }
    }

    /// One drop, then a budget that doubles, and then a race with whatever effort is left.
    fn selective(settings: &Settings) -> Self {
        let depth = settings.depth.unwrap_or(MAX_DEPTH);
        let effort = match (settings.budget, settings.depth, settings.time) {
            _ if depth == 1 => Budget::LEAST,
            (Some(budget), ..) => budget,
            (None, Some(depth), None) => Budget::for_depth(depth).min(DEFAULT_CAP),
            (None, Some(depth), Some(_)) => Budget::for_depth(depth),
            (None, None, Some(_)) => Budget::MOST,
            (None, None, None) => DEFAULT_CAP,
        };
        let races = effort > TOO_LITTLE_TO_RACE;
        let is_hurried = settings.time.is_some_and(|time| time <= TOO_SHORT_TO_RACE);
        let last = if races && !is_hurried {
            BEFORE_RACE
        } else {
            effort.min(TOO_LITTLE_TO_RACE)
        };

        let first = RoundEffort {
            may_be_last: settings.time.is_some(),
            ..RoundEffort::new(1, Budget::LEAST)
        };
        let deeper = (1..=last.doublings())
            .map(|at| RoundEffort::new(depth, Budget::doublings_of(at as u8)));
        let race_limits = RaceLimits {
            effort: effort.weight(),
            ends_when_settled: !settings.is_limited(),
            horizon: settings.depth,
        };
        Self {
            steps: std::iter::once(first).chain(deeper).collect(),
            race_limits: races.then_some(race_limits),
        }
    }
}

/// One depth after another.
fn full_width_steps(position: &Position, settings: &Settings) -> Vec<RoundEffort> {
    let is_timed = settings.time.is_some();
    let last = settings.depth.unwrap_or(match settings.objective {
        _ if is_timed => MAX_DEPTH,
        Objective::Game => 1,
        _ => position.clock().drops_left().min(5),
    });
    let budget = |depth| {
        settings
            .budget
            .unwrap_or_else(|| default_budget(position, settings.objective, depth))
    };
    // With no deadline, earlier rounds only give Ctrl-C something to print, so they are kept cheap.
    let depths = (1..=last).filter(|&depth| is_timed || depth <= 3 || depth + 1 != last);
    let cheap = |depth| {
        if depth == last {
            budget(last)
        } else {
            budget(last).min(Budget::doublings_of(14))
        }
    };
    depths
        .map(|depth| {
            RoundEffort::new(
                depth,
                if is_timed {
                    budget(depth)
                } else {
                    cheap(depth)
                },
            )
        })
        .collect()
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
