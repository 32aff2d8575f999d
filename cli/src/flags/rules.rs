//! Which game is played.

use clap::Args;
use drop7_core::{Mode, Rules};

use crate::failure::bad_input;

#[derive(Args, Clone)]
pub(crate) struct RulesFlags {
    /// hardcore (or blitz), normal (or classic), or sequence
    #[arg(long, default_value_t = Mode::Hardcore)]
    mode: Mode,
    /// The chance that a dealt disc is gray, outside Hardcore
    #[arg(long, value_name = "P", default_value_t = Rules::DEFAULT_GRAY_CHANCE)]
    gray_chance: f64,
}

impl RulesFlags {
    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        Rules::new(self.mode, self.gray_chance).map_err(bad_input)
    }
}
