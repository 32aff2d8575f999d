//! Boards, from files or from the command line.

use std::path::Path;
use std::str::FromStr;

use drop7_core::{Board, MAX_BOARD_BYTES, ReadError};
use drop7_puzzles::{BadText, MAX_TEXT_BYTES};
use drop7_storage as storage;

use crate::failure::bad_input;

/// A Drop7 board. `argument` is a file, `-` or the board itself.
pub(crate) fn read_board(argument: &str) -> anyhow::Result<Board> {
    let path = Path::new(argument);
    if argument == "-" || path.exists() {
        return Board::from_bytes(&storage::read(path, MAX_BOARD_BYTES).map_err(bad_input)?)
            .map_err(bad_input);
    }
    let has_extension = path
        .extension()
        .and_then(|end| end.to_str())
        .is_some_and(|end| end.len() > 1 && end.chars().all(char::is_lowercase));
    argument.parse().map_err(|error| match error {
        ReadError::TooLarge => bad_input(error),
        _ if has_extension || error == ReadError::NoRows => {
            bad_input(format!("there is no file {argument:?}, and it is no board: {error}"))
        }
        _ => bad_input(error),
    })
}

/// A board of one of the companion puzzles.
pub(crate) fn read_puzzle<T: FromStr<Err = BadText>>(path: &Path) -> anyhow::Result<T> {
    storage::read_text(path, MAX_TEXT_BYTES).map_err(bad_input)?.parse().map_err(bad_input)
}
