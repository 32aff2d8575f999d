//! Brick Pop: reads its screenshots, says why a board was not cleared, and draws the steps.

mod blobs;
mod bricks;
mod lattice;
mod screenshot;
mod steps;
mod surround;

pub use screenshot::{BadScreenshot, MAX_FILE_BYTES, Screenshot, Tap};
use serde::Serialize;
pub use steps::picture;

use crate::tiles::{Board, Solution};

/// What is known about clearing a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The solution clears it.
    Cleared,
    /// Proved impossible, by a lone brick of a colour or by an exhausted search.
    Unsolvable,
    /// No way was found, though there may be one.
    NoneFoundInTime,
}

/// A colour with one brick, which no move can remove.
pub fn lone_colour(board: &Board) -> Option<char> {
    board
        .colours()
        .into_iter()
        .find_map(|(sign, count)| (count == 1).then_some(sign))
}

impl Verdict {
    /// Judges `solution`, which was found for `board`.
    pub fn of(board: &Board, solution: &Solution) -> Self {
        if solution.cleared {
            Self::Cleared
        } else if solution.exhausted || lone_colour(board).is_some() {
            Self::Unsolvable
        } else {
            Self::NoneFoundInTime
        }
    }
}
