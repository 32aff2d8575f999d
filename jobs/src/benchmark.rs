//! Built-in positions, and a machine's speed on them.

use std::time::Duration;

use drop7_core::kernel::{Planes, Playouts};
use drop7_core::search::Stopwatch;
use drop7_core::{Board, Clock, Kernel, Mode, Position, Rules};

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
pub fn moves_per_second(kernel: Kernel, time: Duration, stopwatch: Stopwatch) -> f64 {
    let starts = positions(Mode::Hardcore.into())
        .into_iter()
        .map(|position| (*position.board(), position.clock()));
    rate(kernel, &starts.collect::<Vec<_>>(), 5, time, stopwatch)
}

/// Random moves a second on one thread, in whole games from the opening board.
pub fn game_moves_per_second(kernel: Kernel, time: Duration, stopwatch: Stopwatch) -> f64 {
    // Random play ends long before the limit.
    rate(
        kernel,
        &[(Board::opening(), Clock::start(Mode::Hardcore))],
        62,
        time,
        stopwatch,
    )
}

fn rate(
    kernel: Kernel,
    starts: &[(Board, Clock)],
    depth: u32,
    time: Duration,
    stopwatch: Stopwatch,
) -> f64 {
    let started = stopwatch();
    let rules = Mode::Hardcore.into();
    let mut moves = 0;
    let mut seed = 0;
    while moves == 0 || stopwatch() - started < time {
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
    moves as f64 / (stopwatch() - started).as_secs_f64()
}
