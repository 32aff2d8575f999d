//! A board that was typed, saved as text, or pictured.

use std::borrow::Cow;
use std::path::Path;

use drop7_core::{Board, MAX_BOARD_BYTES, ReadError};
use drop7_storage::StorageError;

use crate::Given;
use crate::screen::{Reading, Unreadable};

/// A board, and what came with it.
#[derive(Clone, Debug)]
pub struct BoardInput {
    /// The board.
    pub board: Board,
    /// What was given, with what else a picture showed.
    pub given: Given,
    /// The lines of a text, from 1, that were no rows.
    pub skipped: Vec<usize>,
}

/// Why there is no board.
#[derive(Debug, thiserror::Error)]
pub enum BadBoardInput {
    /// The file cannot be read.
    #[error(transparent)]
    File(#[from] StorageError),
    /// The picture shows none.
    #[error(transparent)]
    Picture(#[from] Unreadable),
    /// The text is none.
    #[error(transparent)]
    Text(#[from] ReadError),
    /// What was typed may have been meant as a file's name.
    #[error("there is no file {0:?}, and it is no board: {1}")]
    Neither(String, ReadError),
    /// The file holds something else, for this reason.
    #[error("{0}")]
    NotText(String),
}

impl BoardInput {
    /// Reads `text`, which names no file.
    pub fn from_typed(text: &str, given: Given) -> Result<Self, BadBoardInput> {
        let has_extension = Path::new(text)
            .extension()
            .and_then(|end| end.to_str())
            .is_some_and(|end| end.len() > 1 && end.chars().all(char::is_lowercase));
        Self::from_text(text, given).map_err(|error| match error {
            ReadError::TooLarge => error.into(),
            _ if has_extension || error == ReadError::NoRows => {
                BadBoardInput::Neither(text.into(), error)
            }
            _ => error.into(),
        })
    }

    /// Reads a picture or a text file.
    pub fn from_file(path: &Path, given: Given) -> Result<Self, BadBoardInput> {
        let bytes = drop7_storage::read(path, drop7_picture::MAX_FILE_BYTES)?;
        Self::from_bytes(path, &bytes, given)
    }

    /// Reads the contents of such a file. Messages call it `path`.
    pub fn from_bytes(path: &Path, bytes: &[u8], given: Given) -> Result<Self, BadBoardInput> {
        if !drop7_picture::is_picture(bytes) {
            return Ok(Self::from_text(
                &text_within(MAX_BOARD_BYTES, path, bytes)?,
                given,
            )?);
        }
        let shown = Reading::new(bytes, &[])?.shown;
        Ok(Self {
            board: shown.board()?,
            given: shown.complete(given),
            skipped: Vec::new(),
        })
    }

    fn from_text(text: &str, given: Given) -> Result<Self, ReadError> {
        let (board, skipped) = Board::read(text)?;
        Ok(Self {
            board,
            given,
            skipped,
        })
    }
}

/// The text of a file that has a `limit`. A binary file is refused as that, however large it is.
pub fn text_within<'a>(
    limit: usize,
    path: &Path,
    bytes: &'a [u8],
) -> Result<Cow<'a, str>, BadBoardInput> {
    let text = drop7_text::decode(bytes);
    let too_large = (bytes.len() > limit).then(|| StorageError::TooLarge(path.into(), limit));
    match (drop7_text::grid::check_is_text(&text), too_large) {
        (Ok(()), None) => Ok(text),
        (Ok(()), Some(too_large)) => Err(too_large.into()),
        (Err(binary), None) => Err(BadBoardInput::NotText(binary.to_string())),
        (Err(binary), Some(too_large)) => Err(BadBoardInput::NotText(format!(
            "{binary}. Also, {too_large}"
        ))),
    }
}
