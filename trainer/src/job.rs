//! Self-play as a kind of work: a task is a seed, and gives the samples of its game.

use drop7_core::internal::{Afterstate, Stopped};
use drop7_core::network::Network;
use drop7_core::{Clock, Kernel, Rules};
use drop7_proto::v1::{self, job, result, task};
use drop7_work::wire::{self, BadMessage, MAX_SCORE, bad};
use drop7_work::{Context, Job};

use crate::Plan;
use crate::self_play::{Episode, SelfPlay, TrainingSample};

/// One version of the network, playing.
pub struct SelfPlayJob {
    pub(crate) network: Network,
    pub(crate) rules: Rules,
    pub(crate) draws: u32,
}

impl Job for SelfPlayJob {
    const KIND: &str = "training";

    type Task = u64;
    type Output = Episode;
    type Scratch = SelfPlay;

    fn scratch(kernel: Kernel) -> SelfPlay {
        SelfPlay::new(kernel)
    }

    fn run(
        &self,
        seed: &u64,
        player: &mut SelfPlay,
        context: Context<'_, '_>,
    ) -> Result<Episode, Stopped> {
        player.play(self, *seed, context.check_stop)
    }

    fn agree(first: &Episode, second: &Episode) -> bool {
        first == second
    }

    fn encode(&self) -> v1::Job {
        wire::encode_job(
            self.rules,
            Some(&self.network),
            job::Kind::SelfPlay(v1::SelfPlay { draws: self.draws }),
        )
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::SelfPlay(v1::SelfPlay { draws })) = message.kind else {
            return Ok(None);
        };
        if draws > Plan::MAX_DRAWS {
            return Err(bad(format!("a label has at most {} draws", Plan::MAX_DRAWS)));
        }
        let (rules, network) = (wire::decode_rules(message.rules)?, wire::decode_network(message)?);
        let network = network.unwrap_or_else(|| Network::embedded(rules.mode()));
        Ok(Some(Self { network, rules, draws: draws.max(1) }))
    }

    fn encode_task(seed: &u64) -> task::Kind {
        task::Kind::EpisodeSeed(*seed)
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<u64>, BadMessage> {
        Ok(if let task::Kind::EpisodeSeed(seed) = message { Some(*seed) } else { None })
    }

    fn encode_output(episode: Episode) -> result::Kind {
        let encode = |sample: &TrainingSample| v1::Lesson {
            digits: sample.afterstate.digits().into(),
            level: sample.afterstate.clock().level(),
            drops_left: sample.afterstate.clock().drops_left(),
            points: sample.points,
        };
        let lessons = episode.samples.iter().map(encode).collect();
        result::Kind::Episode(v1::Episode { score: episode.score, lessons })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Episode> {
        let result::Kind::Episode(v1::Episode { score, lessons }) = message else { return None };
        let decode = |sample: &v1::Lesson| {
            let clock =
                Clock::new(self.rules.mode(), sample.level, Some(sample.drops_left)).ok()?;
            let afterstate = Afterstate::from_digits(sample.digits[..].try_into().ok()?, clock)?;
            let points = Some(sample.points).filter(|points| (0.0..1e9).contains(points))?;
            Some(TrainingSample { afterstate, points })
        };
        let samples = lessons.iter().map(decode).collect::<Option<_>>()?;
        (score < MAX_SCORE).then_some(Episode { score, samples })
    }
}
