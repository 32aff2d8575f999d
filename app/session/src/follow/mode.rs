//! Keeps a followed game in the mode that its pictures have shown.

use drop7_core::{Board, Grid, Mode, Opening};

use crate::lookalike::other_mode;
use crate::{Entry, Input, InputError, Session};

/// From this level, a Normal game may be down to five drops by its next picture.
const LATE_LEVEL: u32 = 20;
/// Normal deals a gray in this many drops at least 199 times in 200.
const TELLING_DROPS: u32 = 40;

impl Session {
    /// Takes the mode of a picture of `grid`, as [`Shown::mode`](crate::screen::Shown::mode) gives it.
    /// Starts a followed game afresh if this one cannot look like that, and returns whether it did.
    pub fn take_mode(
        &mut self,
        pictured: Option<Mode>,
        grid: Option<&Grid>,
    ) -> Result<bool, InputError> {
        let Some(pictured) = pictured.filter(|_| self.seed.is_none()) else {
            return Ok(false);
        };
        let goes_on = grid.is_some_and(|grid| self.is_continued_by(grid));
        let is_other = if pictured != Mode::Hardcore {
            if goes_on {
                self.confirm_normal();
            }
            self.mode_assumed = false;
            self.mode == Mode::Hardcore
        } else {
            let is_late = self.inputs.is_empty() || self.view()?.clock.level() >= LATE_LEVEL;
            let may_be_late_normal = is_late && grid != Some(Board::opening().grid());
            self.mode_assumed |= !goes_on;
            self.mode != Mode::Hardcore && !may_be_late_normal
        };
        if is_other {
            *self = Self::new(pictured.into(), None, Opening::Grays);
            self.mode_assumed = pictured == Mode::Hardcore;
        }
        Ok(is_other)
    }

    /// The level that a picture of this game shows. Five pips are `read` as Hardcore's first level,
    /// and in another mode they are any of the late ones.
    pub(crate) fn level_of_picture(
        &self,
        pictured: Option<Mode>,
        read: Option<u32>,
    ) -> Result<u32, InputError> {
        let read = read.unwrap_or(1);
        if read == 1 && pictured == Some(Mode::Hardcore) && self.mode != Mode::Hardcore {
            return Ok(self.view()?.clock.level().max(Mode::LAST_LEVEL_TO_DIFFER));
        }
        Ok(read)
    }

    /// Notes that only five pips gave its mode, which a gray in hand may correct.
    pub fn assume_mode(&mut self) {
        self.mode_assumed = true;
    }

    /// This game has been seen to be no Hardcore one. If it was taken for one, it keeps its moves.
    pub(crate) fn confirm_normal(&mut self) {
        if self.mode_assumed && self.mode == Mode::Hardcore {
            *self = self.in_other_mode();
        }
        self.mode_assumed = false;
    }

    /// Whether all that was seen of it could be Hardcore or a late level of Normal.
    pub fn is_mode_assumed(&self) -> bool {
        if !self.mode_assumed || self.mode != Mode::Hardcore {
            return self.mode_assumed;
        }
        let mut before_first_drop = self.inputs().take_while(|input| input.column().is_none());
        let began_at_opening = !before_first_drop.any(|input| matches!(input, Input::Board(_)));
        !began_at_opening && self.view().is_ok_and(|view| view.moves < TELLING_DROPS)
    }

    /// The same game in the mode that this one looks like. If that mode rules out its history, it
    /// has only the position.
    pub(crate) fn in_other_mode(&self) -> Self {
        let mode = other_mode(self.mode);
        let clock = |level: u32, drops_left| {
            let long_levels = Mode::LAST_LEVEL_TO_DIFFER - 1;
            let level = match mode {
                Mode::Hardcore => level.saturating_sub(long_levels).max(1),
                _ => level + long_levels,
            };
            Input::Clock { level, drops_left }
        };
        let moved = self.inputs.iter().map(|&entry| match entry.input {
            Input::Clock { level, drops_left } => clock(level, drops_left).into(),
            _ => entry,
        });
        let mut other = Self::new(mode.into(), None, Opening::Grays);
        other.inputs = [clock(1, None).into()].into_iter().chain(moved).collect();
        let place = |session: &Self| {
            session
                .view()
                .map(|view| (view.grid, view.clock.drops_left()))
        };
        if let Ok(view) = self.view()
            && place(&other) != place(self)
        {
            let clock = clock(view.clock.level(), Some(view.clock.drops_left()));
            let position = [Input::Board(view.grid), clock]
                .into_iter()
                .chain(view.disc.map(Input::Disc));
            other.inputs = position.map(Entry::from).collect();
        }
        other
    }
}
