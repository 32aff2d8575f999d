//! Games that the network plays against chance, to learn from.

use drop7_core::internal::{
    Afterstate, Drops, GOLDEN, Lookahead, Planes, Reveals, below, fraction, mix,
};
use drop7_core::network::Network;
use drop7_core::{Board, Clock, Column, Disc, Kernel, Mode, Number, Rules};

/// The most successors weighed for each column.
const SUCCESSORS: f64 = 16.0;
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
pub struct TrainingSample {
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
    /// A sample for each move.
    pub samples: Vec<TrainingSample>,
}

/// Plays episodes, looking one drop ahead.
pub struct SelfPlay {
    lookahead: Lookahead,
    reveals: Reveals,
}

impl SelfPlay {
    /// A player that runs on `kernel`.
    pub fn new(kernel: Kernel) -> Self {
        Self { lookahead: Lookahead::new(kernel), reveals: Reveals::default() }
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
        let mut episode = Episode { score: 0, samples: Vec::new() };
        // For each sample: the network's estimate, and whether the move from it was the best.
        let mut trace = Vec::new();
        while episode.samples.len() < MOST_MOVES {
            self.reveals.start(unseen, 1.0, draw());
            let (planes, _) = self.reveals.next().expect("a weight of 1 shows one board");
            let is_gray = fraction(draw()) < rules.gray_chance();
            let disc =
                if is_gray { Disc::Solid } else { Disc::Numbered(Number::ALL[below(draw(), 7)]) };
            let drops = Drops {
                planes: &planes,
                clock,
                mode,
                discs: &[disc],
                column: None,
                budget: SUCCESSORS,
            };
            self.lookahead.evaluate_drops(network, &drops);
            let (best, points) = self.lookahead.best(&planes, disc);
            let random_column = Column::ALL[below(draw(), 7)];
            let explores = fraction(draw()) < EXPLORATION && planes.is_open(random_column);
            let column = if explores { random_column } else { best };

            let alike = clock.earliest_alike(mode);
            let afterstate = Afterstate::new(&unseen, alike);
            episode.samples.push(TrainingSample { afterstate, points: points as f32 });
            trace.push((self.lookahead.estimate(network, &unseen, alike), column == best));

            // A fresh draw: the samples that chose the column must not also decide its outcome.
            let (points, next) =
                self.lookahead.sample(&Drops { column: Some(column), ..drops }, draw());
            episode.score += u64::from(points);
            let Some(next) = next else { break };
            (unseen, clock) = (next, clock.tick(mode));
        }
        let mut surprise = 0.0;
        for (sample, (estimate, is_greedy)) in episode.samples.iter_mut().zip(trace).rev() {
            let target =
                f64::from(sample.points) + if is_greedy { lambda(mode) * surprise } else { 0.0 };
            sample.points = target.max(0.0) as f32;
            surprise = target - estimate;
        }
        episode
    }
}
