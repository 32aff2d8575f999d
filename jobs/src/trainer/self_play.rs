//! Games that the network plays against chance, looking one drop ahead, to learn from.

use std::ops::Range;

use drop7_core::hash::{GOLDEN, below, fraction, mix};
use drop7_core::kernel::Planes;
use drop7_core::network::{Afterstate, GrayStep};
use drop7_core::search::Objective;
use drop7_core::search::parts::{Draws, Drops, Goal, Lookahead, Searcher, Stopped};
use drop7_core::{Clock, Column, Kernel, Mode, Opening, Rules};

use super::SelfPlayJob;
use crate::Context;

/// The share of moves played at random, besides a game's run of them.
const EXPLORATION: f64 = 0.01;
/// Cuts off a game under rules that are too kind to end it.
const MOST_MOVES: usize = 5_000;

/// TD(λ): how much of the next move's surprise a label takes on. Less means quieter labels,
/// and more carries news back sooner.
fn lambda(mode: Mode) -> f64 {
    if mode == Mode::Hardcore { 0.6 } else { 0.4 }
}

/// A board, and the points that the network should have expected from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct TrainingSample {
    pub(crate) afterstate: Afterstate,
    pub(crate) gray: GrayStep,
    pub(crate) points: f32,
}

impl TrainingSample {
    /// The rows that it adds to the hidden layer.
    #[inline(always)]
    pub(crate) fn clock_rows(&self) -> [usize; 3] {
        let [drops, level] = self.afterstate.clock_rows();
        [drops, level, self.gray.row()]
    }
}

/// One game of self-play: its score, a sample for each move, and one more for each that opened a gray.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    pub(crate) score: u64,
    pub(crate) samples: Vec<TrainingSample>,
}

impl Episode {
    pub(crate) fn moves(&self) -> usize {
        self.samples
            .iter()
            .filter(|sample| !sample.afterstate.has_unknown())
            .count()
    }
}

/// How a game differs from the arena's, so that the network meets the boards that people bring.
#[derive(PartialEq)]
pub(crate) struct Variation {
    opening: Opening,
    /// The moves that are played at random.
    blunders: Range<usize>,
    /// The chance of a gray, if it is not the usual one.
    gray_chance: Option<f64>,
}

impl Variation {
    pub(crate) const NONE: Self = Self {
        opening: Opening::Grays,
        blunders: 0..0,
        gray_chance: None,
    };

    /// A quarter of games open as the app does, and a quarter have a run of random moves. Where
    /// grays are dealt, an eighth have another chance of one, and three in four of those a chance up to a half.
    pub(crate) fn of(seed: u64, mode: Mode) -> Self {
        let draw = |stream: u64, count| below(mix(mix(seed) ^ stream), count);
        let first = draw(1, 60);
        let last_step = usize::from(GrayStep::LAST);
        let gray_step = draw(
            5,
            if draw(6, 2) == 0 {
                last_step / 2 + 1
            } else {
                last_step + 1
            },
        );
        let varies_grays = mode != Mode::Hardcore && draw(7, 8) == 0;
        Self {
            gray_chance: varies_grays.then(|| gray_step as f64 / last_step as f64),
            opening: if draw(2, 4) == 0 {
                Opening::Scattered
            } else {
                Opening::Grays
            },
            blunders: if draw(3, 4) == 0 {
                first..first + 1 + draw(4, 16)
            } else {
                0..0
            },
        }
    }
}

/// A sample whose label has yet to take on the surprises that followed it.
struct PendingSample {
    afterstate: Afterstate,
    label: f64,
    estimate: f64,
    /// The part of the next step's surprise that it takes on.
    lambda: f64,
}

/// One thread's working memory for self-play.
pub struct SelfPlay {
    pub(crate) lookahead: Lookahead,
    pub(crate) searcher: Searcher,
}

impl SelfPlay {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            lookahead: Lookahead::new(kernel),
            searcher: Searcher::new(kernel),
        }
    }

    /// Plays the game that `seed` fixes. The episode is the same on every machine.
    pub(crate) fn play(
        &mut self,
        job: &SelfPlayJob,
        seed: u64,
        context: &mut Context<'_, '_>,
    ) -> Result<Episode, Stopped> {
        let mode = job.goal.rules().mode();
        let variation = Variation::of(seed, mode);
        let varied = variation
            .gray_chance
            .and_then(|chance| Rules::new(mode, chance).ok());
        let rules = varied.unwrap_or(job.goal.rules());
        let job = &SelfPlayJob {
            goal: Goal::new(Objective::Game, rules, Some(job.goal.network().clone())),
            ..*job
        };
        let goal = &job.goal;
        let mut state = mix(seed);
        let mut random = move || {
            state = state.wrapping_add(GOLDEN);
            mix(state)
        };

        let mut unseen = Planes::from(&variation.opening.board(seed));
        let mut clock = Clock::start(mode);
        let mut score = 0;
        let mut steps = Vec::new();
        for played in 0..MOST_MOVES {
            (context.check_stop)()?;
            let draws = Draws {
                count: job.draws,
                seed: random(),
            };
            let (planes, disc) = draws.get(0, &unseen, goal.rules());
            if planes != unseen {
                let label = self.label_unseen(goal, &unseen, clock);
                steps.push(self.step(goal, &unseen, clock, label, 1.0));
            }
            let label = self.label_shown(job, &planes, clock, draws, context)?;
            let best = self.lookahead.best(&planes, disc).0;
            let any = Column::ALL[below(random(), 7)];
            let explores = fraction(random()) < EXPLORATION || variation.blunders.contains(&played);
            let column = if explores && planes.is_open(any) {
                any
            } else {
                best
            };
            let lambda = if column == best { lambda(mode) } else { 0.0 };
            steps.push(self.step(goal, &planes, clock, label, lambda));

            // A fresh draw: the samples that chose the column must not also decide its outcome.
            let drop = Drops {
                planes: &planes,
                clock,
                mode,
                discs: &[disc],
                column: Some(column),
                budget: 1.0,
            };
            let (points, next) = self.lookahead.sample(&drop, random());
            score += u64::from(points);
            let Some(next) = next else { break };
            unseen = next;
            clock = clock.tick(mode).earliest_alike(mode);
        }
        Ok(Episode {
            score,
            samples: returns(&steps, rules.into()),
        })
    }

    fn step(
        &mut self,
        goal: &Goal,
        planes: &Planes,
        clock: Clock,
        label: f64,
        lambda: f64,
    ) -> PendingSample {
        let estimate = self.lookahead.estimate(goal.network(), planes, clock);
        PendingSample {
            afterstate: Afterstate::new(planes, clock),
            label,
            estimate,
            lambda,
        }
    }
}

/// TD(λ) returns. A surprise is a mean over what could come, so the game's luck stays out of them.
fn returns(steps: &[PendingSample], gray: GrayStep) -> Vec<TrainingSample> {
    let mut surprise = 0.0;
    let mut samples = Vec::from_iter(steps.iter().rev().map(|step| {
        let points = step.label + step.lambda * surprise;
        surprise = points - step.estimate;
        TrainingSample {
            afterstate: step.afterstate,
            gray,
            points: points.max(0.0) as f32,
        }
    }));
    samples.reverse();
    samples
}

#[cfg(test)]
impl Episode {
    pub(crate) fn of(job: &SelfPlayJob, seed: u64) -> Self {
        let kernel = Kernel::best();
        let table = &drop7_core::search::Table::new(0);
        let context = &mut Context {
            kernel,
            stopwatch: || std::time::Duration::ZERO,
            clock: || std::time::Duration::ZERO,
            table,
            check_stop: &mut || Ok(()),
        };
        SelfPlay::new(kernel).play(job, seed, context).unwrap()
    }
}

#[cfg(test)]
mod tests {
    use drop7_core::Board;

    use super::*;

    #[test]
    fn a_label_takes_on_later_surprises_up_to_a_random_move() {
        let afterstate = Afterstate::new(
            &Planes::from(&Board::opening()),
            Clock::start(Mode::Hardcore),
        );
        let steps =
            [(110.0, 0.5), (120.0, 1.0), (140.0, 0.0), (900.0, 0.5)].map(|(label, lambda)| {
                PendingSample {
                    afterstate,
                    label,
                    estimate: 100.0,
                    lambda,
                }
            });
        let points = Vec::from_iter(
            returns(&steps, Rules::from(Mode::Hardcore).into())
                .iter()
                .map(|sample| sample.points),
        );
        assert_eq!(points, [140.0, 160.0, 140.0, 900.0]);
    }

    #[test]
    fn costlier_labels_are_of_the_same_game() {
        for mode in [Mode::Hardcore, Mode::Normal] {
            let play = |draws, budget: Option<&str>| {
                let budget = budget.map(|budget| budget.parse().unwrap());
                let job = SelfPlayJob::new(None, mode.into(), draws, budget);
                Episode::of(&job, 3)
            };
            let [one, few, every, searched] = [
                play(1, None),
                play(6, None),
                play(7, None),
                play(7, Some("8")),
            ];
            let gap = |other: &Episode| {
                assert_eq!((other.score, other.moves()), (every.score, every.moves()));
                let pairs = other.samples.iter().zip(&every.samples);
                pairs.map(|(a, b)| (a.points - b.points).abs()).sum::<f32>()
            };
            assert!(
                0.0 < gap(&few) && gap(&few) < gap(&one) && 0.0 < gap(&searched),
                "{mode}"
            );
        }
    }
}
