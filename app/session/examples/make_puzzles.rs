//! Makes the puzzles of the page's Train tab, and writes them to `data/puzzles.jsonl`.
//!
//! Every search is a `drop7 solve --batch`, which is given this program's arguments, such as `--local`.
//! `DROP7_BIN` names the program, if it is not installed.

mod simulated;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::process::{Command, Stdio};

use drop7_core::search::Advice;
use drop7_core::{Column, Mode, Position};
use drop7_session::Drill;
use serde_json::json;
use simulated::Player;

const SEEDS: std::ops::Range<u64> = 9_000_000..9_006_000;
/// Puzzles from one game are at least this many moves apart.
const SPACING: usize = 4;
const SIMPLE_PLAYER: &str = "--objective points --depth 2 --budget 4";
/// Each search, and how many of its puzzles go on to the next for each pattern and difficulty.
const SIEVES: [(&str, usize); 2] = [("--budget 64", 105), ("--budget 32768", 100)];

fn solve_batch(positions: &[Position], flags: &str) -> Result<Vec<Advice>, Box<dyn Error>> {
    eprintln!("solving {} positions with {flags}", positions.len());
    let mut lines = String::new();
    for own in positions {
        let line = json!({ "board": own.board(), "disc": own.disc(), "level": own.clock().level(), "drops_left": own.clock().drops_left() });
        writeln!(lines, "{line}")?;
    }
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, lines)?;
    let output = Command::new(std::env::var_os("DROP7_BIN").unwrap_or("drop7".into()))
        .args(["solve", "--batch"])
        .arg(file.path())
        .args(flags.split(' '))
        .args(std::env::args_os().skip(1))
        .stderr(Stdio::inherit())
        .output()?;
    let answers: Vec<Advice> = serde_json::Deserializer::from_slice(&output.stdout)
        .into_iter()
        .collect::<Result<_, _>>()?;
    if answers.len() < positions.len() {
        return Err("the batch was cut short".into());
    }
    Ok(answers)
}

/// The positions in which one column seems well ahead at a glance, each with a simple player's other choice.
fn candidates() -> Result<Vec<(Position, Column)>, Box<dyn Error>> {
    let moves = SEEDS.flat_map(|seed| Player::MIDDLING.game(Mode::Hardcore, seed).step_by(SPACING));
    let positions = Vec::from_iter(moves.map(|(position, _)| position));
    let glances = positions.iter().zip(solve_batch(&positions, "--depth 1")?);
    let (positions, glances): (Vec<Position>, Vec<_>) = glances
        .filter(|(_, advice)| advice.margin > Some(0.02 * advice.best_value()))
        .unzip();
    let simple = solve_batch(&positions, SIMPLE_PLAYER)?;
    let choices = positions
        .into_iter()
        .zip(simple.iter().map(|own| own.best_column));
    let missed = choices
        .zip(glances)
        .filter(|((_, played), glance)| *played != glance.best_column);
    Ok(missed.map(|(candidate, _)| candidate).collect())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut candidates = candidates()?;
    let mut puzzles = Vec::new();
    for (flags, most) in SIEVES {
        let answers = solve_batch(&Vec::from_iter(candidates.iter().map(|own| own.0)), flags)?;
        let mut counts = BTreeMap::<_, usize>::new();
        let sift = |((position, played), advice)| {
            let puzzle = Drill::puzzle(&position, &advice, played)?;
            let count = counts.entry(puzzle.category()).or_default();
            *count += 1;
            (*count <= most).then_some(((position, played), puzzle))
        };
        (candidates, puzzles) = candidates.into_iter().zip(answers).filter_map(sift).unzip();
        eprintln!("{} pass, from {counts:?}", puzzles.len());
    }
    // Common patterns fill their places first, and would all come at the start.
    fastrand::Rng::with_seed(SEEDS.start).shuffle(&mut puzzles);
    let mut lines = String::new();
    for puzzle in &puzzles {
        writeln!(lines, "{}", serde_json::to_string(puzzle)?)?;
    }
    Ok(std::fs::write(
        concat!(env!("CARGO_MANIFEST_DIR"), "/data/puzzles.jsonl"),
        lines,
    )?)
}
