//! One beam search from a given opening: the piece of work that any thread, anywhere, can do.

use std::time::Duration;

use drop7_learning::BeamLimit;
use fearless_simd::Level;

use super::beam::BeamSearch;
use super::network::Network;
use super::timer::{LayerTimer, scaled_width};
use super::{Board, IllegalMove, Move, Scoring};

/// A search for the best way to go on from an opening.
#[derive(Clone, Debug, PartialEq)]
pub struct Pass {
    /// The moves that it keeps.
    pub opening: Vec<Move>,
    /// How much it searches.
    pub budget: BeamLimit,
    /// Passes with different seeds find different lines.
    pub seed: u64,
    /// How many more times to charge for disorder, which gives up points for a chance to clear.
    pub caution: f32,
    /// Drops lines that leave one tile of a colour.
    pub must_clear: bool,
}

/// What a pass found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    /// Its best line, with the opening. It is empty if the pass found none, or was stopped.
    pub moves: Vec<Move>,
    /// It had no opening and dropped no board, so no line is better.
    pub is_exhaustive: bool,
}

impl Pass {
    /// The most time for one pass. In longer, it would outgrow the memory that a thread may use.
    pub const LONGEST: Duration = Duration::from_secs(30);
    /// The most [`BeamLimit::Width`] for one pass.
    pub const WIDEST: usize = 16_384;
    /// The most [`caution`](Self::caution).
    pub const MOST_CAUTION: f32 = 3.0;

    /// Runs on this thread. `clock` may count from any moment.
    pub fn run(
        &self,
        board: &Board,
        scoring: Scoring,
        level: Level,
        clock: &dyn Fn() -> Duration,
        is_stopped: &mut dyn FnMut() -> bool,
    ) -> Result<Found, IllegalMove> {
        let started = clock();
        let (_, board) = &scoring.replay(board, &self.opening)?;
        let widest = BeamSearch::widest(board);
        let mut timer = LayerTimer::new();
        let width = &mut |tiles, boards| {
            let width = match self.budget {
                BeamLimit::Time(time) => {
                    timer.width(time, tiles, boards, clock().saturating_sub(started))
                }
                BeamLimit::Width(width) => scaled_width(width, tiles),
            };
            width.clamp(1, widest)
        };
        let search = BeamSearch {
            board,
            scoring,
            network: &Network::trained(scoring),
            level,
            seed: self.seed,
            caution: self.caution,
            must_clear: self.must_clear,
            width,
            is_stopped,
            visits: None,
        };
        let outcome = search.run::<false>();
        let whole = |rest: Vec<(usize, Move)>| {
            let rest = rest.into_iter().map(|(_, cell)| cell);
            self.opening.iter().copied().chain(rest).collect()
        };
        Ok(Found {
            moves: outcome.line.map(whole).unwrap_or_default(),
            is_exhaustive: outcome.is_exhaustive && self.opening.is_empty(),
        })
    }
}
