//! The board that a game starts on.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::hash::{below, mix, next_draw};
use crate::{Board, Column, Disc, Grid, Number};

/// How a game starts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Opening {
    /// One row of solid grays, as in drop7-bench.
    #[default]
    Grays,
    /// 8 to 16 numbers at rest and no grays, much as in the app.
    Scattered,
}

impl Opening {
    /// The first board of the game with `seed`. It is the same in every release.
    pub fn board(self, seed: u64) -> Board {
        const TALLEST: usize = 4;

        if self == Self::Grays {
            return Board::opening();
        }
        let mut state = mix(!seed);
        let mut draw = |count| below(next_draw(&mut state), count);
        let mut board = Board(Grid::EMPTY);
        let discs = 8 + draw(9);
        let mut placed = 0;
        for attempt in 1.. {
            let column = Column::ALL[draw(7)];
            let number = Number::ALL[draw(7)];
            let mut grid = board.0;
            if let Some(cell) = grid.landing(column).filter(|cell| cell.floor() < TALLEST) {
                grid[cell] = Some(Disc::Numbered(number));
                if let Ok(at_rest) = Board::try_from(grid) {
                    board = at_rest;
                    placed += 1;
                }
            }
            if placed == discs {
                break;
            }
            // On some boards every further drop sets off a burst.
            if attempt % 1000 == 0 {
                board = Board(Grid::EMPTY);
                placed = 0;
            }
        }
        board
    }
}

/// The text names no opening.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the openings are grays and scattered")]
pub struct BadOpening;

impl FromStr for Opening {
    type Err = BadOpening;

    fn from_str(text: &str) -> Result<Self, BadOpening> {
        match text.to_ascii_lowercase().as_str() {
            "grays" | "greys" => Ok(Self::Grays),
            "scattered" => Ok(Self::Scattered),
            _ => Err(BadOpening),
        }
    }
}

impl fmt::Display for Opening {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
