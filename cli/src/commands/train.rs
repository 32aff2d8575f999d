//! `drop7 train`

use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use drop7_coordinator::Share;
use drop7_core::Mode;
use drop7_jobs::Executor;
use drop7_jobs::pool::cores;
use drop7_jobs::trainer::{CurvePoint, Progress, Recipe, Run, Start, curve_svg};
use serde::Serialize;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, kernel, named_file, parse_time};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{grouped, print, print_json, write_svg};
use crate::table::table;

/// Learn a network from self-play
#[derive(Args)]
#[command(
    after_help = "The run is saved in FILE.checkpoint. Run the same command again to resume it.

Example:
  drop7 train --out mine.d7n --moves 5000000
  drop7 arena --games 100 --depth 2 --network mine.d7n"
)]
pub(crate) struct Train {
    /// Where to write the network
    #[arg(long, value_name = "FILE", default_value = "network.d7n", value_parser = named_file())]
    out: PathBuf,
    /// hardcore, or normal for Normal and Sequence
    #[arg(long, default_value_t = Mode::Hardcore)]
    mode: Mode,
    /// Moves of self-play in all
    #[arg(long, value_name = "N", default_value_t = 20_000_000, value_parser = value_parser!(u64).range(1..=1 << 50))]
    moves: u64,
    /// The learning rate at its highest
    #[arg(long, default_value_t = 0.006, value_parser = within(1e-6, 0.1))]
    rate: f64,
    /// Games played with each version of the network. Raise it when many workers play
    #[arg(long, value_name = "N", default_value_t = 128, value_parser = value_parser!(u32).range(1..=16_384))]
    round_games: u32,
    /// Fixes the first weights and every game
    #[arg(long, value_name = "S", default_value_t = 1, value_parser = value_parser!(u64).range(..1 << 24))]
    seed: u64,
    /// Average each label over this many draws of the next disc; 7 or more is every disc
    #[arg(long, value_name = "N", default_value_t = Recipe::EVERY_DISC, value_parser = value_parser!(u32).range(1..=i64::from(Recipe::MAX_DRAWS)))]
    draws: u32,
    /// Label each board by a search with this budget instead. It keeps a large cluster busy: 16 suits about 16 cores for each of --threads
    #[arg(long, value_name = "N", conflicts_with = "draws", value_parser = value_parser!(u32).range(8..=i64::from(Recipe::MAX_BUDGET)))]
    budget: Option<u32>,
    /// Units for each column: 64, 128, 192 or 256 [default: as in --from, or 64]
    #[arg(long, value_name = "N")]
    width: Option<usize>,
    /// Units in which the columns meet, likewise
    #[arg(long, value_name = "N")]
    hidden: Option<usize>,
    /// Let the network see the whole chains that trial drops would set off [default: as in --from]
    #[arg(long)]
    chains: bool,
    /// The most points that the network can expect [default: as in --from, or 1048576]
    #[arg(long, value_name = "POINTS", value_parser = value_parser!(u32).range(1 << 18..=1 << 23))]
    ceiling: Option<u32>,
    /// Start from the weights of this checkpoint or network, instead of random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Save and stop after this long
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// How often to save
    #[arg(long, value_name = "TIME", default_value = "20s", value_parser = parse_time)]
    save_every: Duration,
    /// What advice multiplies the network's values by; an arena's calibration table gives it [default: that of the network resumed or started from, or 1]
    #[arg(long, value_parser = within(0.1, 10.0))]
    gain: Option<f64>,
    /// Draw the learning curve in this file
    #[arg(long, value_name = "FILE", value_parser = named_file())]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    progress: &'a Progress,
    finished: bool,
    moves_per_second: f64,
    learner_moves_per_second: f64,
    workers: Vec<Share>,
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        text.parse()
            .ok()
            .filter(|number| (least..=most).contains(number))
            .ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

impl Train {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let recipe = Recipe {
            mode: self.mode,
            moves: self.moves,
            rate: self.rate as f32,
            round_games: self.round_games,
            seed: self.seed,
            draws: self.draws,
            budget: self.budget,
        };
        let start = Start {
            from: self.from.as_deref(),
            width: self.width,
            hidden: self.hidden,
            chains: self.chains,
            ceiling: self.ceiling,
        };
        let mut run = Run::open(recipe, &self.out, start, kernel()?).map_err(bad_input)?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        run.gain = self.gain.unwrap_or(run.gain);
        run.save_every = self.save_every;
        run.threads = match cluster.local_threads() {
            0 => cores(),
            threads => threads,
        };
        let bar = Bar::new();
        let started = Instant::now();
        let first_move = run.progress().moves;
        let rate = |progress: &Progress| {
            (progress.moves - first_move) as f64 / started.elapsed().as_secs_f64()
        };
        let mut executor = cluster.executor();
        run.train(&mut executor, &stop, self.time, &mut |progress| {
            let left = self.moves.saturating_sub(progress.moves) as f64 / rate(progress);
            let left = humantime::format_duration(Duration::from_secs(left as u64));
            bar.show(
                progress.moves,
                self.moves,
                &format!("{} moves/s, {left} left", grouped(rate(progress), 0)),
            );
        })?;
        drop(bar);
        let report = Report {
            progress: run.progress(),
            finished: run.is_finished(),
            moves_per_second: rate(run.progress()),
            learner_moves_per_second: run.capacity(),
            workers: executor.take_shares(),
        };
        let drawn = write_svg(self.svg.as_deref(), || curve_svg(&report.progress.curve));
        if self.json {
            print_json(&report)
        } else {
            print(self.text(&report))
        }?;
        Ok(drawn?)
    }

    fn text(&self, report: &Report<'_>) -> String {
        let [played, most] =
            [report.moves_per_second, report.learner_moves_per_second].map(|rate| grouped(rate, 0));
        let state = if report.finished {
            "Finished"
        } else {
            "Stopped; run the same command to resume"
        };
        format!(
            "{}\n{played} moves a second, of the {most} that the learner could take.\n{state}. The network is in {:?}.",
            curve(&report.progress.curve),
            self.out
        )
    }
}

/// The learning curve, in at most twenty bars.
fn curve(points: &[CurvePoint]) -> String {
    let best = points
        .iter()
        .map(|point| point.mean_score)
        .fold(1.0, f64::max);
    let shown = points
        .rchunks(points.len().div_ceil(20).max(1))
        .rev()
        .filter_map(<[CurvePoint]>::last);
    let row = |point: &CurvePoint| {
        let bar = "#".repeat((40.0 * point.mean_score / best) as usize);
        [
            grouped(point.moves as f64, 0),
            point.games.to_string(),
            grouped(point.mean_score, 0),
            bar,
        ]
    };
    table(&["Moves", "Games", "Mean score"], &[3], shown.map(row))
}
