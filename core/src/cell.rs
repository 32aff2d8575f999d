//! Places on the board.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The board's width and height.
pub const SIZE: usize = 7;

/// A column. People, JSON and the protocol count them from 1 at the left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "u32", into = "u32")]
pub struct Column(u8);

impl Column {
    /// Left to right.
    pub const ALL: [Self; SIZE] = [
        Self(0),
        Self(1),
        Self(2),
        Self(3),
        Self(4),
        Self(5),
        Self(6),
    ];

    /// The order in which ties are settled: nearest the centre, then left.
    pub const CENTRE_FIRST: [Self; SIZE] = [
        Self(3),
        Self(2),
        Self(4),
        Self(1),
        Self(5),
        Self(0),
        Self(6),
    ];

    /// The column's place in an array, from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) const fn mirrored(self) -> Self {
        Self(6 - self.0)
    }
}

/// The number names no column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a column is a number from 1 to 7")]
pub struct BadColumn;

impl TryFrom<u32> for Column {
    type Error = BadColumn;

    fn try_from(number: u32) -> Result<Self, BadColumn> {
        Self::ALL
            .get((number as usize).wrapping_sub(1))
            .copied()
            .ok_or(BadColumn)
    }
}

impl From<Column> for u32 {
    fn from(column: Column) -> Self {
        u32::from(column.0) + 1
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        u32::from(*self).fmt(f)
    }
}

/// One of the 49 cells. In JSON it is its place in reading order, from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "usize")]
pub struct Cell(u8);

impl TryFrom<usize> for Cell {
    type Error = &'static str;

    fn try_from(place: usize) -> Result<Self, Self::Error> {
        Self::all().nth(place).ok_or("a cell is from 0 to 48")
    }
}

impl Cell {
    /// Every cell in reading order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..(SIZE * SIZE) as u8).map(Self)
    }

    /// The cell of `column` that has `floor` cells under it, if the board is that tall.
    pub fn new(column: Column, floor: usize) -> Option<Self> {
        (floor < SIZE).then(|| Self(((SIZE - 1 - floor) * SIZE + column.index()) as u8))
    }

    /// The cell's place in reading order, from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The cell's column.
    pub const fn column(self) -> Column {
        Column(self.0 % SIZE as u8)
    }

    /// How many cells lie under this one.
    pub const fn floor(self) -> usize {
        SIZE - 1 - self.index() / SIZE
    }

    /// The cell that many steps right and up, if it is on the board.
    pub fn step(self, right: isize, up: isize) -> Option<Self> {
        let column = Column::ALL.get(self.column().index().checked_add_signed(right)?)?;
        Self::new(*column, self.floor().checked_add_signed(up)?)
    }

    /// The cells beside, under and over this one.
    pub(crate) fn neighbours(self) -> impl Iterator<Item = Self> {
        [(-1, 0), (1, 0), (0, -1), (0, 1)]
            .into_iter()
            .filter_map(move |(right, up)| self.step(right, up))
    }

    /// How many of `bursts` are next to this cell.
    pub fn hits(self, bursts: &[Self]) -> usize {
        self.neighbours()
            .filter(|cell| bursts.contains(cell))
            .count()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", SIZE - self.floor(), self.column())
    }
}
