//! A run, round by round: new games are played while the last ones are learned from.

use std::sync::Arc;

use drop7_coordinator::{Crew, Halt, Stop, Until};
use drop7_core::network::Network;
use drop7_core::self_play::{Episode, Lesson};
use drop7_core::work::{Job, Outcome, Task};
use tracing::info;

use crate::checkpoint::{self, BadCheckpoint};
use crate::learner::Learner;
use crate::model::Model;
use crate::{CurvePoint, Plan, Progress};

const BATCH: usize = 2048;
/// Lessons kept for replay. Drawing from many games keeps a batch's lessons unrelated.
const REPLAY: usize = 1 << 19;
/// How often the average lesson is drawn.
const REUSE: f64 = 1.1;

/// A run in progress.
pub(crate) struct Training {
    plan: Plan,
    progress: Progress,
    learner: Learner,
    replay: Vec<Lesson>,
    stored: usize,
    /// Lessons that the learner has yet to draw.
    owed: f64,
    stretch: Stretch,
}

/// Totals since the curve's last point.
#[derive(Default)]
struct Stretch {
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
        let stretch = Stretch::default();
        Self { plan, progress, learner, replay: Vec::new(), stored: 0, owed: 0.0, stretch }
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

    /// Learns on one thread while `crew` plays a round of games. Who plays them changes nothing.
    pub(crate) fn round_on(&mut self, crew: &mut Crew, stop: &Stop) -> Result<(), Halt> {
        let job = Arc::new(Job::SelfPlay(self.network(), self.plan.mode.into()));
        let first = (self.plan.seed << 40).wrapping_add(self.progress.games);
        let seeds = (0..self.plan.round_games).map(|game| first.wrapping_add(game.into()));
        let tasks: Vec<Task> = seeds.map(Task::Episode).collect();
        let outcomes = std::thread::scope(|scope| {
            scope.spawn(|| self.learn());
            crew.run(&job, &tasks, Until { stop, deadline: None }, &mut |_| {})
        })?;
        for episode in outcomes.into_iter().filter_map(Outcome::into_episode) {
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
            self.stretch.squared_error += error;
            self.stretch.steps += 1;
            self.progress.steps += 1;
            self.owed -= BATCH as f64;
        }
    }

    fn absorb(&mut self, episode: Episode) {
        self.progress.games += 1;
        self.progress.moves += episode.lessons.len() as u64;
        self.stretch.games += 1;
        self.stretch.score += episode.score;
        self.owed += REUSE * episode.lessons.len() as f64;
        // A buffer that starts small holds fresher targets while they still change fast.
        let capacity = (self.progress.moves as usize / 64).clamp(REPLAY / 16, REPLAY);
        for lesson in episode.lessons {
            if self.replay.len() < capacity {
                self.replay.push(lesson);
            } else {
                self.stored = (self.stored + 1) % self.replay.len();
                self.replay[self.stored] = lesson;
            }
        }
    }

    fn extend_curve(&mut self) {
        let hundredth = |moves: u64| u128::from(moves) * 100 / u128::from(self.plan.moves.max(1));
        let last = self.progress.curve.last().map_or(0, |point| point.moves);
        if hundredth(self.progress.moves) > hundredth(last) {
            let Stretch { games, score, steps, squared_error } = std::mem::take(&mut self.stretch);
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
