//! Reads a board as people type, paste or save it.

mod rows;
mod title;

use std::str::FromStr;

use crate::{Board, Cell, Disc, Grid, SIZE, Unrest};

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
    /// The row is short or long.
    #[error("this row has {0} cells, but needs 7; use . for an empty one")]
    Length(usize),
    /// The disc cannot be there between moves.
    #[error("{0}; check it and its neighbours")]
    Unrest(Unrest),
}

/// Reads the discs without asking whether they are at rest.
pub(crate) fn read_grid(text: &str) -> Result<Grid, ReadError> {
    read_rows(text).map(|(grid, _)| grid)
}

/// Returns the grid, and how many rows were typed.
fn read_rows(text: &str) -> Result<(Grid, usize), ReadError> {
    if text.len() > MAX_BOARD_BYTES {
        return Err(ReadError::TooLarge);
    }
    let rows = rows::split(text);
    let first_cell = (SIZE * SIZE).checked_sub(rows.len() * SIZE);
    let mut grid = Grid::EMPTY;
    for (y, row) in rows.iter().enumerate() {
        let cell = |x: usize| Cell::all().nth(first_cell? + y * SIZE + x).filter(|_| x < SIZE);
        let slip = |x: usize, slip| ReadError::Slip { row: y + 1, column: x + 1, slip };
        for (x, sign) in row.iter().enumerate().take(SIZE) {
            let quoted = || Slip::Sign(sign.chars().take(12).collect());
            let disc = read_sign(sign).ok_or_else(|| slip(x, quoted()))?;
            if let Some(cell) = cell(x) {
                grid[cell] = disc;
            }
        }
        if row.len() != SIZE {
            return Err(slip(row.len().min(SIZE), Slip::Length(row.len())));
        }
    }
    match rows.len() {
        0 => Err(ReadError::NoRows),
        typed @ 1..=SIZE => Ok((grid, typed)),
        typed => Err(ReadError::TooManyRows(typed)),
    }
}

fn read_sign(sign: &str) -> Option<Option<Disc>> {
    match sign.as_bytes() {
        [] | [b'.' | b'0'] => Some(None),
        [b'X' | b'x' | b'#'] => Some(Some(Disc::Solid)),
        [b'*'] => Some(Some(Disc::Cracked)),
        [digit @ b'1'..=b'9'] => Some(Disc::from_digit(u32::from(digit - b'0'))),
        _ => None,
    }
}

impl FromStr for Board {
    type Err = ReadError;

    fn from_str(text: &str) -> Result<Self, ReadError> {
        let (grid, typed) = read_rows(text)?;
        Self::try_from(grid).map_err(|fault| ReadError::Slip {
            row: typed - fault.cell.floor(),
            column: fault.cell.column().index() + 1,
            slip: Slip::Unrest(fault.unrest),
        })
    }
}

impl Board {
    /// Reads a saved file: UTF-8, or UTF-16 with a byte-order mark.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReadError> {
        if bytes.len() > MAX_BOARD_BYTES {
            return Err(ReadError::TooLarge);
        }
        drop7_text::decode(bytes).parse()
    }
}
