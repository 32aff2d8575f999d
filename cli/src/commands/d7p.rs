//! `drop7 d7p`

use std::io::{BufRead, Read};

use clap::Args;
use drop7_coordinator::{Adviser, Stop};
use drop7_core::Mode;
use drop7_core::d7p::{MAX_LINE_BYTES, Request};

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
        let (mut input, mut position) = (std::io::stdin().lock(), None);
        loop {
            let mut line = Vec::new();
            if (&mut input).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
                return Ok(());
            }
            if line.len() > MAX_LINE_BYTES && !line.ends_with(b"\n") {
                input.skip_until(b'\n')?;
            }
            match Request::parse(&String::from_utf8_lossy(&line)) {
                Ok(Request::Nothing) => {}
                Ok(Request::Hello) => print(concat!(
                    "id name drop7 ",
                    env!("CARGO_PKG_VERSION"),
                    "\nid family learned-expectimax\nid public-information true\nd7pok"
                ))?,
                Ok(Request::IsReady) => print("readyok")?,
                Ok(Request::Position(given)) => position = given,
                Ok(Request::Go) => match &position {
                    Some(position) => {
                        let answer =
                            adviser.solve(position, &settings, &Stop::default(), &mut |_| {})?;
                        print(format!("bestmove {}", answer.advice.best_column.index()))?;
                    }
                    None => print("bestmove none")?,
                },
                Ok(Request::Quit) => return Ok(()),
                Err(error) => {
                    // A move for the board before would be a wrong answer.
                    position = position.filter(|_| !error.was_a_position());
                    print(format!("info string {error}"))?;
                }
            }
        }
    }
}
