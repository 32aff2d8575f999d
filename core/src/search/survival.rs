//! How long a game will last: the risk before the next rise, and the levels left.

use super::draws::Draws;
use super::lookahead::{Drops, Lookahead};
use super::{Goal, value::slot};
use crate::hash::{GOLDEN, mix};
use crate::kernel::{FLOOR, Planes};
use crate::{Clock, Column, Mode, Position, SIZE};

/// The drops that one column's playouts may take together.
const DROPS: u32 = 560;
/// Playouts come in passes of this many, which deal every first disc once.
const PASS: u32 = 7;
const SUCCESSORS: f64 = 8.0;

/// For each of `columns`, the chance that the game ends by the next rise, or at it. The network
/// plays on from there, one drop ahead. Once `is_late`, no more passes are started.
pub(super) fn risks(
    lookahead: &mut Lookahead,
    goal: &Goal,
    position: &Position,
    columns: &[Column],
    is_late: &dyn Fn() -> bool,
) -> [f64; SIZE] {
    let most_passes = (DROPS / PASS / position.clock().drops_left()).min(16);
    let (mut losses, mut passes) = ([0.0; SIZE], 0);
    while passes < most_passes && (passes == 0 || !is_late()) {
        passes += 1;
        for &column in columns {
            let seed = mix(passes.into());
            let lost =
                (0..PASS).map(|index| play_out(lookahead, goal, position, column, seed, index));
            losses[column.index()] += lost.sum::<f64>();
        }
    }
    losses.map(|lost| lost / f64::from(passes * PASS))
}

/// Returns the chance of losing along one line: 0 or 1, or at the rise that of its last drop.
fn play_out(
    lookahead: &mut Lookahead,
    goal: &Goal,
    position: &Position,
    column: Column,
    pass_seed: u64,
    index: u32,
) -> f64 {
    let (rules, mode) = (goal.rules, goal.rules.mode());
    let (mut planes, mut disc) = (Planes::from(position.board()), position.disc());
    let (mut clock, mut column, mut draws) = (
        position.clock().earliest_alike(mode),
        Some(column),
        Draws { count: PASS, seed: pass_seed },
    );
    let mut seed = pass_seed.wrapping_add(index.into());
    loop {
        let mut drops =
            Drops { planes: &planes, clock, mode, discs: &[disc], column, budget: SUCCESSORS };
        if column.is_none() {
            lookahead.evaluate_drops(&goal.network, &drops);
            let (best, _) = lookahead.best(&planes, disc);
            if clock.rise_is_due() {
                return lookahead.sums[slot(disc, best.index())].game_over();
            }
            drops.column = Some(best);
        }
        seed = mix(seed.wrapping_add(GOLDEN));
        let Some(next) = lookahead.sample(&drops, seed).1 else { return 1.0 };
        if clock.rise_is_due() || has_room(&next, clock.drops_left() - 1) {
            return 0.0;
        }
        (planes, disc) = draws.get(index, &next, rules);
        (clock, column, draws.seed) = (clock.tick(mode), None, mix(seed));
    }
}

/// Whether that many drops fit under the top row, so that the rise can be survived for certain.
fn has_room(planes: &Planes, drops: u32) -> bool {
    const UNDER_TOP: u64 = FLOOR * 0x3f;
    let filled = planes.filled();
    filled & !UNDER_TOP == 0 && (UNDER_TOP & !filled).count_ones() >= drops
}

/// The rises still to come in a game that has `points` to come. They are paid out level by level,
/// at what a drop scores on average when advice is followed.
pub(super) fn levels_left(points: f64, mode: Mode, clock: Clock) -> f64 {
    let a_drop = if mode == Mode::Hardcore { HARDCORE_DROP_POINTS } else { NORMAL_DROP_POINTS };
    let (mut unpaid, mut levels) = (points - a_drop * f64::from(clock.drops_left()), 0);
    loop {
        let drops = mode.drops_in(clock.level() + levels + 1);
        let level = f64::from(mode.level_bonus()) + a_drop * f64::from(drops);
        if unpaid < level {
            return f64::from(levels) + unpaid.max(0.0) / level;
        }
        (unpaid, levels) = (unpaid - level, levels + 1);
    }
}

/// Measured in arenas: the score less the level bonuses, over the moves.
const HARDCORE_DROP_POINTS: f64 = 170.0;
const NORMAL_DROP_POINTS: f64 = 280.0;
