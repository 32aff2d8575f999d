//! `drop7 arena`

mod player;
mod report;

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;
use std::sync::Arc;

use clap::{Args, value_parser};
use drop7_arena::Results;
use drop7_arena::tournament::{BadResults, Conditions, Histogram, MAX_GAMES, Shard};
use drop7_core::{Mode, Opening};
use drop7_jobs::arena::{PlayError, Schedule, TRACE, write_trace};
use drop7_storage::{self as storage, Claim, FileKind, StorageError};
use player::PlayerFlags;
use report::Report;
use tracing::warn;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, is_stream, named_file};
use crate::interrupt;
use crate::logs::{self, Bar};
use crate::output::{print, print_json, write_svg};

const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// What says which games are played and how, and so means nothing to `--merge`.
const FLAGS_OF_PLAY: [&str; 18] = [
    "games",
    "seed",
    "script",
    "versus",
    "shard",
    "luck",
    "opening",
    "mode",
    "gray_chance",
    "random",
    "engine",
    "objective",
    "depth",
    "time",
    "budget",
    "exact",
    "network",
    "workers",
];

/// Play whole seeded games, and report the scores
#[derive(Args)]
#[command(
    after_help = "Here --time counts processor time, so other work on the machine does not change the games.

Examples:
  drop7 arena --games 100 --time 1ms
  drop7 arena --games 100 --depth 2 --luck --versus '--objective points --depth 2'
  drop7 arena --games 100 --engine 'python3 python/examples/bot.py' --versus '--time 1ms'"
)]
pub(crate) struct Arena {
    /// How many games
    #[arg(long, value_name = "N", required_unless_present_any = ["script", "merge"], value_parser = value_parser!(u64).range(1..=MAX_GAMES))]
    games: Option<u64>,
    /// The first game's seed. Each later game adds 1
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    /// Play these scripted Hardcore games instead of seeded ones
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = ["games", "seed", "save", "shard"])]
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
    /// Also set the values, risks and levels left that moves were given against what followed
    #[arg(long)]
    calibration: bool,
    /// Play only every Nth game, from game I
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Keep the games in this file, and resume from it
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    save: Option<PathBuf>,
    /// Play nothing; report on these saved files together
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with_all = FLAGS_OF_PLAY)]
    merge: Vec<PathBuf>,
    /// Draw the histogram in this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    svg: Option<PathBuf>,
    /// Write each move to this file, as a line of JSON. With -, they go to standard output and the report to standard error
    #[arg(long, value_name = "FILE", conflicts_with = "merge")]
    trace: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    player: PlayerFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

impl Arena {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        // Hours of games should not end in a refusal to write.
        if let Some(path) = &self.svg {
            FileKind::SVG.check(path)?;
        }
        if let Some(path) = self.trace.as_deref().filter(|path| !is_stream(path)) {
            TRACE.check(path)?;
        }
        let Some((first, others)) = self.merge.split_first() else {
            return self.play();
        };
        let all = Results::merge(first, others, self.save.as_deref()).map_err(bad_input)?;
        if all.games().len() as u64 != all.planned() {
            warn!(
                "these files hold {} of the arena's {} games",
                all.games().len(),
                all.planned()
            );
        }
        self.report(&all, false)
    }

    fn play(&self) -> anyhow::Result<()> {
        let conditions = Conditions {
            rules: self.rules.rules()?,
            opening: self.opening,
            measures_luck: self.luck,
        };
        if !self.script.is_empty() && conditions.rules.mode() != Mode::Hardcore {
            return Err(bad_input("scripted games are Hardcore; leave out --mode"));
        }
        let scripts: Vec<_> = self
            .script
            .iter()
            .map(|path| storage::read_json(path, MAX_SCRIPT_BYTES).map(Arc::new))
            .collect::<Result<_, _>>()
            .map_err(bad_input)?;
        let schedule = Schedule {
            seed: self.seed,
            games: self.games.unwrap_or(scripts.len() as u64),
            scripts,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            save: self.save.as_deref(),
        };

        let rival = self
            .versus
            .as_deref()
            .map(PlayerFlags::of_rival)
            .transpose()?;
        let has_only_engines =
            self.player.is_engine() && rival.as_ref().is_none_or(PlayerFlags::is_engine);
        if has_only_engines && !self.cluster.discovery.workers.is_empty() {
            return Err(bad_input(
                "an engine runs only on this machine; leave out --worker",
            ));
        }
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        let players = [Some(&self.player), rival.as_ref()].into_iter().flatten();
        let mut runners = players
            .map(|player| player.runner(conditions, &cluster))
            .collect::<Result<Vec<_>, _>>()?;
        let bar = Bar::new();
        let played = schedule.play(&mut runners, &stop, &|done, total| {
            bar.count(done, total, "games")
        });
        drop((bar, runners));
        let results = played.map_err(|error| match error {
            PlayError::File(BadResults::Storage(StorageError::Write(..))) => error.into(),
            PlayError::File(_) => bad_input(error),
            _ => error.into(),
        })?;
        let write = |file: &mut dyn Write| write_trace(file, &results, &schedule, conditions);
        let traced = self.trace.as_deref().map(|path| {
            if !is_stream(path) {
                return Claim::wait(path, false)?.write(TRACE, write);
            }
            let mut out = BufWriter::new(io::stdout().lock());
            let written = write(&mut out).and_then(|()| out.flush());
            written.map_err(|error| StorageError::Write(path.into(), error))
        });
        self.report(&results, stop.is_raised())?;
        traced.transpose()?;
        Ok(())
    }

    fn report(&self, results: &Results, interrupted: bool) -> anyhow::Result<()> {
        let report = Report::new(results, interrupted)?;
        let drawn = write_svg(self.svg.as_deref(), || Histogram::of(results).svg());
        let text = || report.text(results, &self.script, self.calibration);
        match (self.trace.as_deref().is_some_and(is_stream), self.json) {
            (false, true) => print_json(&report)?,
            (false, false) => print(text())?,
            (true, true) => logs::tell(&serde_json::to_string(&report)?),
            (true, false) => logs::tell(&text()),
        }
        Ok(drawn?)
    }
}
