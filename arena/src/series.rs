//! Plays a library's player on a range of seeds.

use std::ops::Range;

use drop7_core::{Game, Player, Rules};

use crate::Results;
use crate::game::{GameError, play_game};
use crate::results::Setup;

/// Plays the game of each seed, on this thread. Two players' results on the same seeds can be
/// [compared](crate::Comparison).
pub fn play(
    player: &mut dyn Player,
    rules: Rules,
    seeds: Range<u64>,
) -> Result<Results, GameError> {
    let setup = Setup {
        player: "a library's player".into(),
        signature: String::new(),
        seed: seeds.start,
        planned: seeds.end.saturating_sub(seeds.start),
    };
    let mut results = Results::new(setup, None);
    for (number, seed) in (0..).zip(seeds) {
        results.records.insert(
            number,
            play_game(
                player,
                Game::new(rules, seed),
                None,
                drop7_core::stopwatch::thinking_time,
            )?,
        );
    }
    Ok(results)
}
