//! A rollout as the page plays it, beside another.

use drop7_core::{Cell, Column, Position, Step};
use serde::Serialize;

use super::rollout::{PlayedDrop, Rollout};
use super::tracker::{Subject, Tracker};

/// How a game may go on after one column.
#[derive(Serialize)]
pub(crate) struct Line {
    column: Column,
    drops: Vec<ShownDrop>,
    is_lost: bool,
}

#[derive(Serialize)]
struct ShownDrop {
    steps: Vec<Step>,
    /// Where each marked disc is afterwards, until it bursts or opens.
    marks: Vec<Option<Cell>>,
}

impl Line {
    pub(super) fn new(
        position: &Position,
        column: Column,
        rollout: &Rollout,
        marked: &[Subject],
    ) -> Self {
        let mut tracker = Tracker::new(position);
        let show = |drop: &PlayedDrop| {
            for step in &drop.turn.steps {
                tracker.follow(step, |_| {});
            }
            ShownDrop {
                steps: drop.turn.steps.clone(),
                marks: marked.iter().map(|&own| tracker.cell_of(own)).collect(),
            }
        };
        Self {
            column,
            drops: rollout.drops.iter().map(show).collect(),
            is_lost: rollout.end.is_none(),
        }
    }
}
