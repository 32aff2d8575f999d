//! The file of a game, which also keeps the solver's best line.

use drop7_puzzles::samegame::Game;
use drop7_puzzles::tiles::{Board, IllegalMove, Move, Scoring, Solution};
use drop7_storage::Document;
use serde::{Deserialize, Serialize};

/// A game of SameGame or Brick Pop, as it is stored.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SavedGame {
    /// The game.
    #[serde(flatten)]
    pub game: Game,
}

impl Document for SavedGame {
    const VERSION: u32 = 1;
    const NAME: &str = "saved SameGame";
    const MARK: &str = "scoring";
    const MAX_BYTES: usize = 1 << 20;
    const IS_PRIVATE: bool = false;
}

/// Moves to go on from: a saved game, what `solve --json` printed, or any object with `moves`.
#[derive(Clone, Debug, Deserialize)]
pub struct GivenLine {
    board: Option<Board>,
    moves: Vec<Move>,
}

/// Why given moves are no line on a board.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BadLine {
    /// They come with a board that differs.
    #[error("its line is for another board")]
    OtherBoard,
    /// One cannot be played.
    #[error("its line cannot be played on this board: {0}")]
    Illegal(#[from] IllegalMove),
}

impl GivenLine {
    /// Plays the moves on `board`.
    pub fn replay(&self, board: &Board, scoring: Scoring) -> Result<Solution, BadLine> {
        if self
            .board
            .as_ref()
            .is_some_and(|own| !own.has_pattern_of(board))
        {
            return Err(BadLine::OtherBoard);
        }
        Ok(Solution::replay(board, scoring, &self.moves)?)
    }
}
