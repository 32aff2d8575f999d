//! Games that the network plays against chance, looking one drop ahead, to learn from.

use std::ops::Range;

use drop7_core::internal::{
    Afterstate, Draws, Drops, GOLDEN, Lookahead, Planes, StopCheck, Stopped,
};
use drop7_core::internal::{below, fraction, mix};
use drop7_core::{Clock, Column, Disc, Kernel, Mode, Opening};

use crate::SelfPlayJob;

/// The most successors weighed for each column.
const SUCCESSORS: f64 = 8.0;
/// The share of moves played at random, besides a game's run of them.
const EXPLORATION: f64 = 0.01;
/// Cuts off a game under rules that are too kind to end it.
const MOST_MOVES: usize = 5_000;

/// TD(λ): how much of the next move's surprise a label takes on. Less means quieter labels, but
/// over Normal's long games it lets a small bias in each step add up.
fn lambda(mode: Mode) -> f64 {
    if mode == Mode::Hardcore { 0.25 } else { 0.75 }
}

/// A board, and the points that the network should have expected from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrainingSample {
    pub(crate) afterstate: Afterstate,
    pub(crate) points: f32,
}

/// One game of self-play: its score, and a sample for each move.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    pub(crate) score: u64,
    pub(crate) samples: Vec<TrainingSample>,
}

/// How a game differs from the arena's, so that the network meets the boards that people bring.
#[derive(PartialEq)]
pub(crate) struct Variation {
    opening: Opening,
    /// The moves that are played at random.
    blunders: Range<usize>,
}

impl Variation {
    pub(crate) const NONE: Self = Self { opening: Opening::Grays, blunders: 0..0 };

    /// A quarter of games open as the app does, and a quarter have a run of random moves.
    pub(crate) fn of(seed: u64) -> Self {
        let draw = |stream: u64, count| below(mix(mix(seed) ^ stream), count);
        let first = draw(1, 60);
        Self {
            opening: if draw(2, 4) == 0 { Opening::Scattered } else { Opening::Grays },
            blunders: if draw(3, 4) == 0 { first..first + 1 + draw(4, 16) } else { 0..0 },
        }
    }
}

/// One thread's working memory for self-play.
pub struct SelfPlay(Lookahead);

impl SelfPlay {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self(Lookahead::new(kernel))
    }

    /// Plays the game that `seed` fixes. The episode is the same on every machine.
    pub(crate) fn play(
        &mut self,
        job: &SelfPlayJob,
        seed: u64,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Episode, Stopped> {
        let (mode, variation, mut state) = (job.rules.mode(), Variation::of(seed), mix(seed));
        let mut random = move || {
            state = state.wrapping_add(GOLDEN);
            mix(state)
        };
        let (mut unseen, mut clock) =
            (Planes::from(&variation.opening.board(seed)), Clock::start(mode));
        let mut episode = Episode { score: 0, samples: Vec::new() };
        // For each sample: the network's estimate, and whether the move from it was the best.
        let mut trace = Vec::new();
        while episode.samples.len() < MOST_MOVES {
            check_stop()?;
            let (points, planes, disc) = self.label(job, &unseen, clock, random());
            let (best, any) = (self.0.best(&planes, disc).0, Column::ALL[below(random(), 7)]);
            let explores =
                fraction(random()) < EXPLORATION || variation.blunders.contains(&trace.len());
            let column = if explores && planes.is_open(any) { any } else { best };

            let afterstate = Afterstate::new(&unseen, clock);
            episode.samples.push(TrainingSample { afterstate, points: points as f32 });
            trace.push((self.0.estimate(&job.network, &unseen, clock), column == best));

            // A fresh draw: the samples that chose the column must not also decide its outcome.
            let drop = Drops {
                planes: &planes,
                clock,
                mode,
                discs: &[disc],
                column: Some(column),
                budget: 1.0,
            };
            let (points, next) = self.0.sample(&drop, random());
            episode.score += u64::from(points);
            let Some(next) = next else { break };
            (unseen, clock) = (next, clock.tick(mode).earliest_alike(mode));
        }
        let mut surprise = 0.0;
        for (sample, (estimate, is_greedy)) in episode.samples.iter_mut().zip(trace).rev() {
            let label =
                f64::from(sample.points) + if is_greedy { lambda(mode) * surprise } else { 0.0 };
            sample.points = label.max(0.0) as f32;
            surprise = label - estimate;
        }
        Ok(episode)
    }

    /// The best drop's value, as a mean over draws of what the player sees next. Also returns the
    /// last draw, whose drops stay evaluated.
    fn label(
        &mut self,
        job: &SelfPlayJob,
        unseen: &Planes,
        clock: Clock,
        seed: u64,
    ) -> (f64, Planes, Disc) {
        let (draws, mode) = (Draws { count: job.draws, seed }, job.rules.mode());
        let (mut total, mut planes, mut disc) = (0.0, *unseen, Disc::Solid);
        for index in 0..draws.count {
            (planes, disc) = draws.get(index, unseen, job.rules);
            let drops = Drops {
                planes: &planes,
                clock,
                mode,
                discs: &[disc],
                column: None,
                budget: SUCCESSORS,
            };
            self.0.evaluate_drops(&job.network, &drops);
            total += self.0.best(&planes, disc).1;
        }
        (total / f64::from(draws.count), planes, disc)
    }
}
