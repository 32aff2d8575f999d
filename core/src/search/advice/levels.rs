//! How many more levels a game will last. The figures are fitted to arenas in which advice is followed.

use crate::{Clock, Mode, Rules};

/// What a drop scores in a short level, without the level bonus.
const POINTS_A_DROP: f64 = 170.0;
/// A level with more drops than this has room for long chains and cleared boards.
const LONGEST_SHORT_LEVEL: u32 = 7;

/// The rises still to come in a game that has `points` to come.
pub(crate) fn levels_left(points: f64, rules: Rules, clock: Clock) -> f64 {
    let levels = levels_paid_for(points, rules.mode(), clock);
    if rules.mode().drops_in(clock.level()) <= LONGEST_SHORT_LEVEL {
        return levels;
    }
    // Points beyond a usual game's length are those of chains, which do not make it last longer.
    let usual_last_level = 25.0 + (32.0 - 48.0 * rules.gray_chance()).max(0.0);
    levels.min(usual_last_level - f64::from(clock.level()))
}

/// The rises that it would take to score `points` with no long chain.
fn levels_paid_for(points: f64, mode: Mode, clock: Clock) -> f64 {
    let mut unpaid = points - POINTS_A_DROP * f64::from(clock.drops_left());
    let mut levels = 0;
    loop {
        let drops = mode.drops_in(clock.level() + levels + 1);
        let level = f64::from(mode.level_bonus()) + POINTS_A_DROP * f64::from(drops);
        if unpaid < level {
            return f64::from(levels) + unpaid.max(0.0) / level;
        }
        unpaid -= level;
        levels += 1;
    }
}
