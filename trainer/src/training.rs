//! A run, round by round: new games are played while the last ones are learned from.

use std::sync::Arc;

use drop7_coordinator::internal::{Dispatcher, Limits};
use drop7_coordinator::{RunError, Stop};
use drop7_core::network::Network;
use tracing::info;

use crate::checkpoint::{self, BadCheckpoint};
use crate::learner::Learner;
use crate::model::Model;
use crate::self_play::{Episode, TrainingSample};
use crate::{CurvePoint, Plan, Progress, SelfPlayJob};

const BATCH: usize = 2048;
/// Samples kept for replay. Drawing from many games keeps a batch's samples unrelated.
const REPLAY: usize = 1 << 19;
/// How often the average sample is drawn.
const REUSE: f64 = 1.1;

/// A run in progress.
pub(crate) struct Training {
    plan: Plan,
    progress: Progress,
    learner: Learner,
    replay: Vec<TrainingSample>,
    stored: usize,
    /// Samples that the learner has yet to draw.
    owed: f64,
    interval: Interval,
}

/// Totals since the curve's last point.
#[derive(Default)]
struct Interval {
    games: u64,
    score: u64,
    steps: u64,
    squared_error: f64,
}

impl Training {
    /// A run from random weights.
    pub(crate) fn new(plan: Plan) -> Self {
        Self::of(plan, Progress::default(), Learner::new(Model::random(plan.seed)))
    }

    /// The run that [`checkpoint`](Self::checkpoint) saved.
    pub(crate) fn resume(bytes: &[u8]) -> Result<Self, BadCheckpoint> {
        checkpoint::decode(bytes).map(|(plan, progress, learner)| Self::of(plan, progress, learner))
    }

    /// A run that starts from a network's weights.
    pub(crate) fn refine(network: &Network, plan: Plan) -> Self {
        Self::of(plan, Progress::default(), Learner::new(Model::of(network)))
    }

    /// A new run that starts from this one's weights.
    pub(crate) fn replan(self, plan: Plan) -> Self {
        Self::of(plan, Progress::default(), self.learner)
    }

    fn of(plan: Plan, progress: Progress, learner: Learner) -> Self {
        let interval = Interval::default();
        Self { plan, progress, learner, replay: Vec::new(), stored: 0, owed: 0.0, interval }
    }

    /// The run's settings.
    pub(crate) fn plan(&self) -> Plan {
        self.plan
    }

    /// How far it has got.
    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    /// The network as it stands.
    pub(crate) fn network(&self) -> Network {
        self.learner.model.quantise(self.plan.mode)
    }

    /// All that is needed to resume, except the replay buffer, which soon refills.
    pub(crate) fn checkpoint(&self) -> Vec<u8> {
        checkpoint::encode(self.plan, &self.progress, &self.learner)
    }

    /// Learns on one thread while `dispatcher` plays a round of games. Who plays them changes nothing.
    pub(crate) fn round_on(
        &mut self,
        dispatcher: &mut Dispatcher<SelfPlayJob>,
        stop: &Stop,
    ) -> Result<(), RunError> {
        let job = Arc::new(SelfPlayJob { network: self.network(), rules: self.plan.mode.into() });
        let first = (self.plan.seed << 40).wrapping_add(self.progress.games);
        let seeds = (0..self.plan.round_games).map(|game| first.wrapping_add(game.into()));
        let tasks: Vec<u64> = seeds.collect();
        let episodes = std::thread::scope(|scope| {
            scope.spawn(|| self.learn());
            dispatcher.run(&job, &tasks, Limits { stop, deadline: None }, &mut |_| {})
        })?;
        for episode in episodes {
            self.absorb(episode);
        }
        self.extend_curve();
        Ok(())
    }

    fn learn(&mut self) {
        let mut random = fastrand::Rng::with_seed(self.plan.seed ^ self.progress.games);
        let mut batch = Vec::with_capacity(BATCH);
        while self.owed >= BATCH as f64 {
            batch.clear();
            batch.extend((0..BATCH).map(|_| self.replay[random.usize(..self.replay.len())]));
            let rate = self.plan.rate_at(&self.progress);
            let error = self.learner.learn(&batch, rate);
            self.interval.squared_error += error;
            self.interval.steps += 1;
            self.progress.steps += 1;
            self.owed -= BATCH as f64;
        }
    }

    fn absorb(&mut self, episode: Episode) {
        self.progress.games += 1;
        self.progress.moves += episode.samples.len() as u64;
        self.interval.games += 1;
        self.interval.score += episode.score;
        self.owed += REUSE * episode.samples.len() as f64;
        // A buffer that starts small holds fresher targets while they still change fast.
        let capacity = (self.progress.moves as usize / 64).clamp(REPLAY / 16, REPLAY);
        for sample in episode.samples {
            if self.replay.len() < capacity {
                self.replay.push(sample);
            } else {
                self.stored = (self.stored + 1) % self.replay.len();
                self.replay[self.stored] = sample;
            }
        }
    }

    fn extend_curve(&mut self) {
        let hundredth = |moves: u64| u128::from(moves) * 100 / u128::from(self.plan.moves.max(1));
        let last = self.progress.curve.last().map_or(0, |point| point.moves);
        if hundredth(self.progress.moves) > hundredth(last) {
            let Interval { games, score, steps, squared_error } =
                std::mem::take(&mut self.interval);
            let point = CurvePoint {
                moves: self.progress.moves,
                games,
                mean_score: score as f64 / games.max(1) as f64,
                error: (squared_error / steps.max(1) as f64).sqrt(),
            };
            info!(
                moves = point.moves,
                of = self.plan.moves,
                games,
                mean_score = point.mean_score.round(),
                error = point.error.round(),
                "learning"
            );
            self.progress.curve.push(point);
        }
    }
}
