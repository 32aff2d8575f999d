//! `drop7 train`

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::{Args, value_parser};
use drop7_coordinator::{Crew, Halt};
use drop7_core::network::{BadNetwork, Network};
use drop7_core::{Mode, storage};
use drop7_trainer::{CurvePoint, MAX_CHECKPOINT_BYTES, Plan, Training};
use tracing::info;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, parse_time};
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{grouped, print};

const CHECKPOINT_EVERY: Duration = Duration::from_secs(20);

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
    #[arg(long, value_name = "FILE", default_value = "network.d7n")]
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
    /// Start from the weights of this checkpoint or network, instead of random ones
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    /// Save and stop after this long
    #[arg(long, value_parser = parse_time)]
    time: Option<Duration>,
    /// What advice multiplies the network's values by; an arena's calibration table gives it
    #[arg(long, default_value_t = 1.0, value_parser = within(0.1, 10.0))]
    gain: f64,
    #[command(flatten)]
    cluster: ClusterFlags,
}

fn within(least: f64, most: f64) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or_else(|| format!("give a number from {least} to {most}"))
    }
}

impl Train {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let checkpoint = self.out.with_added_extension("checkpoint");
        let mut training = self.open(&checkpoint)?;
        let save = |training: &Training| {
            storage::write(&checkpoint, &training.checkpoint())?;
            storage::write(&self.out, training.network().with_gain(self.gain).as_bytes())
        };
        // An unwritable folder should show now, not after hours.
        save(&training)?;
        let stop = interrupt::stop_flag()?;
        let mut crew = Crew::new(&self.cluster.start()?);
        let (bar, started, mut saved) = (Bar::new(), Instant::now(), Instant::now());
        let (first_move, mut logged) = (training.progress().moves, training.progress().curve.len());
        while !training.is_finished() && self.time.is_none_or(|time| started.elapsed() < time) {
            match training.round_on(&mut crew, &stop) {
                Ok(()) => {}
                Err(Halt::Stopped) => break,
                Err(halt) => return save(&training).map_err(Into::into).and(Err(halt.into())),
            }
            let progress = training.progress();
            let rate = (progress.moves - first_move) as f64 / started.elapsed().as_secs_f64();
            let left = Duration::from_secs(
                (self.moves.saturating_sub(progress.moves) as f64 / rate) as u64,
            );
            bar.show(
                progress.moves,
                self.moves,
                &format!("{} moves/s, {} left", grouped(rate, 0), humantime::format_duration(left)),
            );
            for point in &progress.curve[std::mem::replace(&mut logged, progress.curve.len())..] {
                info!(
                    moves = point.moves,
                    of = self.moves,
                    games = point.games,
                    mean_score = point.mean_score.round(),
                    "learning"
                );
            }
            if saved.elapsed() > CHECKPOINT_EVERY {
                save(&training)?;
                saved = Instant::now();
            }
        }
        drop(bar);
        save(&training)?;
        let state = if training.is_finished() {
            "Finished"
        } else {
            "Stopped; run the same command to resume"
        };
        print(format!(
            "{}\n{state}. The network is in {:?}.",
            curve(&training.progress().curve),
            self.out
        ))
    }

    fn open(&self, checkpoint: &Path) -> anyhow::Result<Training> {
        let Self { mode, moves, round_games, seed, .. } = *self;
        let plan = Plan { mode, moves, rate: self.rate as f32, round_games, seed };
        let source = if checkpoint.exists() { Some(checkpoint) } else { self.from.as_deref() };
        let Some(source) = source else { return Ok(Training::new(plan)) };
        let bytes = storage::read(source, MAX_CHECKPOINT_BYTES).map_err(bad_input)?;
        let refuse = |error: &dyn std::error::Error| bad_input(format!("{source:?}: {error}"));
        let training = match Network::from_bytes(&bytes) {
            Ok(network) => Training::refine(&network, plan),
            Err(BadNetwork::Foreign) => Training::resume(&bytes).map_err(|error| refuse(&error))?,
            Err(error) => return Err(refuse(&error)),
        };
        if source != checkpoint {
            return Ok(training.replan(plan));
        }
        if training.plan() != plan {
            let other = training.plan();
            return Err(bad_input(format!(
                "{checkpoint:?} is a run with {other}; give those to resume it, or another --out"
            )));
        }
        info!(moves = training.progress().moves, "resuming");
        Ok(training)
    }
}

/// The learning curve, in at most twenty bars.
fn curve(points: &[CurvePoint]) -> String {
    let best = points.iter().map(|point| point.mean_score).fold(1.0, f64::max);
    let shown =
        points.rchunks(points.len().div_ceil(20).max(1)).rev().filter_map(<[CurvePoint]>::last);
    let bar = |point: &CurvePoint| {
        let (moves, score) = (grouped(point.moves as f64, 0), grouped(point.mean_score, 0));
        format!(
            "{moves:>14} {:>7} {score:>10} {}\n",
            point.games,
            "#".repeat((40.0 * point.mean_score / best) as usize)
        )
    };
    format!(
        "{:>14} {:>7} {:>10}\n{}",
        "Moves",
        "Games",
        "Mean score",
        shown.map(bar).collect::<String>()
    )
}
