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

/// The solver's line in the file, if it has one for this board and scoring. Fails if the file may
/// not be replaced.
pub fn kept_line(
    path: &Path,
    board: &Board,
    scoring: Scoring,
) -> Result<Option<Solution>, CannotKeep> {
    SavedGame::check_replaceable(path)?;
    let Some(Ok(SavedGame { game })) = path.is_file().then(|| SavedGame::load(path)) else {
        return Ok(None);
    };
    if game.help != Help::ComputerOnly && !game.moves.is_empty() {
        return Err(CannotKeep::Played(path.into()));
    }
    let is_same = game.board == *board && game.scoring == scoring;
    Ok(Solution::replay(board, scoring, &game.moves)
        .ok()
        .filter(|_| is_same))
}

/// Writes `line`, unless the file has a better one for this board and scoring.
pub fn keep(
    path: &Path,
    board: &Board,
    scoring: Scoring,
    line: &Solution,
) -> Result<(), CannotKeep> {
    let claim = Claim::wait(path, SavedGame::IS_PRIVATE)?;
    if kept_line(path, board, scoring)?.is_some_and(|kept| kept.beats(line, scoring)) {
        return Ok(());
    }
    let mut game = Game::new(board.clone(), scoring);
    game.moves.clone_from(&line.moves);
    game.help = Help::ComputerOnly;
    Ok(SavedGame { game }.save_claimed(&claim)?)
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
