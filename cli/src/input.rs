//! Boards, from files or from the command line.

use std::fmt::Display;
use std::path::Path;

use drop7_core::Board;
use drop7_puzzles::{BadText, MAX_TEXT_BYTES};
use drop7_session::{BoardInput, Given, text_within};
use drop7_storage::{self as storage, StorageError};

use crate::failure::bad_input;

/// A Drop7 board, and `given` with what else its picture showed. `argument` is a file, `-` or the
/// board itself.
pub(crate) fn read_board(argument: &str, given: Given) -> anyhow::Result<(Board, Given)> {
    let path = Path::new(argument);
    let read = if argument == "-" || path.exists() {
        BoardInput::from_file(path, given)
    } else {
        BoardInput::from_typed(argument, given)
    };
    accept(read.map(|input| ((input.board, input.given), input.skipped)))
}

/// A board of one of the companion puzzles.
pub(crate) fn read_puzzle<T>(
    path: &Path,
    read: impl FnOnce(&str) -> Result<(T, Vec<usize>), BadText>,
) -> anyhow::Result<T> {
    let bytes =
        storage::read(path, drop7_picture::MAX_FILE_BYTES).map_err(|error| match error {
            StorageError::TooLarge(path, _) => {
                bad_input(StorageError::TooLarge(path, MAX_TEXT_BYTES))
            }
            _ => bad_input(error),
        })?;
    if drop7_picture::is_picture(&bytes) {
        return Err(bad_input(format!(
            "{path:?} is a picture, and this command reads only text; type the board, or give a Brick Pop screenshot to `drop7 brickpop solve`"
        )));
    }
    accept(read(
        &text_within(MAX_TEXT_BYTES, path, &bytes).map_err(bad_input)?,
    ))
}

/// Says which lines a reader skipped.
pub(crate) fn accept<T>(read: Result<(T, Vec<usize>), impl Display>) -> anyhow::Result<T> {
    let (board, skipped) = read.map_err(bad_input)?;
    if !skipped.is_empty() {
        tracing::info!(lines = ?skipped, "skipped lines that are no rows of the board");
    }
    Ok(board)
}
