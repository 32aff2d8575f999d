//! Games that the network plays against chance, to learn from.

use crate::hash::{GOLDEN, below, fraction, mix};
use crate::kernel::{Cascade, Falling, Keep, Kernel, Launch, Planes, Reveals};
use crate::network::{Afterstate, Network};
use crate::search::outlook::{Drops, Outlook};
use crate::{Board, Clock, Column, Disc, Mode, Rules};

/// The most prospects weighed for each column.
const PROSPECTS: f64 = 16.0;
/// The share of moves played at random, so that the network meets boards that people reach.
const EXPLORATION: f64 = 0.01;
/// Cuts off a game under rules that are too kind to end it.
const MOST_MOVES: usize = 5_000;

/// TD(λ): how much of the next move's surprise a target takes on. Less means quieter targets, but
/// over Normal's long games it lets a small bias in each step add up.
fn lambda(mode: Mode) -> f64 {
    if mode == Mode::Hardcore { 0.25 } else { 0.75 }
}

/// A board, and the points that the network should have expected from it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lesson {
    /// The board.
    pub afterstate: Afterstate,
    /// The target.
    pub points: f32,
}

/// One game of self-play.
#[derive(Clone, Debug, PartialEq)]
pub struct Episode {
    /// The final score.
    pub score: u64,
    /// A lesson for each move.
    pub lessons: Vec<Lesson>,
}

/// Plays episodes, looking one drop ahead.
pub struct SelfPlay {
    outlook: Outlook,
    cascade: Cascade,
    reveals: Reveals,
}

impl SelfPlay {
    /// A player that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            outlook: Outlook::new(kernel),
            cascade: Cascade::new(kernel),
            reveals: Reveals::default(),
        }
    }

    /// Plays the game that `seed` fixes. The episode is the same on every machine.
    pub fn play(&mut self, network: &Network, rules: Rules, seed: u64) -> Episode {
        let mode = rules.mode();
        let mut state = mix(seed);
        let mut draw = move || {
            state = state.wrapping_add(GOLDEN);
            mix(state)
        };
        let (mut unseen, mut clock) = (Planes::from(&Board::opening()), Clock::start(mode));
        let mut episode = Episode { score: 0, lessons: Vec::new() };
        // For each lesson: the network's estimate, and whether the move from it was the best.
        let mut trace = Vec::new();
        while episode.lessons.len() < MOST_MOVES {
            self.reveals.start(unseen, 1.0, draw());
            let (planes, _) = self.reveals.next().expect("a weight of 1 shows one board");
            let is_gray = fraction(draw()) < rules.gray_chance();
            let disc = if is_gray { Disc::Solid } else { Disc::DROPPABLE[below(draw(), 7)] };
            let drops = Drops {
                planes: &planes,
                clock,
                mode,
                discs: &[disc],
                column: None,
                budget: PROSPECTS,
            };
            self.outlook.survey(network, &drops);
            let (best, points) = self.outlook.best(&planes, disc);
            let whim = Column::ALL[below(draw(), 7)];
            let explores = fraction(draw()) < EXPLORATION && planes.is_open(whim);
            let column = if explores { whim } else { best };

            let alike = clock.earliest_alike(mode);
            let afterstate = Afterstate::new(&unseen, alike);
            episode.lessons.push(Lesson { afterstate, points: points as f32 });
            trace.push((self.outlook.estimate(network, &unseen, alike), column == best));

            // A fresh draw: the samples that chose the column must not also decide its outcome.
            self.cascade.restart(mode, Keep::Boards);
            self.cascade.launch(Launch {
                planes,
                disc: Falling::Known(disc),
                column: Some(column),
                rise_is_due: clock.rise_is_due(),
                budget: 1.0,
                seed: draw(),
                shares_samples: true,
            });
            self.cascade.run();
            let landing = self.cascade.landings().next().expect("a budget of 1 lands once");
            episode.score += u64::from(landing.points());
            if landing.is_game_over() {
                break;
            }
            (unseen, clock) = (landing.planes(), clock.tick(mode));
        }
        let mut surprise = 0.0;
        for (lesson, (estimate, is_greedy)) in episode.lessons.iter_mut().zip(trace).rev() {
            let target =
                f64::from(lesson.points) + if is_greedy { lambda(mode) * surprise } else { 0.0 };
            lesson.points = target.max(0.0) as f32;
            surprise = target - estimate;
        }
        episode
    }
}
