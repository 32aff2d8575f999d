//! Built-in real positions, the simulator's speed on them, and the search's signature.

use std::time::{Duration, Instant};

use crate::hash::mix;
use crate::kernel::{Planes, Playouts};
use crate::search::{Budget, Deepening, Objective, Searcher, Settings, Table};
use crate::{Board, Clock, Kernel, Mode, Position, Rules};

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
            moves += kernel.run(&playouts).moves;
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
    let (mut searcher, table, mut signature) = (Searcher::new(kernel), Table::new(8 << 20), 0);
    for position in
        [Mode::Hardcore, Mode::Normal].into_iter().flat_map(|mode| positions(mode.into()))
    {
        for (objective, depth, budget) in searches {
            let settings = Settings { depth: Some(depth), budget, ..Settings::new(objective) };
            let advice = Deepening::new(&position, &settings)
                .expect("they are in range")
                .finish(&mut searcher, &table);
            for number in
                advice.columns.iter().flat_map(|column| [column.value, column.game_over]).flatten()
            {
                signature = mix(signature ^ number.to_bits());
            }
        }
    }
    signature
}
