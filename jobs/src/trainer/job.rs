//! Self-play as a kind of work: a task is a seed, and gives the samples of its game.

use drop7_core::network::{Afterstate, GrayStep, Network};
use drop7_core::search::parts::{Goal, Stopped};
use drop7_core::search::{Budget, Objective};
use drop7_core::{Clock, Kernel, Mode, Rules};
use drop7_proto::v1::{self, job, result, task};

use super::Recipe;
use super::self_play::{Episode, SelfPlay, TrainingSample};
use crate::signature::sample_output;
use crate::wire::{self, BadMessage, MAX_SCORE, bad};
use crate::{Context, Job};

/// One version of the network, playing.
pub struct SelfPlayJob {
    pub(crate) goal: Goal,
    pub(crate) draws: u32,
    pub(crate) budget: Option<Budget>,
}

impl SelfPlayJob {
    /// With no `network`, the embedded one plays.
    pub(crate) fn new(
        network: Option<Network>,
        rules: Rules,
        draws: u32,
        budget: Option<Budget>,
    ) -> Self {
        Self {
            goal: Goal::new(Objective::Game, rules, network),
            draws,
            budget,
        }
    }
}

impl Job for SelfPlayJob {
    const KIND: &str = "training";
    const DESCRIPTION: &str = "training";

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
        mut context: Context<'_, '_>,
    ) -> Result<Episode, Stopped> {
        player.play(self, *seed, &mut context)
    }

    fn sample_in(mode: Mode, kernel: Kernel) -> Vec<u64> {
        let play = |(draws, budget, seed)| {
            let job = Self::new(None, mode.into(), draws, budget);
            sample_output(&job, &seed, kernel)
        };
        // Enough seeds to meet each variation of a game, and then each costlier label.
        let costlier = [(7, None, 0), (7, Budget::from_doublings(3), 0)];
        let games = (0..8).map(|seed| (2, None, seed)).chain(costlier);
        games.flat_map(play).collect()
    }

    fn encode(&self) -> v1::Job {
        let labels = v1::SelfPlay {
            draws: self.draws,
            budget: self.budget.map(Budget::doublings),
        };
        wire::encode_job(
            self.goal.rules(),
            Some(self.goal.network()),
            job::Kind::SelfPlay(labels),
        )
    }

    fn decode(message: &v1::Job) -> Result<Option<Self>, BadMessage> {
        let Some(job::Kind::SelfPlay(v1::SelfPlay { draws, budget })) = message.kind else {
            return Ok(None);
        };
        if draws > Recipe::MAX_DRAWS {
            return Err(bad(format!(
                "a label has at most {} draws",
                Recipe::MAX_DRAWS
            )));
        }
        let budget = budget.map(wire::decode_budget).transpose()?;
        if budget.is_some_and(|budget| budget.doublings() > Recipe::MAX_BUDGET.ilog2()) {
            return Err(bad(format!(
                "a label's budget is at most {}",
                Recipe::MAX_BUDGET
            )));
        }
        let rules = wire::decode_rules(message.rules)?;
        let network = wire::decode_network(message)?;
        Ok(Some(Self::new(network, rules, draws.max(1), budget)))
    }

    fn encode_task(seed: &u64) -> task::Kind {
        task::Kind::EpisodeSeed(*seed)
    }

    fn decode_task(&self, message: &task::Kind) -> Result<Option<u64>, BadMessage> {
        Ok(if let task::Kind::EpisodeSeed(seed) = message {
            Some(*seed)
        } else {
            None
        })
    }

    fn encode_output(episode: Episode) -> result::Kind {
        let encode = |sample: &TrainingSample| v1::TrainingSample {
            digits: sample.afterstate.digits().into(),
            level: sample.afterstate.clock().level(),
            drops_left: sample.afterstate.clock().drops_left(),
            points: sample.points,
            gray_step: sample.gray.number(),
        };
        let samples = episode.samples.iter().map(encode).collect();
        result::Kind::Episode(v1::Episode {
            score: episode.score,
            samples,
        })
    }

    fn decode_output(&self, message: result::Kind) -> Option<Episode> {
        let result::Kind::Episode(v1::Episode { score, samples }) = message else {
            return None;
        };
        let decode = |sample: &v1::TrainingSample| {
            let clock = Clock::new(
                self.goal.rules().mode(),
                sample.level,
                Some(sample.drops_left),
            )
            .ok()?;
            let afterstate = Afterstate::from_digits(sample.digits[..].try_into().ok()?, clock)?;
            let points = Some(sample.points).filter(|points| (0.0..1e9).contains(points))?;
            Some(TrainingSample {
                afterstate,
                gray: GrayStep::numbered(sample.gray_step)?,
                points,
            })
        };
        let samples = samples.iter().map(decode).collect::<Option<_>>()?;
        (score < MAX_SCORE).then_some(Episode { score, samples })
    }
}
