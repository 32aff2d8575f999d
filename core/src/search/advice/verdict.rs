//! What advice comes to, in one word. Every front end words this, and judges nothing itself.

use serde::{Deserialize, Serialize};

use crate::search::{Advice, Objective};

/// A lead is clear if it is this many standard errors. Errors have long tails, so two is too few.
const CLEAR_ERRORS: f64 = 3.0;
/// More time is advised if it is expected to gain this part of a tie.
const WORTHWHILE_GAIN: f64 = 0.5;
/// After this many rollouts, what is left of an error is mostly the network's, and time removes little.
const AMPLE_ROLLOUTS: u64 = 5000;

/// How sure the choice of column is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// In every column, every line that was tried ends the game.
    Lost,
    /// There is no other move.
    OnlyMove,
    /// The best column leads every other by far more than the search may be wrong by.
    Clear,
    /// The best column is probably ahead, and more time is unlikely to gain anything.
    Likely,
    /// Its [ties](Advice::ties) will do as well, and more time is unlikely to gain anything.
    Tied,
    /// More time may well find a better column.
    Open,
}

impl Verdict {
    /// Reads every field of `advice` but its verdict.
    pub(crate) fn of(advice: &Advice) -> Self {
        let is_clear = advice
            .gaps()
            .all(|(_, gap, error)| gap >= CLEAR_ERRORS * error);
        match advice.margin {
            _ if advice.is_lost() => Self::Lost,
            None => Self::OnlyMove,
            _ if !advice.settled && is_worth_more_time(advice) => Self::Open,
            Some(margin) if !advice.settled || margin <= advice.objective.tie() => Self::Tied,
            _ if is_clear => Self::Clear,
            _ => Self::Likely,
        }
    }
}

fn is_worth_more_time(advice: &Advice) -> bool {
    let gain: f64 = advice
        .gaps()
        .map(|(_, gap, error)| expected_regret(gap, error))
        .sum();
    match (advice.objective, advice.rollouts) {
        // A search with no race is now and then wrong by many times its error.
        (Objective::Game, 0) => true,
        (Objective::Game, AMPLE_ROLLOUTS..) => false,
        _ => gain > WORTHWHILE_GAIN * advice.objective.tie(),
    }
}

/// What knowing the truth about a column that seems `gap` behind would gain on average. It is a
/// parabola through the normal loss function, with a longer tail.
fn expected_regret(gap: f64, error: f64) -> f64 {
    let nearness = 1.0 - gap / (2.5 * error);
    if nearness > 0.0 {
        0.4 * error * nearness * nearness
    } else {
        0.0
    }
}
