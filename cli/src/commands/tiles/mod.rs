//! What the SameGame and Brick Pop commands share.

use std::time::Duration;

use clap::Args;
use drop7_puzzles::tiles::{Board, Effort, Scoring, Solution, solve};
use serde::Serialize;
use tracing::info;

use crate::flags::{ThreadFlags, kernel, parse_time};
use crate::interrupt;
use crate::logs::Bar;

#[derive(Args)]
pub(super) struct SolveFlags {
    /// Search for this long. Ctrl-C prints the best line so far
    #[arg(long, default_value = "2s", value_parser = parse_time)]
    time: Duration,
    #[command(flatten)]
    threads: ThreadFlags,
    /// Print one JSON object
    #[arg(long)]
    pub(super) json: bool,
}

#[derive(Serialize)]
pub(super) struct Solved<'a> {
    pub(super) board: &'a Board,
    #[serde(flatten)]
    pub(super) solution: Solution,
}

impl SolveFlags {
    pub(super) fn solve<'a>(
        &self,
        board: &'a Board,
        scoring: Scoring,
    ) -> anyhow::Result<Solved<'a>> {
        let threads = self.threads.at_least_one()?;
        let stop = interrupt::stop_flag()?;
        let bar = Bar::new();
        let started = std::time::Instant::now();
        let is_stopped = &|| {
            bar.show(
                started.elapsed().as_millis() as u64,
                self.time.as_millis() as u64,
                "searching",
            );
            stop.is_raised()
        };
        let on_better =
            &|line: &Solution| info!(score = line.score, cleared = line.cleared, "better line");
        let mut effort = Effort::new(self.time);
        effort.threads = threads;
        effort.is_stopped = is_stopped;
        effort.on_better = on_better;
        effort.level = kernel()?.level();
        Ok(Solved {
            board,
            solution: solve(board, scoring, effort),
        })
    }
}

impl Solved<'_> {
    /// The board as read, and a line for each move that ends with `more` about it.
    pub(super) fn steps(&self, more: impl Fn(usize) -> String) -> anyhow::Result<String> {
        let mut text = self.board.rows().join("\n") + "\n\n";
        let mut board = self.board.clone();
        for (at, &cell) in self.solution.moves.iter().enumerate() {
            let sign = board.sign(cell).unwrap_or('.');
            let size = board.play(cell)?;
            text += &format!(
                "{:>3}. row {:>2}, column {:>2}: {size:>2} of {sign}{}\n",
                at + 1,
                cell.row,
                cell.column,
                more(at)
            );
        }
        Ok(text)
    }
}
