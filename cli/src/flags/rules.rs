//! Which game is played.

use clap::Args;
use drop7_core::{Mode, Rules};
use drop7_session::Given;
use drop7_text::Chance;

use crate::failure::bad_input;

#[derive(Args)]
pub(crate) struct RulesFlags {
    /// hardcore (or blitz), normal (or classic), or sequence [default: hardcore, unless a picture shows another]
    #[arg(long)]
    pub(crate) mode: Option<Mode>,
    /// The chance that a dealt disc is gray, outside Hardcore, such as 0.2 or 1/8 [default: 0.31]
    #[arg(long, value_name = "P")]
    pub(crate) gray_chance: Option<Chance>,
}

impl RulesFlags {
    pub(crate) fn given(&self) -> Given {
        Given {
            mode: self.mode,
            gray_chance: self.gray_chance.map(|Chance(chance)| chance),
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
            .is_some_and(|Chance(given)| given != rules.gray_chance())
        {
            return Err(bad_input(
                "Hardcore deals no grays, so --gray-chance needs --mode normal or sequence",
            ));
        }
        Ok(rules)
    }
}
