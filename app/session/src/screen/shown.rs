//! What a picture shows, in the game's terms.

use drop7_core::{Board, Cell, Clock, Disc, Grid, Mode};
use serde::{Deserialize, Serialize};

use super::{Pips, Unreadable};
use crate::{Given, Sighting};

/// What could be read of a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shown {
    /// The discs. A doubtful cell is empty here.
    pub grid: Grid,
    /// The cells that could not be read, in reading order.
    pub doubts: Vec<Cell>,
    /// The disc in hand, if one hangs over the board.
    pub disc: Option<Disc>,
    /// The level's drops, if their pips were found.
    pub pips: Option<Pips>,
}

impl Shown {
    /// The board, if every cell was read and the rules allow it.
    pub fn board(&self) -> Result<Board, Unreadable> {
        if !self.doubts.is_empty() {
            return Err(Unreadable::Doubtful(self.doubts.clone()));
        }
        Ok(Board::try_from(self.grid)?)
    }

    /// The mode, as far as the picture tells. Sequence looks like Normal, and so do Normal's late
    /// levels like Hardcore.
    pub fn mode(&self) -> Option<Mode> {
        let is_long = self.pips.map(|pips| pips.all > Mode::Hardcore.drops_in(1));
        match (is_long, self.disc) {
            (Some(true), _) | (_, Some(Disc::Solid)) => Some(Mode::Normal),
            _ => is_long.map(|_| Mode::Hardcore),
        }
    }

    /// Whether it may be of Hardcore or of Normal. Five drops over a bare row of grays open Hardcore.
    pub fn leaves_mode_open(&self) -> bool {
        match self.mode() {
            Some(Mode::Hardcore) => self.grid != *Board::opening().grid(),
            mode => mode.is_none(),
        }
    }

    /// The drops left, in the first level of `mode` that has as many drops as there are pips.
    pub fn clock(&self, mode: Mode) -> Option<Clock> {
        let Pips { left, all } = self.pips?;
        Clock::new(
            mode,
            (1..=30).find(|&level| mode.drops_in(level) == all)?,
            Some(left),
        )
        .ok()
    }

    /// `given`, with what it lacks taken from the picture.
    pub fn complete(&self, given: Given) -> Given {
        let needs_normal = given.disc == Some(Disc::Solid)
            || given.gray_chance > Some(0.0)
            || given.drops_left > Some(Mode::Hardcore.drops_in(1));
        let known = given.mode.or(needs_normal.then_some(Mode::Normal));
        let mode = known.or(self.mode());
        let is_early = given
            .level
            .is_some_and(|level| level < Mode::LAST_LEVEL_TO_DIFFER);
        given.or(Given {
            mode,
            is_mode_assumed: known.is_none()
                && self.leaves_mode_open()
                && !(is_early && self.pips.is_some()),
            gray_chance: None,
            disc: self.disc,
            level: self.clock(mode.unwrap_or_default()).map(Clock::level),
            drops_left: self.pips.map(|pips| pips.left),
        })
    }

    /// What it shows of a game of `mode`, if that is a board at rest and a disc.
    pub fn sighting(&self, mode: Mode) -> Result<Sighting, Unreadable> {
        Ok(Sighting {
            board: self.board()?,
            disc: self.disc.ok_or(Unreadable::NoDisc)?,
            clock: self.clock(mode),
        })
    }
}
