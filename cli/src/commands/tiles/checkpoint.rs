//! The file that keeps the best line yet.

use std::path::{Path, PathBuf};
use std::time::Instant;

use drop7_planner::saved::fingerprint;
use drop7_puzzles::tiles::{Board, Scoring, Solution};
use drop7_tiles::saved::{self, CannotKeep};
use tracing::info;

use crate::config::{self, WORTH_SAVING};
use crate::failure::bad_input;

pub(super) struct Checkpoint<'a> {
    path: Option<PathBuf>,
    board: &'a Board,
    scoring: Scoring,
    due: Instant,
    /// The line that the file was last found to hold, or to beat.
    kept: Option<Solution>,
}

impl<'a> Checkpoint<'a> {
    /// Fails now if the `named` file may not be replaced. Without one, a saved line that the run
    /// goes on `from` is improved in place.
    pub(super) fn new(
        named: Option<&Path>,
        from: Option<&Path>,
        board: &'a Board,
        scoring: Scoring,
    ) -> anyhow::Result<Self> {
        let kept_in = |path| saved::kept_line(path, board, scoring);
        match named.map(kept_in) {
            Some(Err(CannotKeep::Storage(error))) => return Err(error.into()),
            Some(Err(error)) => return Err(bad_input(error)),
            _ => {}
        }
        let chosen = named.or(from.filter(|&path| matches!(kept_in(path), Ok(Some(_)))));
        let usual = || {
            let board = fingerprint(&board.rows().join("/"));
            config::path(&format!("line-{scoring}-{board}.json")).ok()
        };
        Ok(Self {
            path: chosen.map(Path::to_owned).or_else(usual),
            board,
            scoring,
            due: Instant::now() + chosen.map_or(WORTH_SAVING, |_| Default::default()),
            kept: None,
        })
    }

    pub(super) fn keep(&mut self, line: &Solution) -> anyhow::Result<()> {
        let is_due = Instant::now() >= self.due && self.kept.as_ref() != Some(line);
        let Some(path) = self.path.as_deref().filter(|_| is_due) else {
            return Ok(());
        };
        saved::keep(path, self.board, self.scoring, line)?;
        if self.kept.replace(line.clone()).is_none() {
            info!("the best line yet is kept in {path:?}; --from goes on from it");
        }
        Ok(())
    }
}
