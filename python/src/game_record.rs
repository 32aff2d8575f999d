//! How a game began and what was played. That is all that a pickle holds.

use drop7_core::hash::hash_words;
use drop7_core::{
    Board, Clock, Column, Deal, Disc, Game, Mode, Opening, Position, Rules, Sequence,
};
use pyo3::PyResult;
use serde::{Deserialize, Serialize};

use crate::errors::value_error;

/// Afterstates hash a seed with the place of their position, which is never this.
const RESUMING_SALT: u64 = u64::MAX;

/// A position that a game went on from, with the score and the moves before it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Resumed {
    board: Board,
    disc: Disc,
    level: u32,
    drops_left: u32,
    pub(crate) score: u64,
    pub(crate) moves: u32,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct GameRecord {
    pub(crate) mode: Mode,
    pub(crate) gray_chance: f64,
    /// `None` is the app's own Sequence game.
    pub(crate) seed: Option<u64>,
    opening: Opening,
    pub(crate) resumed: Option<Resumed>,
    pub(crate) columns: Vec<Column>,
}

impl GameRecord {
    pub(crate) fn new(rules: Rules, seed: Option<u64>, opening: Opening) -> Self {
        Self {
            mode: rules.mode(),
            gray_chance: rules.gray_chance(),
            seed,
            opening,
            resumed: None,
            columns: Vec::new(),
        }
    }

    /// Of a game that goes on from `position`, after this `score` and these `moves`. The `seed` is hashed,
    /// so that not even that of the real game deals its future.
    pub(crate) fn resuming(position: &Position, seed: u64, score: u64, moves: u32) -> Self {
        let resumed = Resumed {
            board: *position.board(),
            disc: position.disc(),
            level: position.clock().level(),
            drops_left: position.clock().drops_left(),
            score,
            moves,
        };
        Self {
            resumed: Some(resumed),
            ..Self::new(
                position.rules(),
                Some(hash_words([seed, RESUMING_SALT])),
                Opening::default(),
            )
        }
    }

    /// The game before the first of the columns.
    pub(crate) fn start(&self) -> PyResult<Game> {
        let rules = Rules::new(self.mode, self.gray_chance).map_err(value_error)?;
        Ok(match (self.seed, self.resumed) {
            (None, _) => Game::new(rules, Deal::Known(Sequence::real())),
            (Some(seed), None) => Game::with_opening(rules, seed, self.opening),
            (Some(seed), Some(own)) => {
                let clock =
                    Clock::new(self.mode, own.level, Some(own.drops_left)).map_err(value_error)?;
                let position =
                    Position::new(own.board, own.disc, clock, rules).map_err(value_error)?;
                Game::from_position(position, seed)
            }
        })
    }
}
