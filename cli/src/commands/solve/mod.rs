//! `drop7 solve`

mod clocks;
mod svg;
pub(super) mod text;

use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Adviser, Answer, Cluster, Update};
use drop7_core::search::{Objective, Settings};
use drop7_core::{Board, Clock, Disc, Mode, Position};
use drop7_screen::Reading;
use drop7_session::explain;
use serde::Serialize;
use tracing::info;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags};
use crate::input::read_board;
use crate::interrupt;
use crate::logs::Bar;
use crate::output::{grouped, print, print_json, write_svg};
use clocks::ClockAdvice;
use text::Summary;

/// Say which column to play
#[derive(Args)]
#[command(
    after_help = "Rows run top first. 1-7 are numbers, . is empty, X is solid gray and * is cracked gray.

Examples:
  drop7 solve screenshot.png
  drop7 solve '..55.../.1*266./*XXX***/XXXXXXX' --disc 4 --drops-left 2"
)]
pub(crate) struct Solve {
    /// A screenshot, a text file, - for standard input, or the board itself
    board: String,
    /// The disc in hand: 1 to 7, or gray. A picture shows it
    #[arg(long)]
    disc: Option<Disc>,
    /// Drops until the rise, counting the disc in hand [default: as pictured, or advice for each]
    #[arg(long, value_name = "N")]
    drops_left: Option<u32>,
    /// The level, which outside Hardcore sets how long levels are [default: as pictured, or 1]
    #[arg(long, value_name = "L")]
    level: Option<u32>,
    #[command(flatten)]
    rules: RulesFlags,
    /// Draw the board and its values in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    cluster: ClusterFlags,
}

#[derive(Serialize)]
struct Report<'a> {
    #[serde(flatten)]
    answer: &'a Answer,
    board: &'a Board,
    disc: Disc,
    drops_left: u32,
    level: u32,
    mode: Mode,
    why: Option<&'a str>,
    /// Whether `drops_left` is a full level only because it was neither given nor read.
    drops_left_assumed: bool,
    depends_on_drops_left: Option<bool>,
    by_drops_left: Option<&'a [ClockAdvice]>,
}

impl Solve {
    /// The position, and whether its drops left are known. Flags overrule what a picture shows.
    fn position(&self) -> anyhow::Result<(Position, bool)> {
        let (board, reading) = read_board(&self.board)?;
        let rules = self
            .rules
            .rules_or(reading.as_ref().and_then(Reading::mode))?;
        let mut disc = self.disc;
        let mut drops_left = self.drops_left;
        let mut level = self.level;
        if let Some(reading) = &reading {
            disc = disc.or(reading.disc);
            drops_left = drops_left.or(reading.pips.map(|pips| pips.left));
            level = level.or(reading.clock(rules.mode()).map(Clock::level));
        }
        let disc = disc.ok_or_else(|| match reading {
            None => bad_input("give the disc in hand with --disc: 1 to 7, or gray"),
            Some(_) => bad_input("the picture shows no disc in hand; give it with --disc"),
        })?;
        let clock = Clock::new(rules.mode(), level.unwrap_or(1), drops_left).map_err(bad_input)?;
        Ok((
            Position::new(board, disc, clock, rules).map_err(bad_input)?,
            drops_left.is_some(),
        ))
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        let (position, knows_drops) = self.position()?;
        let settings = self.search.settings(Some(position.rules().mode()))?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        if !self.json {
            print(match knows_drops {
                true => text::drawing(&position),
                false => text::drawing_with(&position, "not given"),
            })?;
        }
        info!(objective = %settings.objective, threads = cluster.local_threads(), kernel = %cluster.kernel(), "solving");
        let mut adviser = Adviser::new(&cluster);
        let think = &mut |position: &Position, settings: &Settings| {
            let bar = Bar::new();
            let mut lead = String::new();
            adviser.solve(position, settings, &stop, &mut |update| {
                show(&bar, &mut lead, update)
            })
        };
        let (answer, clocks) = if knows_drops || settings.objective != Objective::Game {
            (think(&position, &settings)?, None)
        } else {
            let (answer, clocks) = clocks::advise_on_each(&position, &settings, think)?;
            (answer, Some(clocks))
        };
        let why = explain(&position, &answer.advice);
        let verdict = Summary {
            answer: &answer,
            why: why.as_deref(),
            assumed_drops: (!knows_drops).then(|| position.clock().drops_left()),
            clocks: clocks.as_deref(),
            has_workers: may_have_workers(&cluster, answer.seconds),
        };
        // The picture is written even if the answer cannot be.
        let drawn = write_svg(self.svg.as_deref(), || {
            svg::picture(&position, &answer.advice)
        });
        if self.json {
            print_json(&Report::new(&position, &verdict))
        } else {
            print(verdict)
        }?;
        Ok(drawn?)
    }
}

impl<'a> Report<'a> {
    fn new(position: &'a Position, verdict: &Summary<'a>) -> Self {
        Self {
            answer: verdict.answer,
            board: position.board(),
            disc: position.disc(),
            drops_left: position.clock().drops_left(),
            level: position.clock().level(),
            mode: position.rules().mode(),
            why: verdict.why,
            drops_left_assumed: verdict.assumed_drops.is_some(),
            depends_on_drops_left: verdict.clocks.map(clocks::column_depends),
            by_drops_left: verdict.clocks,
        }
    }
}

fn show(bar: &Bar, lead: &mut String, update: Update<'_>) {
    match update {
        Update::Advice(advice) => {
            let error = advice.columns[advice.best_column.index()].std_error;
            let margin = advice
                .margin
                .map(|margin| text::with_error(advice, margin, error));
            let margin = margin
                .map(|margin| format!(" by {margin}"))
                .unwrap_or_default();
            let value = grouped(advice.best_value(), 0);
            *lead = format!("; column {} leads{margin} with {value}", advice.best_column);
        }
        Update::Running {
            depth, progress, ..
        } => {
            let left = progress
                .seconds_left()
                .map(|left| format!(", {left:.1} s left"));
            let message = format!("depth {depth}{}{lead}", left.unwrap_or_default());
            // A timed search has no last task, so its bar follows the clock.
            match progress.time_left {
                Some(left) => {
                    let whole = progress.elapsed + left;
                    bar.show(
                        progress.elapsed.as_millis() as u64,
                        whole.as_millis() as u64,
                        &message,
                    );
                }
                None => bar.show(progress.done as u64, progress.total as u64, &message),
            }
        }
        _ => {}
    }
}

/// Whether a worker could have helped. In a search of under a second, none may have answered yet.
fn may_have_workers(cluster: &Cluster, seconds: f64) -> bool {
    match &cluster.workers()[..] {
        [] => cluster.is_networked() && seconds < 1.0,
        workers => workers.iter().any(|worker| worker.trouble.is_none()),
    }
}
