//! Follows the length of a game's levels where it differs from the clock's. Normal's levels stop
//! shrinking at five drops, but some versions of the game go on down to one.

use drop7_core::Mode;

use crate::{Input, Session, View};

/// The inputs that leave `drops_left` in a level that turns out to be longer or shorter than `view`
/// has it. Later levels then follow from its true length.
pub(super) fn reset_clock(view: &View, mode: Mode, drops_left: u32) -> Vec<Input> {
    let clock = |level| Input::Clock {
        level,
        drops_left: Some(drops_left),
    };
    let level = view.clock.level();
    if mode == Mode::Hardcore || !view.is_clock_known {
        return vec![clock(level)];
    }
    let longest = mode.drops_in(1);
    let drops = (view.level_drops() - view.clock.drops_left() + drops_left).min(longest);
    let level_that_long = longest + 1 - drops;
    if level_that_long < Mode::LAST_LEVEL_TO_DIFFER {
        vec![clock(level_that_long)]
    } else {
        vec![clock(level.max(level_that_long)), Input::LevelDrops(drops)]
    }
}

impl Session {
    /// What follows from `input`, if it is a player's correction of the drops left in one of the
    /// shortest levels, whose drops were counted.
    pub(crate) fn level_drops_shown_by(&self, input: Input) -> Option<Input> {
        let Input::Clock {
            level,
            drops_left: Some(drops_left),
        } = input
        else {
            return None;
        };
        let view = self.view().ok()?;
        let mut since_last_board = self
            .inputs()
            .rev()
            .take_while(|own| !matches!(own, Input::Board(_)));
        let is_counted = view.is_clock_known && since_last_board.any(|own| own.column().is_some());
        let is_late = self.mode != Mode::Hardcore
            && level > Mode::LAST_LEVEL_TO_DIFFER
            && level == view.clock.level();
        let drops = (view.level_drops() - view.clock.drops_left())
            .saturating_add(drops_left)
            .min(self.mode.drops_in(level));
        (is_counted && is_late && drops != view.level_drops()).then_some(Input::LevelDrops(drops))
    }
}
