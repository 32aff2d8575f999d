//! The games that a review is asked for.

use std::path::{Path, PathBuf};

use drop7_core::Mode;
use drop7_session::Move;
use drop7_session::library::{ExportedLibrary, SavedGame};
use drop7_storage::{Document, StorageError, read_text};

use crate::config;
use crate::failure::bad_input;

/// A game that is ready to be reviewed.
pub(super) struct Game {
    pub(super) file: PathBuf,
    pub(super) mode: Mode,
    pub(super) moves: Vec<Move>,
}

impl Game {
    fn new(file: &Path, saved: &SavedGame) -> anyhow::Result<Self> {
        let moves = saved.session.moves();
        Ok(Self {
            file: file.into(),
            mode: saved.session.mode(),
            moves: moves
                .map_err(|error| bad_input(format!("{file:?} is no legal game: {error}")))?,
        })
    }
}

/// The games in files, each of which is one game or an exported library.
pub(super) fn in_files(files: &[PathBuf]) -> anyhow::Result<Vec<Game>> {
    let mut games = Vec::new();
    for file in files {
        for saved in read(file).map_err(bad_input)? {
            games.push(Game::new(file, &saved)?);
        }
    }
    if games.is_empty() {
        return Err(bad_input("that library has no games"));
    }
    Ok(games)
}

fn read(file: &Path) -> Result<Vec<SavedGame>, StorageError> {
    let text = read_text(file, ExportedLibrary::MAX_BYTES)?;
    if ExportedLibrary::is_marked_in(&text) {
        Ok(ExportedLibrary::from_text(file, &text)?.games)
    } else if text.len() > SavedGame::MAX_BYTES {
        Err(StorageError::TooLarge(file.into(), SavedGame::MAX_BYTES))
    } else {
        Ok(vec![SavedGame::from_text(file, &text)?])
    }
}

/// The `count` latest games of the library that have a move, oldest first.
pub(super) fn latest(count: usize) -> anyhow::Result<Vec<Game>> {
    let library = config::library()?.games();
    let legal = library
        .iter()
        .filter_map(|(file, saved)| Game::new(file, saved).ok());
    let mut games = Vec::from_iter(legal.filter(|game| !game.moves.is_empty()).take(count));
    if games.is_empty() {
        return Err(bad_input("no game is kept yet; play one, or name a FILE"));
    }
    games.reverse();
    Ok(games)
}
