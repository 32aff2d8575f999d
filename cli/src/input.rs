//! Boards, from files or from the command line.

use std::borrow::Cow;
use std::fmt::Display;
use std::path::Path;

use drop7_core::{Board, MAX_BOARD_BYTES, ReadError};
use drop7_puzzles::{BadText, MAX_TEXT_BYTES};
use drop7_session::Given;
use drop7_session::screen::Reading;
use drop7_storage::{self as storage, StorageError};

use crate::failure::bad_input;

/// A Drop7 board, and `given` with what else its picture showed. `argument` is a file, `-` or the
/// board itself.
pub(crate) fn read_board(argument: &str, given: Given) -> anyhow::Result<(Board, Given)> {
    let path = Path::new(argument);
    if argument != "-" && !path.exists() {
        return Ok((read_typed(argument)?, given));
    }
    let bytes = storage::read(path, drop7_picture::MAX_FILE_BYTES).map_err(bad_input)?;
    if drop7_picture::is_picture(&bytes) {
        let shown = Reading::new(&bytes, &[]).map_err(bad_input)?.shown;
        Ok((shown.board().map_err(bad_input)?, shown.complete(given)))
    } else {
        let text = text_within(MAX_BOARD_BYTES, path, &bytes)?;
        Ok((accept(Board::read(&text))?, given))
    }
}

/// A binary file is refused as that, however large it is.
pub(crate) fn text_within<'a>(
    limit: usize,
    path: &Path,
    bytes: &'a [u8],
) -> anyhow::Result<Cow<'a, str>> {
    let text = drop7_text::decode(bytes);
    let too_large = (bytes.len() > limit).then(|| StorageError::TooLarge(path.into(), limit));
    match (drop7_text::grid::check_is_text(&text), too_large) {
        (Ok(()), None) => Ok(text),
        (Ok(()), Some(too_large)) => Err(bad_input(too_large)),
        (Err(binary), None) => Err(bad_input(binary)),
        (Err(binary), Some(too_large)) => Err(bad_input(format!("{binary}. Also, {too_large}"))),
    }
}

fn read_typed(argument: &str) -> anyhow::Result<Board> {
    let has_extension = Path::new(argument)
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.len() > 1 && end.chars().all(char::is_lowercase));
    accept(Board::read(argument).map_err(|error| match error {
        ReadError::TooLarge => error.to_string(),
        _ if has_extension || error == ReadError::NoRows => {
            format!("there is no file {argument:?}, and it is no board: {error}")
        }
        _ => error.to_string(),
    }))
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
    accept(read(&text_within(MAX_TEXT_BYTES, path, &bytes)?))
}

/// Says which lines a reader skipped.
pub(crate) fn accept<T>(read: Result<(T, Vec<usize>), impl Display>) -> anyhow::Result<T> {
    let (board, skipped) = read.map_err(bad_input)?;
    if !skipped.is_empty() {
        tracing::info!(lines = ?skipped, "skipped lines that are no rows of the board");
    }
    Ok(board)
}
