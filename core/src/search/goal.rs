//! What a search computes.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Advice, Budget};
use crate::hash::hash_words;
use crate::network::Network;
use crate::{Mode, Rules};

/// What a column's value means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Objective {
    /// Mean points over the depth, if later columns are chosen at random.
    Average,
    /// Mean points over the depth, if each later column is the best for its disc.
    Points,
    /// Mean points to the game's end, with the network's estimate at the horizon.
    #[default]
    Game,
}

impl Objective {
    /// Columns within this many points of each other are as good as tied.
    pub fn tie(self) -> f64 {
        match self {
            Self::Game => Advice::TIE,
            Self::Average | Self::Points => 10.0,
        }
    }

    /// Whether a column that is `gap` behind the best would be no more than a tie ahead, were its
    /// value two standard errors too low.
    pub(crate) fn is_settled(self, gap: f64, std_error: f64) -> bool {
        gap + self.tie() >= 2.0 * std_error
    }

    /// Whether the network chooses which lines are searched.
    #[inline(always)]
    pub(crate) fn is_selective(self, budget: Budget) -> bool {
        self == Self::Game && budget != Budget::EXACT
    }
}

/// The text names no objective.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the objectives are game, points and average")]
pub struct BadObjective;

impl FromStr for Objective {
    type Err = BadObjective;

    fn from_str(text: &str) -> Result<Self, BadObjective> {
        let all = [Self::Average, Self::Points, Self::Game];
        all.into_iter()
            .find(|known| known.to_string().eq_ignore_ascii_case(text))
            .ok_or(BadObjective)
    }
}

impl fmt::Display for Objective {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Everything besides a node that the node's value depends on.
#[derive(Clone, Debug)]
pub struct Goal {
    pub(crate) objective: Objective,
    pub(crate) rules: Rules,
    pub(crate) network: Network,
    /// Keeps different goals apart in one table.
    pub(crate) salt: u64,
}

impl Goal {
    /// The network's [gain](Network::gain), which is that at the usual chance of a gray. Searching
    /// gains more where grays are fewer, by a slope that is fitted to arenas.
    pub fn gain(&self) -> f64 {
        const SLOPE: f64 = 3.6;
        let gain = self.network.gain();
        if self.rules.mode() == Mode::Hardcore {
            return gain;
        }
        let fewer_grays = Rules::DEFAULT_GRAY_CHANCE - self.rules.gray_chance();
        gain + (gain - 1.0) * (SLOPE * fewer_grays).max(-1.0)
    }

    /// With no `network`, `game` uses the embedded one. The other objectives use none.
    pub fn new(objective: Objective, rules: Rules, network: Option<Network>) -> Self {
        let is_game = objective == Objective::Game;
        let network = network
            .filter(|_| is_game)
            .unwrap_or_else(|| Network::embedded(rules.mode()))
            .under(rules);
        let salt = hash_words([
            objective as u64,
            rules.mode() as u64,
            rules.gray_chance().to_bits(),
            if is_game {
                network.checksum().into()
            } else {
                0
            },
        ]);
        Self {
            objective,
            rules,
            network,
            salt,
        }
    }

    /// The objective.
    pub fn objective(&self) -> Objective {
        self.objective
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The network at the horizon of `game`.
    pub fn network(&self) -> &Network {
        &self.network
    }
}
