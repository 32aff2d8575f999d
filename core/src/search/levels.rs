//! How many more levels a game will last.

use crate::{Clock, Mode};

/// The rises still to come in a game that has `points` to come. They are paid out level by level,
/// at what a drop scores on average when advice is followed.
pub(super) fn levels_left(points: f64, mode: Mode, clock: Clock) -> f64 {
    let a_drop = if mode == Mode::Hardcore {
        HARDCORE_DROP_POINTS
    } else {
        NORMAL_DROP_POINTS
    };
    let mut unpaid = points - a_drop * f64::from(clock.drops_left());
    let mut levels = 0;
    loop {
        let drops = mode.drops_in(clock.level() + levels + 1);
        let level = f64::from(mode.level_bonus()) + a_drop * f64::from(drops);
        if unpaid < level {
            return f64::from(levels) + unpaid.max(0.0) / level;
        }
        unpaid -= level;
        levels += 1;
    }
}

/// Measured in arenas: the score less the level bonuses, over the moves.
const HARDCORE_DROP_POINTS: f64 = 170.0;
const NORMAL_DROP_POINTS: f64 = 280.0;
