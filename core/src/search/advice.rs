//! The answer.

use serde::Serialize;

use super::Objective;
use crate::{Column, SIZE};

/// Which column to play, and why.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The column with the highest value. Ties go nearest the centre, then left.
    pub best_column: Column,
    /// How far its value is ahead of the next move's, if there is another. On a symmetric board a
    /// column and its mirror image are one move.
    pub margin: Option<f64>,
    /// Whether a far longer search is unlikely to find another column better by more than
    /// [`TIE`](Self::TIE). Under `game`, none would be if its value were two standard errors higher.
    pub settled: bool,
    /// Every column, left to right.
    pub columns: [ColumnAdvice; SIZE],
    /// What the values mean.
    pub objective: Objective,
    /// The most drops looked ahead.
    pub depth: u32,
    /// Whether nothing was sampled or left out.
    pub exact: bool,
    /// Under `game`, the rollouts that corrected the search's values. A clear move needs none.
    pub rollouts: u64,
}

/// One column's worth. A full column has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ColumnAdvice {
    /// The column.
    pub column: Column,
    /// Expected points.
    pub value: Option<f64>,
    /// Under `game`, the standard error of its distance from the best column. For the best, that of
    /// the [`margin`](Advice::margin).
    pub std_error: Option<f64>,
    /// The chance that the game ends within the depth. Under `game`, the chance that it ends by
    /// the next rise, or at it.
    pub game_over: Option<f64>,
    /// Drops looked ahead. Under `game`, a column that is well behind gets fewer.
    pub depth: Option<u32>,
    /// Under `game`, the rises that the game is expected to survive.
    pub levels_left: Option<f64>,
}

impl ColumnAdvice {
    pub(super) fn full(column: Column) -> Self {
        Self {
            column,
            value: None,
            std_error: None,
            game_over: None,
            depth: None,
            levels_left: None,
        }
    }
}

impl Advice {
    /// Columns within this many points of each other are as good as tied.
    pub const TIE: f64 = 1000.0;

    /// The other columns that are as good as the best: within [`TIE`](Self::TIE) under `game`,
    /// and otherwise equal. There are none if the best has a greater [`margin`](Self::margin).
    pub fn ties(&self) -> impl Iterator<Item = Column> {
        let tie = if self.objective == Objective::Game {
            Self::TIE
        } else {
            0.0
        };
        let is_close = move |value| self.best_value() - value <= tie && self.margin <= Some(tie);
        let close = self
            .columns
            .iter()
            .filter(move |column| column.value.is_some_and(is_close));
        close
            .map(|column| column.column)
            .filter(|&column| column != self.best_column)
    }

    /// The best column's value.
    pub fn best_value(&self) -> f64 {
        self.columns[self.best_column.index()]
            .value
            .unwrap_or_default()
    }
}
