//! Built-in real positions, the simulator's speed on them, and the search's signature.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod signature;

use std::time::{Duration, Instant};

use drop7_core::kernel::{Planes, Playouts};
use drop7_core::{Board, Clock, Kernel, Mode, Position, Rules};
pub use signature::signature;

/// Boards from strong self-play, each with its disc and drops left.
const POSITIONS: [(&str, &str, u32); 6] = [
    ("..1*1../.61**../563XX*X/XXXXXXX", "3", 3),
    ("..7..2./.51.51X/4X*.*XX/XXX*XXX", "5", 1),
    ("57..67*/*51.1XX/XX*6XXX/XXXXXXX", "3", 4),
    ("11617../XXXXX*4/XXXXXXX/XXXXXXX", "7", 4),
    (".112..2/1XX*..2/XXX*1.7/XXXX**X/XXXXXXX/XXXXXXX", "5", 2),
    ("11...../XX2..4./XX1.66./XXX5XX*/XXXXXXX/XXXXXXX", "1", 2),
];

/// Mid-game positions under `rules`.
pub fn positions(rules: Rules) -> Vec<Position> {
    let read = |(board, disc, left): (&str, &str, u32)| {
        let clock = Clock::new(rules.mode(), 1, Some(left)).ok()?;
        Position::new(board.parse().ok()?, disc.parse().ok()?, clock, rules).ok()
    };
    POSITIONS
        .into_iter()
        .map(|position| read(position).expect("it is a valid position"))
        .collect()
}

/// Random moves a second on one thread, five at a time from each built-in position.
pub fn moves_per_second(kernel: Kernel, time: Duration) -> f64 {
    let starts = positions(Mode::Hardcore.into())
        .into_iter()
        .map(|position| (*position.board(), position.clock()));
    rate(kernel, &starts.collect::<Vec<_>>(), 5, time)
}

/// Random moves a second on one thread, in whole games from the opening board.
pub fn game_moves_per_second(kernel: Kernel, time: Duration) -> f64 {
    // Random play ends long before the limit.
    rate(
        kernel,
        &[(Board::opening(), Clock::start(Mode::Hardcore))],
        62,
        time,
    )
}

fn rate(kernel: Kernel, starts: &[(Board, Clock)], depth: u32, time: Duration) -> f64 {
    let started = Instant::now();
    let rules = Mode::Hardcore.into();
    let mut moves = 0;
    let mut seed = 0;
    while moves == 0 || started.elapsed() < time {
        for (board, clock) in starts {
            seed += 1;
            let playouts = Playouts {
                planes: Planes::from(board),
                clock: *clock,
                rules,
                depth,
                games: 128,
                seed,
            };
            moves += playouts.play(kernel).moves;
        }
    }
    moves as f64 / started.elapsed().as_secs_f64()
}
