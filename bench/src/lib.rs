//! Built-in real positions, the simulator's speed on them, and the search's signature.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

use std::time::{Duration, Instant};

use drop7_core::internal::{Planes, Playouts, mix};
use drop7_core::search::{Budget, Objective, Settings, Solver};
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
    POSITIONS.into_iter().map(|position| read(position).expect("it is a valid position")).collect()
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
    rate(kernel, &[(Board::opening(), Clock::start(Mode::Hardcore))], 62, time)
}

fn rate(kernel: Kernel, starts: &[(Board, Clock)], depth: u32, time: Duration) -> f64 {
    let (started, rules) = (Instant::now(), Mode::Hardcore.into());
    let (mut moves, mut seed) = (0, 0);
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

/// A hash of the values of small searches with every objective, in Hardcore and Normal.
pub fn signature(kernel: Kernel) -> u64 {
    let searches = [
        (Objective::Average, 4, Budget::from_doublings(14)),
        (Objective::Points, 3, Budget::from_doublings(4)),
        (Objective::Game, 3, None),
    ];
    let mut signature = 0;
    for position in
        [Mode::Hardcore, Mode::Normal].into_iter().flat_map(|mode| positions(mode.into()))
    {
        for (objective, depth, budget) in searches {
            let mut settings = Settings::new(objective);
            (settings.depth, settings.budget) = (Some(depth), budget);
            let mut solver = Solver::with_resources(settings, kernel, 8 << 20);
            let advice = solver.advise(&position).expect("they are in range");
            for number in
                advice.columns.iter().flat_map(|column| [column.value, column.game_over]).flatten()
            {
                signature = mix(signature ^ number.to_bits());
            }
        }
    }
    signature
}

#[cfg(test)]
mod tests {
    use drop7_work::SIGNATURE;

    use super::*;

    #[test]
    fn every_kernel_gives_the_pinned_signature() {
        for kernel in Kernel::available() {
            assert_eq!(
                format!("{:016x}", signature(kernel)),
                format!("{SIGNATURE:016x}"),
                "{kernel}"
            );
        }
    }
}
