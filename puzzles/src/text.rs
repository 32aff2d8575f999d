//! Reads a rectangle of signs as people type or save it.

use drop7_text::grid::{self, Format, is_empty_sign};

/// The most text that is read as a board.
pub const MAX_TEXT_BYTES: usize = 64 * 1024;
/// The most rows, and the most columns.
pub const MAX_SIDE: usize = 31;

/// Why text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadText {
    /// Nothing in it looks like a row.
    #[error("found no rows; type one sign for each cell, top row first")]
    NoRows,
    /// It is over a limit.
    #[error(
        "a board has at most {MAX_SIDE} rows and {MAX_SIDE} columns; give each row its own line"
    )]
    TooLarge,
    /// It has no single reading, for this reason.
    #[error("{0}")]
    Unclear(String),
    /// One cell is wrong.
    #[error("row {row}, column {column}: {why}")]
    Slip {
        /// From 1 at the top.
        row: usize,
        /// From 1 at the left.
        column: usize,
        /// What is wrong there.
        why: String,
    },
}

/// Takes places that count from 0.
pub(crate) fn slip(row: usize, column: usize, why: impl Into<String>) -> BadText {
    BadText::Slip {
        row: row + 1,
        column: column + 1,
        why: why.into(),
    }
}

/// Rows of equal length, top first, and the lines that were skipped. An empty cell is an empty string.
pub(crate) fn rectangle(
    text: &str,
    format: Format,
) -> Result<(Vec<Vec<String>>, Vec<usize>), BadText> {
    if text.len() > MAX_TEXT_BYTES {
        return Err(BadText::TooLarge);
    }
    let block = grid::read(text, format).map_err(|why| BadText::Unclear(why.to_string()))?;
    let mut rows = block.rows;
    let width = rows.last().ok_or(BadText::NoRows)?.len();
    // A cell may be a word or a number, but not one among single signs.
    let is_word = |cell: &String| {
        cell.chars().count() > 1 && cell.parse::<i8>().is_err() && !is_empty_sign(cell)
    };
    let has_signs = rows
        .iter()
        .flatten()
        .any(|cell| !is_word(cell) && !is_empty_sign(cell) && cell != "-1");
    for (y, row) in rows.iter().enumerate() {
        if let Some(x) = row.iter().position(is_word).filter(|_| has_signs) {
            return Err(slip(y, x, "a cell holds one sign"));
        }
        if row.len() != width {
            let why = format!("this row has {} cells, but the last has {width}", row.len());
            return Err(slip(y, row.len().min(width), why));
        }
    }
    if rows.len().max(width) > MAX_SIDE {
        return Err(BadText::TooLarge);
    }
    rows.iter_mut()
        .flatten()
        .filter(|cell| is_empty_sign(cell) || *cell == "-1")
        .for_each(String::clear);
    Ok((rows, block.skipped))
}
