//! `drop7 d7p`

use clap::Args;
use drop7_coordinator::{Adviser, Stop};
use drop7_core::{Mode, Position, d7p};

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
        let settings = self.search.settings(Some(Mode::Hardcore))?;
        let mut adviser = Adviser::new(&self.cluster.start()?);
        let choose = |position: &Position| {
            let answer = adviser.solve(position, &settings, &Stop::default(), &mut |_| {})?;
            Ok(answer.advice.best_column)
        };
        d7p::serve(std::io::stdin().lock(), choose, print)
    }
}
