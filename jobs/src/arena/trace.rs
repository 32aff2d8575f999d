//! Each move of an arena, as a line of JSON.

use std::io::{self, Write};

use drop7_arena::Results;
use drop7_arena::tournament::Conditions;
use drop7_core::{Board, Column, Disc, Mode};
use drop7_storage::FileKind;
use serde::Serialize;

use super::Schedule;

/// A trace's file.
pub const TRACE: FileKind = FileKind {
    name: "trace of an arena",
    magic: br#"{"player":"#,
    is_private: false,
};

#[derive(Serialize)]
struct TracedMove {
    player: usize,
    game: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
    r#move: u32,
    board: Board,
    disc: Disc,
    level: u32,
    drops_left: u32,
    mode: Mode,
    #[serde(skip_serializing_if = "Option::is_none")]
    gray_chance: Option<f64>,
    column: Column,
    points: u32,
    score: u64,
}

/// Replays every game from its columns.
pub fn write_trace(
    out: &mut dyn Write,
    results: &Results,
    schedule: &Schedule<'_>,
    conditions: Conditions,
) -> io::Result<()> {
    let rules = conditions.rules;
    for (player, results) in (1..).zip([Some(results), results.versus()].into_iter().flatten()) {
        for (&number, record) in results.records() {
            let mut game = conditions.game(&schedule.deal(number));
            let seed = schedule
                .scripts
                .is_empty()
                .then(|| schedule.seed.wrapping_add(number));
            for digit in record.columns.chars() {
                let mut play = || {
                    let position = *game.position()?;
                    let column = Column::try_from(digit.to_digit(10)?).ok()?;
                    Some((position, column, game.drop_disc(column).ok()?))
                };
                let (position, column, turn) = play().ok_or_else(|| {
                    io::Error::other(format!("game {number} has an illegal move"))
                })?;
                let line = TracedMove {
                    player,
                    game: number,
                    seed,
                    r#move: game.moves(),
                    board: *position.board(),
                    disc: position.disc(),
                    level: position.clock().level(),
                    drops_left: position.clock().drops_left(),
                    mode: rules.mode(),
                    gray_chance: (rules.mode() != Mode::Hardcore).then(|| rules.gray_chance()),
                    column,
                    points: turn.points(),
                    score: game.score(),
                };
                serde_json::to_writer(&mut *out, &line)?;
                out.write_all(b"\n")?;
            }
        }
    }
    Ok(())
}
