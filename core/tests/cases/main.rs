//! The crate from outside, against recorded cases.

mod errors;
mod game;
mod lockstep;
mod network;
mod notation;
mod outcomes;
mod race;
mod rules;
mod search;
mod sequence;

use std::collections::HashMap;

use drop7_core::search::{Advice, Budget, Objective, Settings, solve};
use drop7_core::{Clock, Mode, Position};

type Row<'a> = HashMap<&'a str, &'a str>;

fn rows(table: &str) -> Vec<Row<'_>> {
    let mut lines = table.lines().map(|line| line.split('\t'));
    let header = lines.next().unwrap();
    lines
        .map(|fields| header.clone().zip(fields).collect())
        .collect()
}

/// Boards on which two drops can be counted exactly, with the disc, the drops left and the mode.
const TWO_DROP_CASES: [(&str, &str, u32, Mode); 2] = [
    ("5....../XX.6..*", "2", 2, Mode::Hardcore),
    (
        "X....../X....../X....../X....../X.....X/XX.3..X",
        "gray",
        2,
        Mode::Normal,
    ),
];

fn position(board: &str, disc: &str, drops_left: u32, mode: Mode) -> Position {
    let clock = Clock::new(mode, 1, Some(drops_left)).unwrap();
    Position::new(
        board.parse().unwrap(),
        disc.parse().unwrap(),
        clock,
        mode.into(),
    )
    .unwrap()
}

/// A table with no `mode` or `level` is of Hardcore's first level.
fn position_in(row: &Row<'_>) -> Position {
    let mode: Mode = row.get("mode").unwrap_or(&"hardcore").parse().unwrap();
    let level = row.get("level").unwrap_or(&"1").parse().unwrap();
    let drops_left = row["drops_left"].parse().unwrap();
    Position::new(
        row["board"].parse().unwrap(),
        row["disc"].parse().unwrap(),
        Clock::new(mode, level, Some(drops_left)).unwrap(),
        mode.into(),
    )
    .unwrap()
}

fn settings(objective: Objective, depth: u32, budget: Option<Budget>) -> Settings {
    let mut settings = Settings::new(objective);
    settings.depth = Some(depth);
    settings.budget = budget;
    settings
}

fn advise(position: &Position, settings: &Settings) -> Advice {
    solve(position, settings).unwrap()
}

/// A file that is other people's, and so is not in the repository.
fn outside(path: &str) -> String {
    let folder = std::env::var("DROP7_OUTSIDE_DATA").expect("DROP7_OUTSIDE_DATA names the folder");
    std::fs::read_to_string(format!("{folder}/{path}")).unwrap()
}
