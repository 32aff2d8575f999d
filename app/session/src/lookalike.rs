//! Hardcore and Normal's late levels both have five drops, so one picture may be of either.

use drop7_core::search::{Budget, Objective, Settings};
use drop7_core::{Clock, Column, Mode, Position};
use serde::Serialize;

/// The other mode gets at most the default budget, and this part of the time.
const MOST_DOUBLINGS: u32 = 13;
const TIME_DIVISOR: u32 = 8;

/// The best column if the mode is not the one that was assumed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct OtherMode {
    /// That mode.
    pub mode: Mode,
    /// Its best column.
    pub best_column: Column,
}

impl OtherMode {
    /// Has `search` find the best column where the game only looks like `position`, which had
    /// `settings`. `None` if no game can, or the objective takes no account of the rest of the game.
    pub fn find<E>(
        position: &Position,
        settings: &Settings,
        search: impl FnOnce(&Position, &Settings) -> Result<Column, E>,
    ) -> Result<Option<Self>, E> {
        let Some(other) = lookalike(position).filter(|_| settings.objective == Objective::Game)
        else {
            return Ok(None);
        };
        let mut brief = settings.clone();
        brief.network = None;
        brief.skips_risk = true;
        brief.time = settings.time.map(|time| time / TIME_DIVISOR);
        brief.budget = settings.budget.min(Budget::from_doublings(MOST_DOUBLINGS));
        Ok(Some(Self {
            mode: other.rules().mode(),
            best_column: search(&other, &brief)?,
        }))
    }
}

/// Such as "7 in Hardcore, or column 3 in Normal", for a `mode` that is only assumed.
pub fn column_by_mode(column: Column, mode: Mode, other: Option<OtherMode>) -> String {
    let own = format!("{column} in {}", mode.name());
    match other.filter(|other| other.best_column != column) {
        Some(other) => format!(
            "{own}, or column {} in {}",
            other.best_column,
            other.mode.name()
        ),
        None => own,
    }
}

/// The mode that `mode` can be taken for.
pub(crate) fn other_mode(mode: Mode) -> Mode {
    match mode {
        Mode::Hardcore => Mode::Normal,
        _ => Mode::Hardcore,
    }
}

fn lookalike(position: &Position) -> Option<Position> {
    let mode = other_mode(position.rules().mode());
    let level = position.clock().level().max(Mode::LAST_LEVEL_TO_DIFFER);
    let clock = Clock::new(mode, level, Some(position.clock().drops_left())).ok()?;
    Position::new(*position.board(), position.disc(), clock, mode.into()).ok()
}
