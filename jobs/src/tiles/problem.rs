//! The search for a line of tiles, as a long search.

use std::path::Path;
use std::time::Duration;

use drop7_puzzles::samegame::{Game, Help};
use drop7_puzzles::tiles::{Board, Move, PassSchedule, Scoring, Solution};
use web_time::Instant;

use super::TilesJob;
use super::saved::SavedGame;
use crate::long_search::{BeamLimit, CannotKeep, Held, LongRun, Problem, Watch, fingerprint};
use crate::{Progress, RunError};

/// What to solve.
#[derive(Clone, Debug)]
pub struct TilesProblem {
    /// The board.
    pub board: Board,
    /// How it is scored.
    pub scoring: Scoring,
    /// Legal moves on the board, to improve on.
    pub from: Vec<Move>,
}

impl TilesProblem {
    fn run_rounds(
        &self,
        schedule: &mut PassSchedule<'_>,
        run: &mut LongRun<'_, TilesJob>,
        watch: &mut Watch<'_, Solution>,
    ) -> Result<(), RunError> {
        let started = run.started;
        let clock = || started.elapsed();
        while !run.is_spoiled() {
            let passes = schedule.next_round(clock(), run.executor.threads());
            let Some(first) = passes.first() else {
                break;
            };
            let cutoff = first.budget.time().map(|time| Instant::now() + time);
            let (results, ended) = run.gather(&passes, cutoff, &mut |round: Progress| {
                let done = schedule.done(clock(), round.done as f64 / round.total as f64);
                watch(schedule.best(), done, "");
            });
            let mut doubted = None;
            for (pass, result) in passes.iter().zip(results) {
                if let Some((author, mut found)) = result {
                    if found.is_exhaustive && !author.is_local() {
                        found.is_exhaustive = false;
                        doubted = Some(pass);
                    }
                    schedule.take(pass, &found);
                }
            }
            ended?;
            // No replay shows that every line was tried, so that is taken on no worker's word.
            if let Some(pass) = doubted {
                let level = run.executor.kernel().level();
                let found = pass.run(&self.board, self.scoring, level, &clock, &mut || {
                    run.stop.is_raised()
                });
                schedule.take(pass, &found.expect("its opening was replayed"));
            }
        }
        Ok(())
    }
}

impl Problem for TilesProblem {
    const NOUN: &str = "line";
    const GRACE: Duration = Duration::from_millis(250);

    type Job = TilesJob;
    type Best = Solution;
    type Saved = SavedGame;

    fn job(&self, limit: BeamLimit) -> TilesJob {
        TilesJob {
            board: self.board.clone(),
            scoring: self.scoring,
            is_timed: limit.time().is_some(),
        }
    }

    fn search(
        &self,
        run: &mut LongRun<'_, TilesJob>,
        watch: &mut Watch<'_, Solution>,
    ) -> (Solution, Result<(), RunError>) {
        // A timed search that goes on from another must not repeat its passes.
        let seed = match run.limit {
            BeamLimit::Time(_) => fastrand::u64(..),
            BeamLimit::Width(_) => self.from.len() as u64,
        };
        let schedule = PassSchedule::new(&self.board, self.scoring, run.limit, &self.from, seed);
        let mut schedule = schedule.expect("the moves are this board's");
        let ended = self.run_rounds(&mut schedule, run, watch);
        (schedule.best().clone(), ended)
    }

    fn score(line: &Solution) -> i64 {
        line.score.into()
    }

    fn beats(&self, first: &Solution, second: &Solution) -> bool {
        first.beats(second, self.scoring)
    }

    fn file_name(&self) -> String {
        format!(
            "line-{}-{}.json",
            self.scoring,
            fingerprint(&self.board.rows().join("/"))
        )
    }

    fn saved(&self, line: &Solution) -> SavedGame {
        let mut game = Game::new(self.board.clone(), self.scoring);
        game.help = Help::ComputerOnly;
        game.moves.clone_from(&line.moves);
        SavedGame { game }
    }

    fn held(&self, SavedGame { game }: SavedGame, path: &Path) -> Result<Held<Self>, CannotKeep> {
        if game.help != Help::ComputerOnly && !game.moves.is_empty() {
            return Err(CannotKeep::Played(path.into()));
        }
        let line = Solution::replay(&game.board, game.scoring, &game.moves).ok();
        // Boards that differ only in what their colours are called are one problem.
        let is_same = game.scoring == self.scoring && game.board.has_pattern_of(&self.board);
        Ok(match line.filter(|_| !game.moves.is_empty()) {
            None => Held::Nothing,
            Some(line) if is_same => Held::Rival(line),
            Some(line) => Held::Other(
                Self {
                    board: game.board,
                    scoring: game.scoring,
                    from: Vec::new(),
                },
                line,
            ),
        })
    }
}
