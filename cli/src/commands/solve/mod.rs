//! `drop7 solve`

mod batch;
mod live;
mod report;
pub(super) mod text;

use std::path::PathBuf;

use batch::BatchRun;
use clap::Args;
use drop7_coordinator::{Adviser, Cluster, Update};
use drop7_core::search::Objective;
use drop7_core::{Disc, Position};
use drop7_session::drawing::Drawing;
use drop7_session::{BadGiven, Given, OtherMode, explain};
use report::Report;
use serde::Serialize;
use text::Summary;
use tracing::debug;

use crate::failure::bad_input;
use crate::flags::{ClusterFlags, RulesFlags, SearchFlags, is_stream, named_file};
use crate::hint::other_mode;
use crate::input::read_board;
use crate::interrupt;
use crate::logs::Panel;
use crate::output::{print, print_json, write_svg};

/// Say which column to play
#[derive(Args)]
#[command(
    after_help = "Rows run top first. 1-7 are numbers, . is empty, X is solid gray and * is cracked gray.

Examples:
  drop7 solve screenshot.png
  drop7 solve '..55.../.1*266./*XXX***/XXXXXXX' --disc 4 --drops-left 2
  drop7 solve --batch positions.tsv --budget 64 --save answers.jsonl"
)]
pub(crate) struct Solve {
    /// A screenshot, a text file, - for standard input, or the board itself
    #[arg(required_unless_present = "batch")]
    board: Option<String>,
    /// Answer every position in this file, or - for standard input: JSON lines, or a table with a header. The flags that describe a position are then defaults for its lines
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "svg"])]
    batch: Option<PathBuf>,
    /// Write the batch's answers to this file, and resume from it
    #[arg(long, value_name = "OUT", requires = "batch", conflicts_with = "board")]
    save: Option<PathBuf>,
    /// Give each column's risk of losing in a batch too, which takes longer
    #[arg(long, requires = "batch", conflicts_with = "board")]
    risk: bool,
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
    #[arg(long, value_name = "FILE", value_parser = named_file())]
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
struct ReportWithReason<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    why: Option<&'a str>,
    mode_assumed: bool,
    other_mode: Option<OtherMode>,
}

impl Solve {
    fn given(&self) -> Given {
        Given {
            disc: self.disc,
            level: self.level,
            drops_left: self.drops_left,
            ..self.rules.given()
        }
    }

    /// The position, and what it was made of. Flags overrule what a picture shows.
    fn position(&self) -> anyhow::Result<(Position, Given)> {
        let (board, given) = read_board(self.board.as_deref().unwrap_or_default(), self.given())?;
        self.rules.rules_or(given.mode)?;
        let position = given.position(board).map_err(|error| match error {
            BadGiven::NoDisc => bad_input(
                "no disc in hand is given or pictured; give it with --disc: 1 to 7, or gray",
            ),
            _ => bad_input(error),
        })?;
        Ok((position, given))
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        if let Some(path) = &self.batch {
            let mut settings = self.search.settings(self.rules.mode)?;
            settings.skips_risk = !self.risk;
            let batch = BatchRun {
                path,
                save: self.save.as_deref().filter(|save| !is_stream(save)),
                defaults: self.given(),
                settings,
            };
            return batch.run(&self.cluster);
        }
        let (position, given) = self.position()?;
        let knows_drops = given.drops_left.is_some();
        let settings = self.search.settings(Some(position.rules().mode()))?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        if !self.json {
            print(match knows_drops {
                true => text::drawing(&position),
                false => text::drawing_with(&position, "not given"),
            })?;
        }
        debug!(objective = %settings.objective, threads = cluster.local_threads(), kernel = %cluster.kernel(), "solving");
        let mut adviser = Adviser::new(&cluster);
        let mut panel = None;
        let watch = &mut |update: Update<'_>| {
            if let Update::Running { snapshot, .. } = update {
                let draw = |width| live::draw(snapshot, &position, settings.objective, width);
                panel.get_or_insert_with(Panel::new).show(draw);
            }
        };
        let (answer, clocks) = if knows_drops || settings.objective != Objective::Game {
            (adviser.solve(&position, &settings, &stop, watch)?, None)
        } else {
            let (answer, clocks) = adviser.solve_each_clock(&position, &settings, &stop, watch)?;
            (answer, Some(clocks))
        };
        drop(panel);
        let other_mode = if given.is_mode_assumed && !stop.is_raised() {
            other_mode(&mut adviser, &position, &settings, &stop)?
        } else {
            None
        };
        let why = explain(&position, &settings, &answer.advice);
        let summary = Summary {
            position: &position,
            settings: &settings,
            answer: &answer,
            why: why.as_deref(),
            assumed_drops: (!knows_drops).then(|| position.clock().drops_left()),
            clocks: clocks.as_deref(),
            is_mode_assumed: given.is_mode_assumed,
            other_mode,
            has_workers: may_have_workers(&cluster, answer.seconds),
        };
        // The picture is written even if the answer cannot be.
        let drawn = write_svg(self.svg.as_deref(), || {
            Drawing::FROM_ONE.svg_with_advice(&position, &answer.advice)
        });
        if self.json {
            print_json(&ReportWithReason {
                report: Report::new(&position, &answer, !knows_drops, clocks.as_deref()),
                why: why.as_deref(),
                mode_assumed: given.is_mode_assumed,
                other_mode,
            })
        } else {
            print(summary)
        }?;
        Ok(drawn?)
    }
}

/// Whether a worker could have helped. In a search of under a second, none may have answered yet.
fn may_have_workers(cluster: &Cluster, seconds: f64) -> bool {
    match &cluster.workers()[..] {
        [] => cluster.is_networked() && seconds < 1.0,
        workers => workers.iter().any(|worker| worker.trouble.is_none()),
    }
}
