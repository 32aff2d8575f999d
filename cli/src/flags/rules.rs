//! Which game is played.

use clap::Args;
use drop7_core::{Mode, Rules};

use crate::failure::bad_input;

#[derive(Args, Clone)]
pub(crate) struct RulesFlags {
    /// hardcore (or blitz), normal (or classic), or sequence [default: hardcore, unless a picture shows another]
    #[arg(long)]
    pub(crate) mode: Option<Mode>,
    /// The chance that a dealt disc is gray, outside Hardcore
    #[arg(long, value_name = "P", default_value_t = Rules::DEFAULT_GRAY_CHANCE)]
    pub(crate) gray_chance: f64,
}

impl RulesFlags {
    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        self.rules_or(None)
    }

    /// With the mode that was `read`, unless one was given.
    pub(crate) fn rules_or(&self, read: Option<Mode>) -> anyhow::Result<Rules> {
        Rules::new(self.mode.or(read).unwrap_or_default(), self.gray_chance).map_err(bad_input)
    }
}
