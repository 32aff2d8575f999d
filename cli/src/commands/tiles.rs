//! What the SameGame and Brick Pop commands share.

use std::path::{Path, PathBuf};

use clap::Args;
use drop7_jobs::long_search::Finished;
use drop7_jobs::tiles::TilesProblem;
use drop7_jobs::tiles::saved::{GivenLine, SavedGame};
use drop7_puzzles::tiles::{Board, Scoring, Solution};
use drop7_storage::{Document, read_text};
use serde::Serialize;

use super::long_search::LongSearchFlags;
use crate::failure::bad_input;
use crate::output::task_shares;

#[derive(Args)]
pub(super) struct SolveFlags {
    /// Improve the line in this file, which `solve` saved or printed as JSON
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[command(flatten)]
    pub(super) search: LongSearchFlags<2>,
}

/// A board with its line.
#[derive(Serialize)]
pub(super) struct Solved<'a> {
    pub(super) board: &'a Board,
    #[serde(flatten)]
    pub(super) line: &'a Finished<Solution>,
}

impl SolveFlags {
    pub(super) fn solve(
        &self,
        board: &Board,
        scoring: Scoring,
        report: impl FnOnce(&Solved<'_>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let from = self.from.as_deref();
        let line = from
            .map(|path| read_line(path, board, scoring))
            .transpose()?;
        let problem = TilesProblem {
            board: board.clone(),
            scoring,
            from: line.map(|line| line.moves).unwrap_or_default(),
        };
        self.search
            .run(&problem, from, None, |line| report(&Solved { board, line }))
    }
}

fn read_line(path: &Path, board: &Board, scoring: Scoring) -> anyhow::Result<Solution> {
    let refuse = |why: String| bad_input(format!("--from: {path:?}: {why}"));
    let text = read_text(path, SavedGame::MAX_BYTES).map_err(bad_input)?;
    let given: GivenLine = serde_json::from_str(&text).map_err(|error| {
        refuse(format!(
            "it is no line that `solve` saved or printed as JSON: {error}"
        ))
    })?;
    given
        .replay(board, scoring)
        .map_err(|error| refuse(error.to_string()))
}

/// The board as read, a line for each move that ends with `more` about it, and who did the work.
pub(super) fn steps(solved: &Solved<'_>, more: impl Fn(usize) -> String) -> anyhow::Result<String> {
    let mut text = solved.board.rows().join("\n") + "\n\n";
    let mut board = solved.board.clone();
    for (at, &cell) in solved.line.best.moves.iter().enumerate() {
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
    if let Some(shares) = task_shares(&solved.line.workers) {
        text += &format!("\n{shares}");
    }
    Ok(text)
}
