//! Reads a board as people type, paste or save it.

use std::str::FromStr;

use drop7_text::grid::{self, Block, Format, is_empty_sign};

use crate::{Board, Cell, Column, Disc, Grid, SIZE, Unrest};

/// The most text that is read as a board.
pub const MAX_BOARD_BYTES: usize = 64 * 1024;

/// Why text is not a board.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    /// The text is over the limit.
    #[error("the board text is over {} KiB; give the board alone", MAX_BOARD_BYTES / 1024)]
    TooLarge,
    /// Nothing in the text looks like a row.
    #[error("found no rows; type them top first, like ..55.../.1*266./*XXX***/XXXXXXX")]
    NoRows,
    /// The board is too tall.
    #[error("found {0} rows, but a board has at most 7; row 8 is one too many")]
    TooManyRows(usize),
    /// The text has no single reading, for this reason.
    #[error("{0}")]
    Unclear(String),
    /// One cell is mistyped.
    #[error("row {row}, column {column}: {slip}")]
    #[non_exhaustive]
    Slip {
        /// Counted from 1 at the first row typed.
        row: usize,
        /// Counted from 1 at the left.
        column: usize,
        /// What is wrong there.
        slip: Slip,
    },
}

/// A typing slip.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Slip {
    /// The sign means nothing.
    #[error("unknown sign {0:?}; use 1-7, . for empty, X for solid gray and * for cracked gray")]
    Sign(String),
    /// It is `0` or `-1`, and the board's other signs do not show it to mean an empty cell.
    #[error(
        "{0:?} could be an empty cell or a gray on this board; write . for every empty cell and X for a solid gray"
    )]
    Ambiguous(String),
    /// The row is short or long.
    #[error("this row has {0} cells, but needs 7; use . for an empty one")]
    Length(usize),
    /// The disc cannot be there between moves.
    #[error("{0}; check it and its neighbours")]
    Unrest(Unrest),
}

impl Grid {
    /// Like [`Board::read`], without asking whether the discs are at rest.
    pub fn read(text: &str) -> Result<(Self, Vec<usize>), ReadError> {
        match read_digits(text) {
            Some(grid) => Ok((grid, Vec::new())),
            None => read_rows(text).map(|(grid, block)| (grid, block.skipped)),
        }
    }
}

/// The 49 digits that programs write, which come by the million and need no guessing.
fn read_digits(text: &str) -> Option<Grid> {
    let digits: &[u8; SIZE * SIZE] = text.as_bytes().try_into().ok()?;
    let mut grid = Grid::EMPTY;
    for (cell, &digit) in Cell::all().zip(digits) {
        grid[cell] = Disc::from_digit(char::from(digit).to_digit(10)?);
    }
    Some(grid)
}

/// Returns the grid, and the text that it was read from.
fn read_rows(text: &str) -> Result<(Grid, Block), ReadError> {
    if text.len() > MAX_BOARD_BYTES {
        return Err(ReadError::TooLarge);
    }
    let format = Format::Square(SIZE, |sign| {
        read_sign(sign).is_some() || matches!(sign, "-1" | "-2")
    });
    let block = grid::read(text, format).map_err(|why| ReadError::Unclear(why.to_string()))?;
    let rows = &block.rows;
    // Programs write 0 and -1 for an empty cell or for a gray. The other signs must settle which.
    let signs = || rows.iter().flatten().map(String::as_str);
    let zero_is_empty =
        !signs().any(|sign| sign.starts_with(char::is_alphabetic) && is_empty_sign(sign));
    let has_grays =
        signs().any(|sign| matches!(read_sign(sign), Some(Some(Disc::Solid | Disc::Cracked))));
    let minus_is_empty =
        (has_grays || rows.len() == SIZE) && !signs().any(|sign| read_sign(sign) == Some(None));
    let read_sign = |sign: &str| match sign {
        "0" => zero_is_empty.then_some(None),
        "-1" => minus_is_empty.then_some(None),
        _ => read_sign(sign),
    };
    let mut grid = Grid::EMPTY;
    for (y, row) in rows.iter().enumerate() {
        let slip = |x: usize, slip| ReadError::Slip {
            row: y + 1,
            column: x + 1,
            slip,
        };
        for (x, sign) in row.iter().enumerate().take(SIZE) {
            let why = || match sign.as_str() {
                "0" | "-1" => Slip::Ambiguous(sign.clone()),
                _ => Slip::Sign(sign.chars().take(12).collect()),
            };
            let disc = read_sign(sign).ok_or_else(|| slip(x, why()))?;
            if let Some(cell) = Cell::new(Column::ALL[x], rows.len() - 1 - y) {
                grid[cell] = disc;
            }
        }
        if row.len() != SIZE {
            return Err(slip(row.len().min(SIZE), Slip::Length(row.len())));
        }
    }
    match rows.len() {
        0 => Err(ReadError::NoRows),
        1..=SIZE => Ok((grid, block)),
        typed => Err(ReadError::TooManyRows(typed)),
    }
}

fn read_sign(sign: &str) -> Option<Option<Disc>> {
    let is_any = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(sign));
    match sign.as_bytes() {
        _ if is_empty_sign(sign) => Some(None),
        _ if is_any(&["x", "#", "gray", "grey", "solid"]) => Some(Some(Disc::Solid)),
        _ if is_any(&["*", "cracked"]) => Some(Some(Disc::Cracked)),
        [digit @ b'0'..=b'9'] => Some(Disc::from_digit(u32::from(digit - b'0'))),
        _ => None,
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        Self::read(text).map(|(board, _)| board)
    }
}

impl Board {
    /// Like `parse`, and also gives the lines, from 1, that were skipped as titles, rulers or captions.
    pub fn read(text: &str) -> Result<(Self, Vec<usize>), ReadError> {
        if let Some(board) = read_digits(text).and_then(|grid| Self::try_from(grid).ok()) {
            return Ok((board, Vec::new()));
        }
        let (grid, block) = read_rows(text)?;
        let board = Self::try_from(grid).map_err(|fault| ReadError::Slip {
            row: block.rows.len() - fault.cell.floor(),
            column: fault.cell.column().index() + 1,
            slip: Slip::Unrest(fault.unrest),
        })?;
        Ok((board, block.skipped))
    }

    /// Reads a saved file: UTF-8, or UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > MAX_BOARD_BYTES {
            return Err(ReadError::TooLarge);
        }
        drop7_text::decode(bytes).parse()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_reader_of_digits_agrees_with_the_general_one() {
        let mut random = fastrand::Rng::with_seed(1);
        for highest in (0..=9).cycle().take(500) {
            let digits = String::from_iter((0..SIZE * SIZE).map(|_| random.digit(highest + 1)));
            let (grid, _) = read_rows(&digits).unwrap();
            assert_eq!(read_digits(&digits), Some(grid), "{digits}");
        }
    }
}
