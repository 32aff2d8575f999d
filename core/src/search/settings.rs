//! How long and how carefully to search.

use std::time::Duration;

use super::{Budget, Goal, MAX_DEPTH, Objective};
use crate::network::Network;
use crate::{Clock, Mode, Rules};

/// A search, as the player asks for it. What is left out gets a default that suits the position.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// What a column's value means.
    pub objective: Objective,
    /// Drops to look ahead, the one in hand included.
    pub depth: Option<u32>,
    /// The time of the average move. See [`TimeManager`](crate::search::TimeManager).
    pub time: Option<Duration>,
    /// How much branching to allow.
    pub budget: Option<Budget>,
    /// A network to use instead of the embedded one.
    pub network: Option<Network>,
    /// Under `game`, saves the rollouts that only find a column's risk, which then counts only the
    /// lines searched or raced. It changes no value and no choice.
    pub skips_risk: bool,
}

/// Why the settings cannot be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadSettings {
    /// The depth is out of range.
    #[error("the depth must be from 1 to {MAX_DEPTH}")]
    Depth,
    /// The time is out of range.
    #[error("the time must be at most 24 hours")]
    Time,
    /// The network plays another mode.
    #[error("the network was not trained for {0} mode")]
    Network(Mode),
}

impl Settings {
    /// The longest time that can be given.
    pub const MAX_TIME: Duration = Duration::from_hours(24);

    /// The default search for `objective`.
    pub fn new(objective: Objective) -> Self {
        Self {
            objective,
            ..Self::default()
        }
    }

    /// Whether a depth, a time or a budget is given.
    pub fn is_limited(&self) -> bool {
        self.depth.is_some() || self.time.is_some() || self.budget.is_some()
    }

    /// The depth of a search that tries every column. With only a time, it deepens until that is up.
    pub(crate) fn full_width_depth(&self, clock: Clock) -> Option<u32> {
        self.depth.or(match self.objective {
            _ if self.time.is_some() => None,
            Objective::Game => Some(1),
            _ => Some(clock.drops_left().min(5)),
        })
    }

    /// What a search with these settings computes under `rules`.
    pub(crate) fn goal(&self, rules: Rules) -> Goal {
        Goal::new(self.objective, rules, self.network.clone())
    }

    /// Checks the settings for a game of `mode`.
    pub fn check(&self, mode: Mode) -> Result<(), BadSettings> {
        if self
            .depth
            .is_some_and(|depth| !(1..=MAX_DEPTH).contains(&depth))
        {
            return Err(BadSettings::Depth);
        }
        if self.time.is_some_and(|time| time > Self::MAX_TIME) {
            return Err(BadSettings::Time);
        }
        match &self.network {
            Some(network) if !network.suits(mode) => Err(BadSettings::Network(mode)),
            _ => Ok(()),
        }
    }
}
