//! The parts of messages that several kinds of work share. All that arrives is checked.

use drop7_core::network::Network;
use drop7_core::search::{BadBudget, Budget, Objective};
use drop7_core::{Mode, Rules};
pub use drop7_proto::BadMessage;
use drop7_proto::v1;

use crate::SIGNATURE;

/// No game can score this much, and sums of scores below it cannot overflow.
pub const MAX_SCORE: u64 = 1 << 36;

/// A refusal for this reason.
pub fn bad(why: impl ToString) -> BadMessage {
    BadMessage(why.to_string())
}

/// A job's message. A network other than the embedded one travels with it.
pub fn encode_job(rules: Rules, network: Option<&Network>, kind: v1::job::Kind) -> v1::Job {
    let network = network.filter(|network| !network.is_embedded());
    v1::Job {
        signature: SIGNATURE,
        rules: Some(encode_rules(rules)),
        network: network
            .map(|network| network.as_bytes().to_vec())
            .unwrap_or_default(),
        kind: Some(kind),
        ..Default::default()
    }
}

/// The network that came with a job, if any did.
pub fn decode_network(job: &v1::Job) -> Result<Option<Network>, BadMessage> {
    (!job.network.is_empty())
        .then(|| Network::from_bytes(&job.network))
        .transpose()
        .map_err(bad)
}

/// The inverse of [`Budget::doublings`].
pub fn decode_budget(doublings: u32) -> Result<Budget, BadMessage> {
    Budget::from_doublings(doublings).ok_or_else(|| bad(BadBudget))
}

pub(crate) fn encode_rules(rules: Rules) -> v1::Rules {
    let mode = v1::Mode::from_str_name(&format!("MODE_{}", rules.mode()).to_uppercase());
    let mode = mode.expect("the protocol names every mode");
    v1::Rules {
        mode: mode.into(),
        gray_chance: Some(rules.gray_chance()),
    }
}

/// Absent rules are Hardcore.
pub fn decode_rules(rules: Option<v1::Rules>) -> Result<Rules, BadMessage> {
    let rules = rules.unwrap_or_default();
    let mode = match v1::Mode::try_from(rules.mode).map_err(|_| bad("unknown mode"))? {
        v1::Mode::Unspecified | v1::Mode::Hardcore => Mode::Hardcore,
        v1::Mode::Normal => Mode::Normal,
        v1::Mode::Sequence => Mode::Sequence,
    };
    Rules::new(
        mode,
        rules.gray_chance.unwrap_or(Rules::DEFAULT_GRAY_CHANCE),
    )
    .map_err(bad)
}

/// The number for `objective`.
pub fn encode_objective(objective: Objective) -> i32 {
    let objective = v1::Objective::from_str_name(&format!("OBJECTIVE_{objective}").to_uppercase());
    objective
        .expect("the protocol names every objective")
        .into()
}

/// `None` if it is unspecified.
pub fn decode_objective(objective: i32) -> Result<Option<Objective>, BadMessage> {
    Ok(
        match v1::Objective::try_from(objective).map_err(|_| bad("unknown objective"))? {
            v1::Objective::Unspecified => None,
            v1::Objective::Average => Some(Objective::Average),
            v1::Objective::Points => Some(Objective::Points),
            v1::Objective::Game => Some(Objective::Game),
        },
    )
}

/// A message as text, which a page can pass on without reading it.
pub fn to_text(message: &impl prost::Message) -> String {
    data_encoding::BASE64.encode(&message.encode_to_vec())
}

/// The inverse of [`to_text`].
pub fn from_text<M: prost::Message + Default>(text: &str) -> Result<M, BadMessage> {
    let bytes = data_encoding::BASE64.decode(text.as_bytes()).map_err(bad)?;
    M::decode(&bytes[..]).map_err(bad)
}
