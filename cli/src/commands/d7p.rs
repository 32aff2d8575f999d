//! `drop7 d7p`

use clap::Args;
use drop7_arena::d7p::{Limits, read_position, serve};
use drop7_coordinator::{Adviser, Stop};
use drop7_core::search::TimeManager;
use drop7_core::{Mode, Position};

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, SearchFlags};
use crate::output::print;

/// Play Hardcore over drop7-bench's line protocol, on standard input and output
#[derive(Args)]
#[command(after_help = "Example:\n  printf 'position startpos\\ngo\\n' | drop7 d7p --time 10ms")]
pub(crate) struct D7p {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
    #[command(flatten)]
    one_move: Option<OneMove>,
}

#[derive(Args)]
#[command(next_help_heading = "One move, as drop7-bench's bridge asks for it")]
#[group(requires_all = ["board", "next", "rise"])]
struct OneMove {
    /// Print only the column for these 49 digits, counted from 0
    #[arg(long, value_name = "DIGITS", required = false)]
    board: String,
    /// The disc in hand
    #[arg(long, value_name = "N", required = false)]
    next: String,
    /// Drops until the rise
    #[arg(long, value_name = "N", required = false)]
    rise: String,
}

impl D7p {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut settings = self.search.settings(Some(Mode::Hardcore))?;
        settings.skips_risk = true;
        let mut adviser = Adviser::new(&self.cluster.start()?);
        let mut time = TimeManager::for_game();
        let stop = Stop::default();
        let mut choose = |position: &Position, limits: Limits| {
            let answer = match limits.applied_to(&settings) {
                Some(own) => adviser.solve(position, &own, &stop, &mut |_| {}),
                None => adviser.solve_in_game(position, &settings, &mut time, &stop, &mut |_| {}),
            }?;
            Ok(answer.advice.best_column)
        };
        let Some(OneMove { board, next, rise }) = &self.one_move else {
            return serve(std::io::stdin().lock(), choose, print);
        };
        match read_position(board, next, rise).map_err(bad_input)? {
            Some(position) => print(choose(&position, Limits::default())?.index()),
            None => print("none"),
        }
    }
}
