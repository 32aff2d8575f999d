//! `drop7 solve`

mod svg;
pub(super) mod text;

use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Adviser, Answer, Update};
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
    /// Drops until the rise, counting the disc in hand [default: as pictured, or for text a full level]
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
    why: Option<String>,
}

impl Solve {
    /// Flags overrule what a picture shows.
    fn position(&self) -> anyhow::Result<Position> {
        let (board, reading) = read_board(&self.board)?;
        let rules = self.rules.rules_or(reading.as_ref().and_then(Reading::mode))?;
        let (mut disc, mut drops_left, mut level) = (self.disc, self.drops_left, self.level);
        if let Some(reading) = &reading {
            disc = disc.or(reading.disc);
            drops_left = drops_left.or(reading.pips.map(|pips| pips.left));
            level = level.or(reading.clock(rules.mode()).map(Clock::level));
        }
        let missing = match (disc, drops_left, &reading) {
            (None, _, None) => "give the disc in hand with --disc: 1 to 7, or gray",
            (None, None, _) => {
                "the picture shows neither the disc in hand nor the drops left; give --disc and --drops-left"
            }
            (None, ..) => "the picture shows no disc in hand; give it with --disc",
            (_, None, Some(_)) => {
                "the picture does not show the drops left; give them with --drops-left"
            }
            (Some(disc), ..) => {
                let clock =
                    Clock::new(rules.mode(), level.unwrap_or(1), drops_left).map_err(bad_input)?;
                return Position::new(board, disc, clock, rules).map_err(bad_input);
            }
        };
        Err(bad_input(missing))
    }

    pub(super) fn run(&self) -> anyhow::Result<()> {
        let position = self.position()?;
        let (clock, mode) = (position.clock(), position.rules().mode());
        let settings = self.search.settings(Some(mode))?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        if !self.json {
            print(text::drawing(&position))?;
        }
        info!(objective = %settings.objective, threads = cluster.local_threads(), kernel = %cluster.kernel(), "solving");
        let (bar, mut lead) = (Bar::new(), String::new());
        let answer = Adviser::new(&cluster)
            .solve(&position, &settings, &stop, &mut |update| show(&bar, &mut lead, update))?;
        drop(bar);
        let why = explain(&position, &answer.advice);
        if self.json {
            let (board, disc, drops_left, level) =
                (position.board(), position.disc(), clock.drops_left(), clock.level());
            print_json(&Report { answer: &answer, board, disc, drops_left, level, mode, why })?;
        } else {
            print(text::table(&answer, why)?)?;
        }
        write_svg(self.svg.as_deref(), || svg::picture(&position, &answer.advice))?;
        Ok(())
    }
}

fn show(bar: &Bar, lead: &mut String, update: Update<'_>) {
    match update {
        Update::Advice(advice) => {
            let margin = advice
                .margin
                .map(|margin| format!(" by {}", grouped(margin, 0)))
                .unwrap_or_default();
            *lead = format!(
                "; column {} leads{margin} with {}",
                advice.best_column,
                grouped(advice.best_value(), 0)
            );
        }
        Update::Running { depth, progress, .. } => {
            let (done, total) = (progress.done, progress.total);
            let left = progress
                .seconds_left()
                .map(|left| format!(", {left:.1} s left"))
                .unwrap_or_default();
            bar.show(done as u64, total as u64, &format!("depth {depth}{left}{lead}"));
        }
        _ => {}
    }
}
