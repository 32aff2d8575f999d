//! How many more levels a game will last.

use crate::{Clock, Rules};

/// The rises still to come in a game that has `points` to come. They are paid out level by level,
/// at what a drop scores on average when advice is followed.
pub(crate) fn levels_left(points: f64, rules: Rules, clock: Clock) -> f64 {
    let mode = rules.mode();
    let a_drop = drop_points(rules, mode.drops_in(clock.level()));
    let mut unpaid = points - a_drop * f64::from(clock.drops_left());
    let mut levels = 0;
    loop {
        let drops = mode.drops_in(clock.level() + levels + 1);
        let level = f64::from(mode.level_bonus()) + drop_points(rules, drops) * f64::from(drops);
        if unpaid < level {
            return f64::from(levels) + unpaid.max(0.0) / level;
        }
        unpaid -= level;
        levels += 1;
    }
}

/// What a drop scores, without the level bonus, in a level of that many `drops`. Long levels with
/// few grays leave room for long chains and cleared boards. The figures are fitted to arenas.
fn drop_points(rules: Rules, drops: u32) -> f64 {
    const IN_SHORT_LEVELS: f64 = 170.0;
    let length = ((f64::from(drops) - 7.0) / 15.0).clamp(0.0, 1.0);
    let more_in_long_levels = (1_230.0 - 2_400.0 * rules.gray_chance()).max(0.0);
    IN_SHORT_LEVELS + length * more_in_long_levels
}
