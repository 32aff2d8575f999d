//! `drop7 arena`

mod report;

use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, Parser, value_parser};
use drop7_arena::Results;
use drop7_arena::internal::{ArenaJob, Histogram, MAX_GAMES, PlayError, Schedule, Shard};
use drop7_coordinator::Stop;
use drop7_coordinator::internal::Dispatcher;
use drop7_core::{Mode, Opening, Rules, Script};
use drop7_storage::{self as storage, Document};
use tracing::warn;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{print, print_json};
use report::Report;

const MAX_SCRIPT_BYTES: usize = 1 << 20;

/// Play whole seeded games, and report the scores
#[derive(Args)]
#[command(
    after_help = "Here --time counts processor time, so other work on the machine does not change the games.

Examples:
  drop7 arena --games 100 --time 1ms
  drop7 arena --games 100 --depth 2 --luck --versus '--objective points --depth 2'"
)]
pub(crate) struct Arena {
    /// How many games
    #[arg(long, value_name = "N", required_unless_present_any = ["script", "merge"], value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// The first game's seed. Each later game adds 1
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play these scripted Hardcore games instead of seeded ones
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "save", "shard"])]
    script: Vec<PathBuf>,
    #[command(flatten)]
    rules: RulesFlags,
    /// How games start: grays, or scattered numbers as in the app
    #[arg(long, default_value_t = Opening::Grays, conflicts_with = "script")]
    opening: Opening,
    /// Also play the same games with these player flags, in quotes, and compare
    #[arg(long, value_name = "FLAGS", allow_hyphen_values = true)]
    versus: Option<String>,
    /// Also give the mean with luck taken off, which has about half the error
    #[arg(long)]
    luck: bool,
    /// Play only every Nth game, from game I
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep the games in this file, and resume from it
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// Play nothing; report on these saved files together
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "script", "versus", "shard"])]
    merge: Vec<PathBuf>,
    /// Draw the histogram in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Parser)]
#[command(name = "--versus", no_binary_name = true, about = None)]
struct PlayerFlags {
    /// Play random columns
    #[arg(long, conflicts_with_all = ["objective", "depth", "time", "budget", "exact", "network"])]
    random: bool,
    #[command(flatten)]
    search: SearchFlags,
}

impl PlayerFlags {
    fn player(&self, rules: Rules, measures_luck: bool) -> anyhow::Result<ArenaJob> {
        let search =
            (!self.random).then(|| self.search.settings(Some(rules.mode()))).transpose()?;
        ArenaJob::new(rules, search, measures_luck).map_err(bad_input)
    }
}

impl Arena {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let stop = if self.merge.is_empty() { interrupt::stop_flag()? } else { Stop::default() };
        let (results, rival) =
            if self.merge.is_empty() { self.play(&stop)? } else { (self.merged()?, None) };
        let report = Report::new(&results, rival.as_ref(), stop.is_raised())?;
        if self.json {
            print_json(&report)?;
        } else {
            print(report.text(&results, &self.script)?)?;
        }
        if let Some(path) = &self.svg {
            storage::write(path, Histogram::of(&results).svg().as_bytes())?;
        }
        Ok(())
    }

    fn merged(&self) -> anyhow::Result<Results> {
        let mut all = Results::load(&self.merge[0]).map_err(bad_input)?;
        for path in &self.merge[1..] {
            all.merge_file(path).map_err(bad_input)?;
        }
        if all.games().len() as u64 != all.planned() {
            warn!("these files hold {} of the arena's {} games", all.games().len(), all.planned());
        }
        self.save.as_deref().map(|path| all.save(path)).transpose()?;
        Ok(all)
    }

    fn play(&self, stop: &Stop) -> anyhow::Result<(Results, Option<Results>)> {
        let rules = self.rules.rules()?;
        let player = self.player.player(rules, self.luck)?;
        let rival = self.versus.as_ref().map(|flags| {
            PlayerFlags::try_parse_from(flags.split_whitespace())
                .map_err(bad_input)?
                .player(rules, self.luck)
        });
        let rival = rival.transpose()?;
        if !self.script.is_empty() && rules.mode() != Mode::Hardcore {
            return Err(bad_input("scripted games are Hardcore; leave out --mode"));
        }
        let scripts =
            self.script.iter().map(|path| storage::read_json(path, MAX_SCRIPT_BYTES).map(Arc::new));
        let scripts: Vec<Arc<Script>> = scripts.collect::<Result<_, _>>().map_err(bad_input)?;
        let mut dispatcher = Dispatcher::new(&self.cluster.start()?);
        let games = self.games.unwrap_or(scripts.len() as u64);
        let schedule =
            Schedule { seed: self.seed, games, scripts, shard: self.shard.unwrap_or(Shard::WHOLE) };
        let mut play = |player: &ArenaJob, save| {
            let bar = Bar::new();
            let watch = &|done, total| bar.count(done, total, "games");
            let player = &player.clone().with_opening(self.opening);
            schedule.play(player, save, &mut dispatcher, stop, watch).map_err(|error| match error {
                PlayError::Resume(_) => bad_input(error),
                _ => error.into(),
            })
        };
        Ok((
            play(&player, self.save.as_deref())?,
            rival.map(|rival| play(&rival, None)).transpose()?,
        ))
    }
}
