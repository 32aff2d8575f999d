//! A run, round by round: new games are played while the last ones are learned from.

use std::sync::Arc;
use std::time::Duration;

use drop7_core::Kernel;
use drop7_core::network::Network;
use tracing::info;
use web_time::Instant;

use super::learner::Learner;
use super::self_play::{Episode, Variation};
use super::unfinished::{Interval, Unfinished};
use super::{CurvePoint, Progress, Recipe, SelfPlayJob};
use crate::{Author, Executor, Limits, RunError};

const BATCH: usize = 2048;
/// The average of the weights spans about one part in this many of the steps so far.
const AVERAGED_PART: u64 = 16;
/// The average gives the labels, so a longer span would only carry news back more slowly.
const LONGEST_SPAN: u64 = 4096;

/// A run in progress. A checkpoint holds all of it but the totals.
#[derive(Clone)]
pub(crate) struct Training {
    pub(crate) recipe: Recipe,
    pub(crate) progress: Progress,
    pub(crate) learner: Learner,
    pub(crate) unfinished: Unfinished,
    pub(crate) totals: Totals,
}

/// Totals since this process began.
#[derive(Clone, Default)]
pub(crate) struct Totals {
    moves: usize,
    samples: usize,
    learned: usize,
    learning: Duration,
}

impl Totals {
    /// The moves a second that the learner could keep up with, by its speed so far.
    pub(crate) fn capacity(&self) -> f64 {
        let moves_a_sample = self.moves as f64 / self.samples.max(1) as f64;
        self.learned as f64 * moves_a_sample / self.learning.as_secs_f64().max(1e-9)
    }
}

impl Training {
    /// The network as it stands.
    pub(crate) fn network(&self, kernel: Kernel) -> Network {
        self.learner.average.quantise(self.recipe.mode, kernel)
    }

    fn seeds(&self) -> Vec<u64> {
        let first = (self.recipe.seed << 40).wrapping_add(self.progress.games);
        (0..self.recipe.round_games)
            .map(|game| first.wrapping_add(game.into()))
            .collect()
    }

    /// Learns on `threads` while the cluster plays a round of games. Who plays them changes nothing.
    pub(crate) fn play_round(
        &mut self,
        executor: &mut dyn Executor<SelfPlayJob>,
        limits: Limits<'_>,
        threads: usize,
        kernel: Kernel,
    ) -> Result<Vec<(Author, Episode)>, RunError> {
        let network = self
            .unfinished
            .playing
            .take()
            .unwrap_or_else(|| self.network(kernel));
        self.unfinished.playing = Some(network.clone());
        let job = Arc::new(self.recipe.job(network));
        let seeds = self.seeds();
        std::thread::scope(|scope| {
            scope.spawn(|| self.learn(threads, kernel));
            executor.run(&job, &seeds, limits, &mut |_| {})
        })
    }

    /// Takes in the games of the round.
    pub(crate) fn end_round(&mut self, episodes: Vec<(Author, Episode)>) {
        for ((_, episode), seed) in episodes.into_iter().zip(self.seeds()) {
            self.absorb(episode, seed);
        }
        self.unfinished.playing = None;
        self.extend_curve();
    }

    fn learn(&mut self, threads: usize, kernel: Kernel) {
        let started = Instant::now();
        let first_step = self.progress.steps;
        let mut random = fastrand::Rng::with_seed(self.recipe.seed ^ self.progress.games);
        while let Some(batch) = self
            .unfinished
            .take_batch(BATCH, self.progress.moves, &mut random)
        {
            let rate = self.recipe.rate_at(&self.progress);
            let error = self.learner.learn(&batch, rate, threads, kernel);
            self.unfinished.interval.squared_error += error;
            self.unfinished.interval.steps += 1;
            self.progress.steps += 1;
            self.totals.learned += BATCH;
        }
        let span = (self.progress.steps / AVERAGED_PART).clamp(1, LONGEST_SPAN);
        let share = (self.progress.steps - first_step).min(span) as f32 / span as f32;
        self.learner
            .average
            .move_towards(&self.learner.model, share);
        self.totals.learning += started.elapsed();
    }

    fn absorb(&mut self, episode: Episode, seed: u64) {
        self.progress.games += 1;
        self.progress.moves += episode.moves() as u64;
        if Variation::of(seed, self.recipe.mode) == Variation::NONE {
            self.unfinished.interval.games += 1;
            self.unfinished.interval.score += episode.score;
        }
        self.totals.moves += episode.moves();
        self.totals.samples += episode.samples.len();
        self.unfinished.waiting.extend(episode.samples);
    }

    fn extend_curve(&mut self) {
        let hundredth = |moves: u64| u128::from(moves) * 100 / u128::from(self.recipe.moves.max(1));
        let last = self.progress.curve.last().map_or(0, |point| point.moves);
        if hundredth(self.progress.moves) > hundredth(last) {
            let Interval {
                games,
                score,
                steps,
                squared_error,
            } = std::mem::take(&mut self.unfinished.interval);
            let point = CurvePoint {
                moves: self.progress.moves,
                games,
                mean_score: score as f64 / games.max(1) as f64,
                error: (squared_error / steps.max(1) as f64).sqrt(),
            };
            info!(
                moves = point.moves,
                of = self.recipe.moves,
                games,
                mean_score = point.mean_score.round(),
                error = point.error.round(),
                "learning"
            );
            self.progress.curve.push(point);
        }
    }
}
