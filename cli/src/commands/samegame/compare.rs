//! `drop7 samegame compare`

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::{Args, value_parser};
use drop7_jobs::tiles::saved::SavedGame;
use drop7_puzzles::samegame::{Contest, Game, standings_of_games};
use drop7_puzzles::tiles::Board;
use drop7_storage::Document;

use super::{ScoringFlags, ShapeFlags};
use crate::failure::bad_input;
use crate::flags::{ThreadFlags, kernel, parse_time};
use crate::input::read_puzzle;
use crate::interrupt;
use crate::logs::Bar;
use crate::output::print;
use crate::table::table;

/// Compare ways of playing over many boards
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 samegame compare --boards 50 --saved mine.json --csv")]
pub(crate) struct Compare {
    /// Play these boards instead of seeded ones
    #[arg(conflicts_with_all = ["boards", "seed", "width", "height", "colours"])]
    files: Vec<PathBuf>,
    /// How many seeded boards
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = value_parser!(u64).range(1..=10_000))]
    boards: u64,
    /// The first one's seed
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    shape: ShapeFlags,
    #[command(flatten)]
    rules: ScoringFlags,
    /// Try each estimate at every depth up to this
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u32).range(1..=8))]
    depth: u32,
    /// The solver's time for a board
    #[arg(long, default_value = "100ms", value_parser = parse_time)]
    time: Duration,
    /// Add these finished games to the table
    #[arg(long, value_name = "FILE", num_args = 1..)]
    saved: Vec<PathBuf>,
    #[command(flatten)]
    threads: ThreadFlags,
    /// Print CSV
    #[arg(long)]
    csv: bool,
}

impl Compare {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let seeded = (0..self.boards)
            .filter(|_| self.files.is_empty())
            .map(|board| self.shape.board(self.seed.wrapping_add(board)));
        let boards = self
            .files
            .iter()
            .map(|path| read_puzzle(path, Board::read))
            .chain(seeded)
            .collect::<anyhow::Result<Vec<_>>>()?;
        let games = self
            .saved
            .iter()
            .map(|path| self.finished_game(path))
            .collect::<anyhow::Result<Vec<_>>>()?;
        let stop = interrupt::stop_flag()?;
        let bar = Bar::new();
        let contest = Contest {
            boards: &boards,
            scoring: self.rules.scoring(),
            depth: self.depth,
            time: self.time,
            threads: self.threads.at_least_one()?,
            level: kernel()?.level(),
            is_stopped: &|| stop.is_raised(),
            on_progress: &|done, total| bar.count(done, total, "games"),
        };
        let standings = [contest.standings(), standings_of_games(&games)?].concat();
        drop(bar);
        let rows = standings.into_iter().map(|own| {
            [
                own.player,
                own.games.to_string(),
                format!("{:.1}", own.mean),
                format!("{:.1}", own.std_error),
            ]
        });
        if self.csv {
            let lines = String::from_iter(rows.map(|row| row.join(",") + "\n"));
            return print(format!("player,games,mean,std_error\n{lines}"));
        }
        print(table(&["Player", "Games", "Mean", "Std error"], &[0], rows))
    }

    /// Scored as the table is, whatever it was played under.
    fn finished_game(&self, path: &Path) -> anyhow::Result<Game> {
        let mut game = SavedGame::load(path).map_err(bad_input)?.game;
        game.scoring = self.rules.scoring();
        let (_, board) = game
            .state()
            .map_err(|error| bad_input(format!("{path:?}: {error}")))?;
        if board.groups().is_empty() {
            Ok(game)
        } else {
            Err(bad_input(format!(
                "{path:?} is not finished; play it to the end first"
            )))
        }
    }
}
