//! The file that keeps the best line yet.

use std::path::{Path, PathBuf};
use std::time::Instant;

use drop7_jobs::planner::saved::fingerprint;
use drop7_jobs::tiles::saved::{self, CannotKeep, SavedGame};
use drop7_puzzles::samegame::{Game, Help};
use drop7_puzzles::tiles::{Board, Scoring, Solution};
use drop7_storage::{Claim, Document};
use tracing::{info, warn};

use crate::config::{self, WORTH_SAVING};
use crate::failure::bad_input;

pub(super) struct Checkpoint {
    /// The file that a flag chose. Without one, a long run uses the settings folder.
    path: Option<PathBuf>,
    /// With the last line that was offered to the file.
    game: Game,
    started: Instant,
    is_announced: bool,
}

impl Checkpoint {
    /// Fails now if the `named` file may not be replaced. Without one, a saved line that the run
    /// goes on `from` is improved in place.
    pub(super) fn new(
        named: Option<&Path>,
        from: Option<&Path>,
        board: &Board,
        scoring: Scoring,
    ) -> anyhow::Result<Self> {
        match named.map(saved::kept_game) {
            Some(Err(CannotKeep::Storage(error))) => return Err(error.into()),
            Some(Err(error)) => return Err(bad_input(error)),
            _ => {}
        }
        let mut game = Game::new(board.clone(), scoring);
        game.help = Help::ComputerOnly;
        let has_rival = |path: &&Path| matches!(saved::kept_game(path), Ok(Some(kept)) if saved::are_rivals(&kept, &game));
        Ok(Self {
            path: named.or(from.filter(has_rival)).map(Path::to_owned),
            game,
            started: Instant::now(),
            is_announced: false,
        })
    }

    /// Saves `line` if it is new. A failure does not end the search.
    pub(super) fn offer(&mut self, line: &Solution) {
        if self.is_due()
            && self.game.moves != line.moves
            && let Err(error) = self.keep(line)
        {
            warn!("{error}");
        }
    }

    fn is_due(&self) -> bool {
        self.path.is_some() || self.started.elapsed() > WORTH_SAVING
    }

    /// Fails only if a file that a flag chose cannot be written.
    pub(super) fn keep(&mut self, line: &Solution) -> anyhow::Result<()> {
        self.game.moves.clone_from(&line.moves);
        let kept_in = match &self.path {
            Some(path) => {
                saved::keep(
                    &Claim::wait(path, SavedGame::IS_PRIVATE)?,
                    &self.game,
                    set_aside,
                )?;
                Some(path.clone())
            }
            None if self.is_due() => keep_in_settings(&self.game),
            None => None,
        };
        if let Some(path) = kept_in.filter(|_| !self.is_announced) {
            self.is_announced = true;
            info!("the best line yet is kept in {path:?}; --from goes on from it");
        }
        Ok(())
    }
}

fn set_aside(other: &Game) {
    if let Some(path) = keep_in_settings(other) {
        info!(
            "the line that was in the file is for another board or scoring, and is now in {path:?}"
        );
    }
}

/// The settings folder has a file for each board and scoring. A failure is only logged.
fn keep_in_settings(game: &Game) -> Option<PathBuf> {
    let keep = || {
        let board = fingerprint(&game.board.rows().join("/"));
        let path = config::path(&format!("line-{}-{board}.json", game.scoring))?;
        saved::keep(&Claim::wait(&path, true)?, game, |_| {})?;
        anyhow::Ok(path)
    };
    keep().inspect_err(|error| warn!("{error}")).ok()
}
