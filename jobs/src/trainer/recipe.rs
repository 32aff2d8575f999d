//! What a run sets out to do, and how far it has got.

use std::fmt;

use drop7_core::Mode;
use drop7_core::network::Network;
use drop7_core::search::Budget;
use serde::{Deserialize, Serialize};

use super::SelfPlayJob;

/// The settings of a run. A checkpoint keeps them.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    /// The mode to learn.
    pub mode: Mode,
    /// Moves of self-play in all.
    pub moves: u64,
    /// The learning rate at its highest. It falls in a line to the run's end.
    pub rate: f32,
    /// Games played with each version of the network.
    pub round_games: u32,
    /// Fixes the first weights and every game.
    pub seed: u64,
    /// Each label is a mean over this many draws of the next disc.
    #[serde(default = "every_disc")]
    pub draws: u32,
    /// If given, each label is instead a search with this budget, rounded down to a power of two.
    pub budget: Option<u32>,
}

fn every_disc() -> u32 {
    Recipe::EVERY_DISC
}

/// The counts that a run resumes from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Progress {
    /// Moves played.
    pub moves: u64,
    /// Games played.
    pub games: u64,
    /// Gradient steps taken.
    pub steps: u64,
    /// A point for each hundredth of the run.
    pub curve: Vec<CurvePoint>,
}

/// How self-play went over one interval of the run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CurvePoint {
    /// Moves played by the interval's end.
    pub moves: u64,
    /// Games in the interval that opened on grays and had no run of random moves.
    pub games: u64,
    /// Their mean score.
    pub mean_score: f64,
    /// The root mean square of the network's error on its samples, in points.
    pub error: f64,
}

impl Recipe {
    /// The most draws for a label.
    pub const MAX_DRAWS: u32 = 64;
    /// With this many draws or more, a label weighs every disc by its chance.
    pub const EVERY_DISC: u32 = 7;
    /// The largest budget for a label. A game then takes a core several seconds.
    pub const MAX_BUDGET: u32 = 4096;

    pub(crate) fn job(&self, network: Network) -> SelfPlayJob {
        let budget = self
            .budget
            .and_then(u32::checked_ilog2)
            .and_then(Budget::from_doublings);
        SelfPlayJob::new(Some(network), self.mode.into(), self.draws, budget)
    }

    pub(crate) fn rate_at(&self, progress: &Progress) -> f32 {
        const WARM_UP_STEPS: f32 = 200.0;
        let left = 1.0 - (progress.moves as f32 / self.moves as f32).min(1.0);
        self.rate * ((progress.steps + 1) as f32 / WARM_UP_STEPS).min(1.0) * (left + 0.005)
    }
}

/// The flags that give this recipe.
impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            mode,
            moves,
            rate,
            round_games,
            seed,
            draws,
            budget,
        } = self;
        write!(
            f,
            "--mode {mode} --moves {moves} --rate {rate} --round-games {round_games} --seed {seed} "
        )?;
        match budget {
            Some(budget) => write!(f, "--budget {budget}"),
            None => write!(f, "--draws {draws}"),
        }
    }
}
