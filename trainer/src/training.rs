//! A run, round by round: new games are played while the last ones are learned from.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_coordinator::internal::{Author, Dispatcher, Limits};
use drop7_coordinator::{RunError, Stop};
use drop7_core::network::Network;
use tracing::info;

use crate::checkpoint;
use crate::learner::Learner;
use crate::replay::ReplayBuffer;
use crate::self_play::{Episode, Variation};
use crate::{CurvePoint, Plan, Progress, SelfPlayJob};

const BATCH: usize = 2048;
/// How often the average sample is drawn.
const REUSE: f64 = 1.1;

/// A run in progress.
#[derive(Clone)]
pub(crate) struct Training {
    plan: Plan,
    progress: Progress,
    learner: Learner,
    replay: ReplayBuffer,
    /// Samples that the learner has yet to draw.
    owed: f64,
    interval: Interval,
    /// The job of a round whose games have not been taken in yet.
    job: Option<Arc<SelfPlayJob>>,
    /// Samples learned since this process began, and the time that took.
    learning: (usize, Duration),
}

/// Totals since the curve's last point.
#[derive(Clone, Default)]
struct Interval {
    games: u64,
    score: u64,
    steps: u64,
    squared_error: f64,
}

impl Training {
    pub(crate) fn new(plan: Plan, progress: Progress, learner: Learner) -> Self {
        let (replay, interval) = Default::default();
        Self {
            plan,
            progress,
            learner,
            replay,
            owed: 0.0,
            interval,
            job: None,
            learning: (0, Duration::ZERO),
        }
    }

    /// The moves a second that the learner could keep up with, by its speed so far.
    pub(crate) fn capacity(&self) -> f64 {
        self.learning.0 as f64 / REUSE / self.learning.1.as_secs_f64().max(1e-9)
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
    pub(crate) fn checkpoint(&mut self) -> Vec<u8> {
        checkpoint::encode(self.plan, &self.progress, &mut self.learner)
    }

    fn seeds(&self) -> Vec<u64> {
        let first = (self.plan.seed << 40).wrapping_add(self.progress.games);
        (0..self.plan.round_games).map(|game| first.wrapping_add(game.into())).collect()
    }

    /// Learns on `threads` while the cluster plays a round of games. Who plays them changes nothing.
    pub(crate) fn play_round(
        &mut self,
        dispatcher: &mut Dispatcher<SelfPlayJob>,
        stop: &Stop,
        threads: usize,
    ) -> Result<Vec<(Author, Episode)>, RunError> {
        let (rules, draws, seeds) = (self.plan.mode.into(), self.plan.draws, self.seeds());
        let job = self
            .job
            .clone()
            .unwrap_or_else(|| Arc::new(SelfPlayJob { network: self.network(), rules, draws }));
        self.job = Some(Arc::clone(&job));
        std::thread::scope(|scope| {
            scope.spawn(|| self.learn(threads));
            dispatcher.run(&job, &seeds, Limits { stop, deadline: None }, &mut |_| {})
        })
    }

    /// Takes in the games of the round.
    pub(crate) fn end_round(&mut self, episodes: Vec<(Author, Episode)>) {
        for ((_, episode), seed) in episodes.into_iter().zip(self.seeds()) {
            self.absorb(episode, seed);
        }
        self.job = None;
        self.extend_curve();
    }

    fn learn(&mut self, threads: usize) {
        let started = Instant::now();
        let mut random = fastrand::Rng::with_seed(self.plan.seed ^ self.progress.games);
        while self.owed >= BATCH as f64 {
            let batch = self.replay.draw(BATCH, &mut random);
            let rate = self.plan.rate_at(&self.progress);
            let error = self.learner.learn(&batch, rate, threads);
            self.interval.squared_error += error;
            self.interval.steps += 1;
            self.progress.steps += 1;
            self.owed -= BATCH as f64;
            self.learning.0 += BATCH;
        }
        self.learning.1 += started.elapsed();
    }

    fn absorb(&mut self, episode: Episode, seed: u64) {
        self.progress.games += 1;
        self.progress.moves += episode.samples.len() as u64;
        if Variation::of(seed) == Variation::NONE {
            self.interval.games += 1;
            self.interval.score += episode.score;
        }
        self.owed += REUSE * episode.samples.len() as f64;
        self.replay.extend(episode.samples, self.progress.moves);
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
