//! An answer as JSON.

use drop7_coordinator::{Answer, ClockAdvice};
use drop7_core::search::Objective;
use drop7_core::{Board, Disc, Mode, Position};
use serde::Serialize;

use super::text::sequences;

/// All that `solve --json` gives but the reason.
#[derive(Serialize)]
pub(super) struct Report<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    sequences: Option<f64>,
    board: &'a Board,
    disc: Disc,
    drops_left: u32,
    level: u32,
    mode: Mode,
    /// Whether `drops_left` is a full level only because it was neither given nor read.
    drops_left_assumed: bool,
    depends_on_drops_left: Option<bool>,
    by_drops_left: Option<&'a [ClockAdvice]>,
}

impl<'a> Report<'a> {
    pub(super) fn new(
        position: &'a Position,
        answer: &'a Answer,
        drops_left_assumed: bool,
        clocks: Option<&'a [ClockAdvice]>,
    ) -> Self {
        let tries_every_column = answer.advice.objective != Objective::Game;
        Self {
            answer,
            sequences: tries_every_column.then(|| sequences(position, answer.advice.depth)),
            board: position.board(),
            disc: position.disc(),
            drops_left: position.clock().drops_left(),
            level: position.clock().level(),
            mode: position.rules().mode(),
            drops_left_assumed,
            depends_on_drops_left: clocks.map(ClockAdvice::column_depends),
            by_drops_left: clocks,
        }
    }
}
