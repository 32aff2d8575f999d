//! The flags that say who plays.

use std::time::Duration;

use clap::Parser;
use drop7_arena::d7p::ProgramCommand;
use drop7_arena::tournament::Conditions;
use drop7_coordinator::Cluster;
use drop7_core::Mode;
use drop7_jobs::arena::{ArenaJob, ClusterRunner, ProgramRunner, Runner};

use crate::failure::bad_input;
use crate::flags::{SearchFlags, parse_time};

const SEARCH_FLAGS: [&str; 6] = ["objective", "depth", "time", "budget", "exact", "network"];

#[derive(Parser)]
#[command(name = "--versus", no_binary_name = true, about = None)]
pub(super) struct PlayerFlags {
    /// Play random columns
    #[arg(long, conflicts_with_all = SEARCH_FLAGS)]
    random: bool,
    /// Let this D7P program play. A copy runs on each of this machine's threads
    #[arg(long, value_name = "COMMAND", conflicts_with = "random", conflicts_with_all = SEARCH_FLAGS)]
    engine: Option<String>,
    /// The longest that the program may take over a move
    #[arg(long, value_name = "TIME", requires = "engine", default_value = "10s", value_parser = parse_time)]
    engine_timeout: Duration,
    #[command(flatten)]
    search: SearchFlags,
}

impl PlayerFlags {
    pub(super) fn of_rival(flags: &str) -> anyhow::Result<Self> {
        Self::try_parse_from(words(flags)?).map_err(|error| {
            bad_input(format!(
                "in --versus: {}",
                error.to_string().trim_start_matches("error: ").trim_end()
            ))
        })
    }

    pub(super) fn is_engine(&self) -> bool {
        self.engine.is_some()
    }

    pub(super) fn runner(
        &self,
        conditions: Conditions,
        cluster: &Cluster,
    ) -> anyhow::Result<Box<dyn Runner>> {
        let mode = conditions.rules.mode();
        let Some(command) = &self.engine else {
            let search = (!self.random)
                .then(|| self.search.settings(Some(mode)))
                .transpose()?;
            let job = ArenaJob::new(conditions, search).map_err(bad_input)?;
            return Ok(Box::new(ClusterRunner::new(job, cluster.executor())));
        };
        let command = ProgramCommand {
            words: words(command)?,
            timeout: self.engine_timeout,
        };
        if command.words.is_empty() {
            return Err(bad_input("--engine needs a command"));
        }
        if mode != Mode::Hardcore {
            return Err(bad_input("D7P engines play Hardcore; leave out --mode"));
        }
        Ok(Box::new(ProgramRunner::new(
            command,
            conditions,
            cluster.kernel(),
            cluster.local_threads(),
        )))
    }
}

/// Splits as a shell would, but only text with quotes in it, so that a plain Windows path keeps its backslashes.
fn words(text: &str) -> anyhow::Result<Vec<String>> {
    if !text.contains(['"', '\'']) {
        return Ok(text.split_whitespace().map(String::from).collect());
    }
    shlex::split(text).ok_or_else(|| bad_input(format!("a quote is not closed in {text:?}")))
}
