//! What is entered into a game.

use drop7_core::{Column, Disc, Grid, Number};
use serde::{Deserialize, Serialize};

/// Something that the person tells us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The disc in hand is this.
    Disc(Disc),
    /// It is dropped here.
    Column(Column),
    /// It is dropped here or in another column that leaves the same board. From format 4.
    LikelyColumn(Column),
    /// The gray that is opening shows this.
    Number(Number),
    /// The board is really this.
    Board(Grid),
    /// The clock is really this.
    Clock {
        /// The level.
        level: u32,
        /// Counts the disc in hand. `None` is a full level.
        drops_left: Option<u32>,
    },
    /// This level has only this many drops, and each later one has one fewer, down to one. A mode's
    /// own number ends that. From format 5.
    LevelDrops(u32),
    /// The score is really this.
    Score(u32),
}

impl Input {
    /// The column, if it is a drop.
    pub fn column(self) -> Option<Column> {
        match self {
            Self::Column(column) | Self::LikelyColumn(column) => Some(column),
            _ => None,
        }
    }
}

/// Who chose a column, if the player did not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Chooser {
    /// drop7 played it.
    Autoplay,
    /// It came in a link, which anyone may have made.
    Link,
}

/// An input as a game keeps it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The input.
    #[serde(flatten)]
    pub input: Input,
    /// `None` if it is the player's own. From format 5.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub by: Option<Chooser>,
}

impl From<Input> for Entry {
    fn from(input: Input) -> Self {
        Self { input, by: None }
    }
}
