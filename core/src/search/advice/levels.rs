//! How many more levels a game will last. The figures are fitted to arenas in which advice is followed.

use crate::{Clock, Mode, Rules};

/// What a drop scores in a short level, without the level bonus.
const POINTS_A_DROP: f64 = 170.0;
/// The more drops a level has between these, the more room it has for long chains and cleared boards.
const SHORT_LEVEL: f64 = 5.0;
const LONG_LEVEL: f64 = 15.0;

/// The rises still to come in a game that has `points` to come.
pub(crate) fn levels_left(points: f64, rules: Rules, clock: Clock) -> f64 {
    let levels = levels_paid_for(points, rules.mode(), clock);
    let usual_last_level = 25.0 + (32.0 - 48.0 * rules.gray_chance()).max(0.0);
    let beyond_usual = (f64::from(clock.level()) + levels - usual_last_level).max(0.0);
    // In long levels, points beyond a usual game's are those of chains, which do not make it last longer.
    let drops = f64::from(rules.mode().drops_in(clock.level()));
    let share_of_chains = ((drops - SHORT_LEVEL) / (LONG_LEVEL - SHORT_LEVEL)).min(1.0);
    levels - share_of_chains * beyond_usual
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

#[cfg(test)]
mod tests {
    use super::*;

    fn normal(points: f64, level: u32) -> f64 {
        let clock = Clock::new(Mode::Normal, level, None).unwrap();
        levels_left(points, Mode::Normal.into(), clock)
    }

    #[test]
    fn the_same_points_last_about_as_long_one_level_later() {
        for level in 1..60 {
            let step = normal(250_000.0, level + 1) - normal(250_000.0, level);
            assert!(step.abs() < 2.0, "{step} after level {level}");
        }
    }

    #[test]
    fn more_points_mean_more_levels_only_while_they_are_not_those_of_chains() {
        assert!(normal(100_000.0, 1) < normal(200_000.0, 1));
        assert!((normal(600_000.0, 1) - normal(900_000.0, 1)).abs() < 1e-9);
        assert!(normal(600_000.0, 30) + 30.0 < normal(900_000.0, 30));
    }
}
