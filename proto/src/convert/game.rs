//! The terms of `game.proto`.

use drop7_core::search::Objective;
use drop7_core::{Mode, Rules};

use super::{BadMessage, bad};
use crate::v1;

pub(super) fn encode_rules(rules: Rules) -> v1::Rules {
    let mode = v1::Mode::from_str_name(&format!("MODE_{}", rules.mode()).to_uppercase());
    let mode = mode.expect("the protocol names every mode");
    v1::Rules { mode: mode.into(), gray_chance: Some(rules.gray_chance()) }
}

pub(super) fn decode_rules(rules: Option<v1::Rules>) -> Result<Rules, BadMessage> {
    let rules = rules.unwrap_or_default();
    let mode = match v1::Mode::try_from(rules.mode).map_err(|_| bad("unknown mode"))? {
        v1::Mode::Unspecified | v1::Mode::Hardcore => Mode::Hardcore,
        v1::Mode::Normal => Mode::Normal,
        v1::Mode::Sequence => Mode::Sequence,
    };
    Rules::new(mode, rules.gray_chance.unwrap_or(Rules::DEFAULT_GRAY_CHANCE)).map_err(bad)
}

pub(super) fn encode_objective(objective: Objective) -> i32 {
    let objective = v1::Objective::from_str_name(&format!("OBJECTIVE_{objective}").to_uppercase());
    objective.expect("the protocol names every objective").into()
}

pub(super) fn decode_objective(objective: i32) -> Result<Option<Objective>, BadMessage> {
    Ok(match v1::Objective::try_from(objective).map_err(|_| bad("unknown objective"))? {
        v1::Objective::Unspecified => None,
        v1::Objective::Average => Some(Objective::Average),
        v1::Objective::Points => Some(Objective::Points),
        v1::Objective::Game => Some(Objective::Game),
    })
}
