//! Estimates `average` from random games.

use crate::hash::mix;
use crate::kernel::{Kernel, Playouts, Reveals, STREAMS};
use crate::search::{Goal, Node, Value};

/// Games that share one guess at the node's unknown discs. Fewer leave lanes idle at the end.
const GAMES_A_BOARD: f64 = 64.0;

/// Plays as many games as the node's budget.
pub(crate) fn play_out(kernel: Kernel, goal: &Goal, node: &Node, reveals: &mut Reveals) -> Value {
    let budget = node.budget.weight();
    let boards = (budget / GAMES_A_BOARD).max(1.0);
    let mut points = 0.0;
    let mut game_over = 0.0;
    let mut seed = node.hash;
    reveals.start(node.planes, boards, seed);
    for (planes, weight) in reveals {
        let chance = weight / boards;
        let games = ((chance * budget) as u64).div_ceil(STREAMS as u64);
        seed = mix(seed);
        let playouts = Playouts {
            planes,
            clock: node.clock,
            rules: goal.rules,
            depth: node.depth.into(),
            games,
            seed,
        };
        let totals = playouts.play(kernel);
        let share = chance / (games * STREAMS as u64) as f64;
        points += share * totals.points as f64;
        game_over += share * totals.game_overs as f64;
    }
    Value::rounded(points, game_over, true)
}
