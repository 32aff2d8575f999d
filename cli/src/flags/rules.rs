//! Which game is played.

use clap::Args;
use drop7_core::{Mode, Rules};
use drop7_session::Given;

use crate::failure::bad_input;

#[derive(Args)]
pub(crate) struct RulesFlags {
    /// hardcore (or blitz), normal (or classic), or sequence [default: hardcore, unless a picture shows another]
    #[arg(long)]
    pub(crate) mode: Option<Mode>,
    /// The chance that a dealt disc is gray, outside Hardcore [default: 0.31]
    #[arg(long, value_name = "P")]
    pub(crate) gray_chance: Option<f64>,
}

impl RulesFlags {
    pub(crate) fn given(&self) -> Given {
        Given {
            mode: self.mode,
            gray_chance: self.gray_chance,
            ..Given::default()
        }
    }

    pub(crate) fn rules(&self) -> anyhow::Result<Rules> {
        self.rules_or(None)
    }

    /// With the mode that was `read`, unless one was given.
    pub(crate) fn rules_or(&self, read: Option<Mode>) -> anyhow::Result<Rules> {
        let given = Given {
            mode: self.mode.or(read),
            ..self.given()
        };
        let rules = given.rules().map_err(bad_input)?;
        if self
            .gray_chance
            .is_some_and(|given| given != rules.gray_chance())
        {
            return Err(bad_input(
                "Hardcore deals no grays, so --gray-chance needs --mode normal or sequence",
            ));
        }
        Ok(rules)
    }
}
