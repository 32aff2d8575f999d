//! `drop7 solve`

mod svg;

use std::fmt::Write;
use std::path::PathBuf;

use clap::Args;
use drop7_coordinator::{Adviser, Answer, Update};
use drop7_core::search::Objective;
use drop7_core::{Board, Clock, Disc, Position};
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

Example:
  drop7 solve '..55.../.1*266./*XXX***/XXXXXXX' --disc 4 --drops-left 2"
)]
pub(crate) struct Solve {
    /// A file, - for standard input, or the board itself
    board: String,
    /// The disc in hand: 1 to 7, or gray
    #[arg(long)]
    disc: Disc,
    /// Drops until the rise, counting the disc in hand [default: a full level]
    #[arg(long, value_name = "N")]
    drops_left: Option<u32>,
    /// The level, which outside Hardcore sets how long levels are
    #[arg(long, value_name = "L", default_value_t = 1)]
    level: u32,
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
}

impl Solve {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let rules = self.rules.rules()?;
        let clock = Clock::new(rules.mode(), self.level, self.drops_left).map_err(bad_input)?;
        let position =
            Position::new(read_board(&self.board)?, self.disc, clock, rules).map_err(bad_input)?;
        let settings = self.search.settings(Some(rules.mode()))?;
        let stop = interrupt::stop_flag()?;
        let cluster = self.cluster.start()?;
        if !self.json {
            print(drawing(&position))?;
        }
        info!(objective = %settings.objective, threads = cluster.local_threads(), kernel = %cluster.kernel(), "solving");
        let (bar, mut lead) = (Bar::new(), String::new());
        let answer = Adviser::new(&cluster)
            .solve(&position, &settings, &stop, &mut |update| show(&bar, &mut lead, update))?;
        drop(bar);
        if self.json {
            print_json(&Report { answer: &answer, board: position.board() })?;
        } else {
            print(table(&answer)?)?;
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

fn drawing(position: &Position) -> String {
    let (clock, grid) = (position.clock(), position.board().grid().to_string());
    let rows: Vec<String> = grid.lines().map(|row| format!("  {row}\n")).collect();
    let (disc, mode, left) = (position.disc(), position.rules().mode(), clock.drops_left());
    format!(
        "{}  -------------\n  1 2 3 4 5 6 7\n\nDisc {disc} in hand, {mode} mode, drops left: {left}",
        rows.concat()
    )
}

fn table(answer: &Answer) -> Result<String, std::fmt::Error> {
    let advice = &answer.advice;
    let is_game = advice.objective == Objective::Game;
    let heading = if is_game { "Points to come" } else { "Expected points" };
    let mut text = format!(
        "\nColumn  {heading:>15}  Game over{}\n",
        if is_game { "  Levels left" } else { "" }
    );
    for column in &advice.columns {
        write!(text, "{:>6}  ", column.column)?;
        let (Some(value), Some(risk), Some(depth)) = (column.value, column.game_over, column.depth)
        else {
            writeln!(text, "{:>15}", "full")?;
            continue;
        };
        write!(
            text,
            "{:>15}  {:>8.2}%",
            grouped(value, if is_game { 0 } else { 2 }),
            100.0 * risk
        )?;
        if let Some(levels) = column.levels_left {
            write!(text, "  {levels:>11.1}")?;
        }
        if column.column == advice.best_column {
            text += "  <- best";
        }
        if depth < advice.depth {
            write!(text, "  (searched only to depth {depth})")?;
        }
        text += "\n";
    }
    let method = if advice.exact { "exact" } else { "sampled" };
    let cut_short = if answer.interrupted { ", interrupted" } else { "" };
    writeln!(
        text,
        "\nObjective {}, depth {}, {method}, {:.2} s{cut_short}.",
        advice.objective, advice.depth, answer.seconds
    )?;
    if answer.workers.iter().any(|share| !share.is_local()) {
        let shares: Vec<String> = answer.workers.iter().map(ToString::to_string).collect();
        writeln!(text, "Tasks: {}.", shares.join(", "))?;
    }
    if let Some(margin) = advice.margin {
        writeln!(
            text,
            "The best leads the next move by {} points.",
            grouped(margin, if is_game { 0 } else { 2 })
        )?;
    }
    writeln!(text, "Best column: {}", advice.best_column)?;
    Ok(text)
}
