//! `drop7 d7p`

use clap::Args;
use drop7_arena::d7p::serve;
use drop7_coordinator::{Adviser, Stop};
use drop7_core::search::TimeManager;
use drop7_core::{Mode, Position};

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
}

impl D7p {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let mut settings = self.search.settings(Some(Mode::Hardcore))?;
        settings.skips_risk = true;
        let mut adviser = Adviser::new(&self.cluster.start()?);
        let mut time = TimeManager::for_game();
        let stop = Stop::default();
        let choose = |position: &Position| {
            let answer =
                adviser.solve_in_game(position, &settings, &mut time, &stop, &mut |_| {})?;
            Ok(answer.advice.best_column)
        };
        serve(std::io::stdin().lock(), choose, print)
    }
}
