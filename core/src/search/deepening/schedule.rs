//! The depth and budget of each round under `game`, and the limits of the race that follows.

use std::collections::VecDeque;
use std::time::Duration;

use crate::Position;
use crate::search::{Budget, MAX_DEPTH, Settings};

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
pub(crate) struct RoundEffort {
    pub(crate) depth: u32,
    /// The best column's budget.
    pub(crate) budget: Budget,
}

/// How long a race goes on.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RaceLimits {
    /// In the units of a budget.
    pub(crate) effort: f64,
    pub(crate) ends_when_settled: bool,
    /// The drops that rollouts look ahead, if that was given.
    pub(crate) horizon: Option<u32>,
}

/// What a search does, in order.
#[derive(Clone)]
pub(crate) struct Schedule {
    /// The rounds to come.
    pub(crate) steps: VecDeque<RoundEffort>,
    /// `None` if no race follows the rounds.
    pub(crate) race_limits: Option<RaceLimits>,
}

impl Schedule {
    pub(crate) fn new(position: &Position, settings: &Settings) -> Self {
        match settings.budget {
            Some(Budget::EXACT) => Self {
                steps: exact_steps(position, settings),
                race_limits: None,
            },
            _ => Self::selective(settings),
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

        let race_limits = RaceLimits {
            effort: effort.weight(),
            ends_when_settled: !settings.is_limited(),
            horizon: settings.depth,
        };
        Self {
            steps: doubling_steps(depth, last),
            race_limits: races.then_some(race_limits),
        }
    }
}

/// With a time, one depth after another. Without, selective rounds give Ctrl-C something to print.
fn exact_steps(position: &Position, settings: &Settings) -> VecDeque<RoundEffort> {
    let last = settings
        .full_width_depth(position.clock())
        .unwrap_or(MAX_DEPTH);
    let (selective, first_exact) = match settings.time {
        Some(_) => (Budget::LEAST, 1),
        None => (Budget::for_depth(last).min(TOO_LITTLE_TO_RACE), last),
    };
    let mut steps = doubling_steps(last, selective);
    steps.extend((first_exact..=last).map(|depth| RoundEffort {
        depth,
        budget: Budget::EXACT,
    }));
    steps
}

/// One drop, and then rounds of that `depth` whose budget doubles up to `last`.
fn doubling_steps(depth: u32, last: Budget) -> VecDeque<RoundEffort> {
    let step = |doublings| RoundEffort {
        depth: if doublings == 0 { 1 } else { depth },
        budget: Budget::doublings_of(doublings as u8),
    };
    (0..=last.doublings()).map(step).collect()
}
