//! The file of a game, which also keeps the solver's best line.

use std::path::{Path, PathBuf};

use drop7_puzzles::samegame::{Game, Help};
use drop7_puzzles::tiles::{Board, IllegalMove, Move, Scoring, Solution};
use drop7_storage::{Claim, Document, StorageError};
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
    const MAX_BYTES: usize = 1 << 20;
    const IS_PRIVATE: bool = false;
}

/// Why a line cannot be kept in a file.
#[derive(Debug, thiserror::Error)]
pub enum CannotKeep {
    /// The file cannot be written, or is of another format.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// A solver's line may replace only another.
    #[error("{0:?} holds a game that was played; choose another --save")]
    Played(PathBuf),
}

/// The solver's game in the file, if it has one. Fails if the file may not be replaced.
pub fn kept_game(path: &Path) -> Result<Option<Game>, CannotKeep> {
    SavedGame::check_replaceable(path)?;
    match path.is_file().then(|| SavedGame::load(path)) {
        Some(Ok(SavedGame { game })) if game.help == Help::ComputerOnly => Ok(Some(game)),
        Some(Ok(SavedGame { game })) if !game.moves.is_empty() => {
            Err(CannotKeep::Played(path.into()))
        }
        _ => Ok(None),
    }
}

/// Whether two games have one scoring and one board, whatever its colours are called.
pub fn are_rivals(first: &Game, second: &Game) -> bool {
    first.scoring == second.scoring && first.board.has_pattern_of(&second.board)
}

/// Writes `game` to the claimed file, unless that has a better rival. Any other game of the
/// solver's is first given to `set_aside`.
pub fn keep(claim: &Claim, game: &Game, set_aside: impl FnOnce(&Game)) -> Result<(), CannotKeep> {
    let line = |game: &Game| Solution::replay(&game.board, game.scoring, &game.moves).ok();
    let beats = |kept: &Game| {
        line(kept)
            .zip(line(game))
            .is_some_and(|(kept, new)| kept.beats(&new, game.scoring))
    };
    match kept_game(claim.path())? {
        Some(kept) if !are_rivals(&kept, game) => set_aside(&kept),
        Some(kept) if beats(&kept) => return Ok(()),
        _ => {}
    }
    Ok(SavedGame { game: game.clone() }.save_claimed(claim)?)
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
