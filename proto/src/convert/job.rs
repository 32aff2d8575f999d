//! Jobs.

use std::time::Duration;

use drop7_core::arena::Player;
use drop7_core::network::Network;
use drop7_core::search::{BadBudget, Budget, Goal, SIGNATURE, Settings};
use drop7_core::work::Job;

use super::game::{decode_objective, decode_rules, encode_objective, encode_rules};
use super::{BadMessage, bad};
use crate::v1::{self, job::Kind};

/// The message for `job`. A network other than the embedded one travels with it.
pub fn encode_job(job: &Job) -> v1::Job {
    let (rules, network, kind) = match job {
        Job::Search(goal) => {
            (goal.rules(), Some(goal.network()), Kind::Search(encode_objective(goal.objective())))
        }
        Job::Arena(player) => {
            let network = player.search().and_then(|search| search.network.as_ref());
            (player.rules(), network, Kind::Arena(encode_player(player)))
        }
        Job::SelfPlay(network, rules) => (*rules, Some(network), Kind::SelfPlay(v1::SelfPlay {})),
    };
    let network = network.filter(|network| !network.is_embedded());
    v1::Job {
        signature: SIGNATURE,
        rules: Some(encode_rules(rules)),
        network: network.map(|network| network.as_bytes().to_vec()).unwrap_or_default(),
        kind: Some(kind),
    }
}

fn encode_player(player: &Player) -> v1::Player {
    let search = player.search();
    v1::Player {
        objective: search.map_or(0, |search| encode_objective(search.objective)),
        depth: search.and_then(|search| search.depth),
        microseconds: search.and_then(|search| search.time).map(|time| time.as_micros() as u64),
        budget: search.and_then(|search| search.budget).map(Budget::doublings),
        measures_luck: player.measures_luck(),
    }
}

/// Checks a job. The caller compares the signature.
pub fn decode_job(job: &v1::Job) -> Result<Job, BadMessage> {
    let rules = decode_rules(job.rules)?;
    let network = (!job.network.is_empty()).then(|| Network::from_bytes(&job.network));
    let network = network.transpose().map_err(bad)?;
    match job.kind.ok_or_else(|| bad("the job has no kind"))? {
        Kind::Search(objective) => {
            let objective =
                decode_objective(objective)?.ok_or_else(|| bad("the job has no objective"))?;
            Ok(Job::Search(Goal::new(objective, rules, network)))
        }
        Kind::Arena(player) => {
            let budget = player.budget.map(decode_budget).transpose()?;
            let search = decode_objective(player.objective)?.map(|objective| {
                let mut settings = Settings::new(objective);
                (settings.depth, settings.budget, settings.network) =
                    (player.depth, budget, network);
                settings.time = player.microseconds.map(Duration::from_micros);
                settings
            });
            Player::new(rules, search, player.measures_luck).map(Job::Arena).map_err(bad)
        }
        Kind::SelfPlay(_) => {
            Ok(Job::SelfPlay(network.unwrap_or_else(|| Network::embedded(rules.mode())), rules))
        }
    }
}

pub(super) fn decode_budget(doublings: u32) -> Result<Budget, BadMessage> {
    Budget::from_doublings(doublings).ok_or_else(|| bad(BadBudget))
}
