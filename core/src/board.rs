//! The board as a plain array.

use std::fmt;
use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{Cell, Column, Disc, ReadError, SIZE};

/// Any arrangement of discs, such as one in mid-cascade or half typed. In JSON it is 49 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Grid([Option<Disc>; SIZE * SIZE]);

impl Grid {
    /// No discs at all.
    pub const EMPTY: Self = Self([None; SIZE * SIZE]);

    /// The 49-digit form, top row first.
    pub fn digits(&self) -> String {
        let digit = |disc: &Option<Disc>| char::from(b'0' + disc.map_or(0, Disc::digit) as u8);
        self.0.iter().map(digit).collect()
    }

    /// How many discs `column` holds.
    pub fn height(&self, column: Column) -> usize {
        (0..SIZE)
            .filter(|row| self.0[row * SIZE + column.index()].is_some())
            .count()
    }

    /// The height of the tallest column.
    pub fn tallest(&self) -> usize {
        let heights = Column::ALL.map(|column| self.height(column));
        heights.into_iter().max().unwrap_or(0)
    }

    /// Where a disc dropped in `column` lands, unless the column is full.
    pub(crate) fn landing(&self, column: Column) -> Option<Cell> {
        Cell::new(column, self.height(column))
    }

    /// The length of the unbroken run of discs through `cell` in its row.
    pub fn run(&self, cell: Cell) -> usize {
        let reach = |side: isize| {
            (1..)
                .map_while(|steps| self[cell.step(side * steps, 0)?])
                .count()
        };
        reach(-1) + 1 + reach(1)
    }

    /// The discs that match their column's height or their run's length, in reading order.
    pub(crate) fn bursts(&self) -> Vec<Cell> {
        let heights = Column::ALL.map(|column| self.height(column));
        let mut cells = Cell::all();
        let mut bursts = Vec::new();
        for row in self.0.chunks(SIZE) {
            for run in row.chunk_by(|left, right| left.is_some() == right.is_some()) {
                for (&disc, cell) in run.iter().zip(&mut cells) {
                    if let Some(Disc::Numbered(number)) = disc
                        && [heights[cell.column().index()], run.len()].contains(&number.get())
                    {
                        bursts.push(cell);
                    }
                }
            }
        }
        bursts
    }
}

impl Index<Cell> for Grid {
    type Output = Option<Disc>;

    fn index(&self, cell: Cell) -> &Option<Disc> {
        &self.0[cell.index()]
    }
}

impl IndexMut<Cell> for Grid {
    fn index_mut(&mut self, cell: Cell) -> &mut Option<Disc> {
        &mut self.0[cell.index()]
    }
}

/// Seven rows of signs, which read back as the same grid.
impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for row in self.0.chunks(SIZE) {
            let signs = row.iter().map(|disc| disc.map_or('.', Disc::sign).into());
            writeln!(f, "{}", signs.collect::<Vec<String>>().join(" "))?;
        }
        Ok(())
    }
}

/// Reads any board text, without asking whether the discs are at rest.
impl TryFrom<String> for Grid {
    type Error = ReadError;

    fn try_from(text: String) -> Result<Self, ReadError> {
        Self::read(&text).map(|(grid, _)| grid)
    }
}

impl From<Grid> for String {
    fn from(grid: Grid) -> Self {
        grid.digits()
    }
}

/// A grid at rest: no disc floats and none is about to burst.
///
/// ```
/// let board: drop7_core::Board = "..55.../.1*266./*XXX***/XXXXXXX".parse()?;
/// assert_eq!(board.open_columns().count(), 7);
/// # Ok::<(), drop7_core::ReadError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Grid", into = "Grid")]
pub struct Board(pub(crate) Grid);

impl Board {
    /// One row of solid grays, on which simulated games open.
    pub fn opening() -> Self {
        Self(Grid(std::array::from_fn(|index| {
            (index >= SIZE * (SIZE - 1)).then_some(Disc::Solid)
        })))
    }

    /// The discs.
    pub fn grid(&self) -> &Grid {
        &self.0
    }

    /// Whether a disc can be dropped in `column`.
    pub fn is_open(&self, column: Column) -> bool {
        self.0.landing(column).is_some()
    }

    /// The columns that are not full, left to right.
    pub fn open_columns(&self) -> impl Iterator<Item = Column> {
        Column::ALL
            .into_iter()
            .filter(|&column| self.is_open(column))
    }
}

/// Why a grid cannot be a board between moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Unrest {
    /// A disc has an empty cell under it.
    #[error("this disc has nothing under it")]
    Floating,
    /// A disc matches its column's height or its run's length.
    #[error("this disc would already have burst")]
    Bursting,
}

/// The first disc of a grid that is not at rest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cell}: {unrest}")]
#[non_exhaustive]
pub struct Unsettled {
    /// Where the disc is.
    pub cell: Cell,
    /// What is wrong with it.
    pub unrest: Unrest,
}

impl TryFrom<Grid> for Board {
    type Error = Unsettled;

    fn try_from(grid: Grid) -> Result<Self, Unsettled> {
        let floats = |cell: Cell| {
            grid[cell].is_some() && cell.step(0, -1).is_some_and(|under| grid[under].is_none())
        };
        if let Some(cell) = Cell::all().find(|&cell| floats(cell)) {
            return Err(Unsettled {
                cell,
                unrest: Unrest::Floating,
            });
        }
        match grid.bursts().first() {
            Some(&cell) => Err(Unsettled {
                cell,
                unrest: Unrest::Bursting,
            }),
            None => Ok(Self(grid)),
        }
    }
}

impl From<Board> for Grid {
    fn from(board: Board) -> Self {
        board.0
    }
}
