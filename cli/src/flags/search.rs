//! How to search.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use drop7_core::Mode;
use drop7_core::network::Network;
use drop7_core::search::{Budget, Objective, Settings};
use drop7_storage as storage;

use crate::failure::bad_input;

#[derive(Args)]
#[command(next_help_heading = "Search")]
pub(crate) struct SearchFlags {
    /// game: points to the game's end; points: best play over the depth; average: random play over it
    #[arg(long, default_value_t = Objective::Game)]
    objective: Objective,
    /// Drops to look ahead, the one in hand included, from 1 to 12
    #[arg(long, value_name = "N")]
    depth: Option<u32>,
    /// Time for a move, such as 250ms or 2s. In a game it is the mean: clear moves save for close ones
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// Follow about this many outcomes of chance. More is slower and nearer exact
    #[arg(long, value_name = "N")]
    budget: Option<Budget>,
    /// Never sample, however long it takes
    #[arg(long, conflicts_with = "budget")]
    exact: bool,
    /// A network from `drop7 train`, instead of the embedded one
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl SearchFlags {
    /// Without a `mode`, a network for any mode is accepted.
    pub(crate) fn settings(&self, mode: Option<Mode>) -> anyhow::Result<Settings> {
        let mut settings = Settings::new(self.objective);
        settings.depth = self.depth;
        settings.time = self.time;
        settings.budget = self.exact.then_some(Budget::EXACT).or(self.budget);
        settings.check(Mode::default()).map_err(bad_input)?;
        if let Some(path) = &self.network {
            if self.objective != Objective::Game {
                return Err(bad_input(
                    "only --objective game uses a network; leave out --network",
                ));
            }
            let bytes = storage::read(path, Network::MAX_FILE_BYTES).map_err(bad_input)?;
            let network = Network::from_bytes(&bytes)
                .map_err(|error| bad_input(format!("{path:?}: {error}")))?;
            settings.network = Some(network);
        }
        if let Some(mode) = mode {
            settings.check(mode).map_err(bad_input)?;
        }
        Ok(settings)
    }

    /// For the app's Sequence game, which follows a plan and is not searched move by move.
    pub(crate) fn refuse_all_but_time(&self) -> anyhow::Result<()> {
        let is_plain = self.objective == Objective::Game && self.network.is_none();
        if is_plain && self.depth.is_none() && self.budget.is_none() && !self.exact {
            return Ok(());
        }
        Err(bad_input(
            "the app's Sequence game follows a plan, so of the search flags it takes only --time",
        ))
    }
}

/// A bare number is seconds.
pub(crate) fn parse_time(text: &str) -> Result<Duration, String> {
    let seconds = text
        .parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time = seconds.or_else(|| humantime::parse_duration(text).ok());
    time.filter(|&time| time <= Settings::MAX_TIME)
        .ok_or_else(|| "give a time such as 250ms, 2s or 5m, up to 24h".into())
}
