//! Whoever chooses the columns.

use crate::search::ColumnAdvice;
use crate::{Column, Position};

/// Why a player gave no column.
pub type PlayerError = Box<dyn std::error::Error + Send + Sync>;

/// Chooses columns, from what a person would see. Any `FnMut(&Position) -> Column` is one, and so
/// is a [`Solver`](crate::search::Solver). `drop7-arena` scores and compares them.
pub trait Player {
    /// An open column for the disc in hand.
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError>;

    /// Called before each game's first move.
    fn start_game(&mut self) {}

    /// What it expects of its last choice, to the game's end, if it can tell.
    fn forecast(&mut self) -> Option<ColumnAdvice> {
        None
    }
}

impl<F: FnMut(&Position) -> Column> Player for F {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        Ok(self(position))
    }
}
