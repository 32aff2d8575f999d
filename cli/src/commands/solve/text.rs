//! A position and its answer, in words.

use std::fmt;

use drop7_coordinator::Answer;
use drop7_core::search::{Advice, ColumnAdvice, Objective};
use drop7_core::{Column, Position};

use super::clocks::{ClockAdvice, column_depends};
use crate::output::{grouped, task_shares};
use crate::table::table;

/// A risk under this prints as 0.00%.
const LEAST_RISK: f64 = 0.000_05;

pub(crate) fn drawing(position: &Position) -> String {
    drawing_with(position, &position.clock().drops_left().to_string())
}

pub(super) fn drawing_with(position: &Position, drops_left: &str) -> String {
    let grid = position.board().grid().to_string();
    let rows: String = grid.lines().map(|row| format!("  {row}\n")).collect();
    let disc = position.disc();
    let mode = position.rules().mode();
    format!(
        "{rows}  -------------\n  1 2 3 4 5 6 7\n\nDisc {disc} in hand, {mode} mode, drops left: {drops_left}"
    )
}

/// All that is said about one position.
pub(super) struct Summary<'a> {
    pub(super) answer: &'a Answer,
    pub(super) why: Option<&'a str>,
    /// The drops left that the answer assumes, if they were neither given nor read.
    pub(super) assumed_drops: Option<u32>,
    pub(super) clocks: Option<&'a [ClockAdvice]>,
    /// Whether any worker could have helped.
    pub(super) has_workers: bool,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = &self.answer.advice;
        if let Some(drops) = self.assumed_drops {
            write!(f, "\nWith a full level of {drops} drops left:")?;
        }
        writeln!(f, "\n{}", column_table(advice))?;
        writeln!(f, "{}", self.method())?;
        if let Some(margin) = advice.margin {
            let error = advice.columns[advice.best_column.index()].std_error;
            let margin = with_error(advice, margin, error);
            writeln!(
                f,
                "The best leads the next move by {margin} points. {}",
                self.sureness()
            )?;
        }
        if let Some(why) = self.why {
            writeln!(f, "{why}")?;
        }
        let best = advice.best_column;
        match (self.clocks, self.assumed_drops) {
            (Some(clocks), Some(drops)) if column_depends(clocks) => {
                writeln!(
                    f,
                    "\nThe best column depends on the drops left, so give --drops-left."
                )?;
                writeln!(f, "{}", clock_table(clocks, best))?;
                writeln!(f, "Best column: {best} if {drops} drops are left")?;
            }
            (Some(clocks), _) => {
                let tried = Vec::from_iter(clocks.iter().map(|own| own.drops_left.to_string()));
                let tried = tried.join(", ");
                writeln!(
                    f,
                    "The best column does not depend on the drops left ({tried} were tried)."
                )?;
                writeln!(f, "Best column: {best}")?;
            }
            (None, Some(_)) => {
                writeln!(
                    f,
                    "The column may depend on the drops left: give them with --drops-left."
                )?;
                writeln!(f, "Best column: {best}")?;
            }
            (None, None) => writeln!(f, "Best column: {best}")?,
        }
        self.helpers()
            .map_or(Ok(()), |helpers| writeln!(f, "{helpers}"))
    }
}

impl Summary<'_> {
    fn method(&self) -> String {
        let Answer {
            advice,
            seconds,
            interrupted,
            ..
        } = self.answer;
        let method = match advice.rollouts {
            0 if advice.exact => "exact".into(),
            0 => "sampled".into(),
            rollouts => format!("{} rollouts", grouped(rollouts as f64, 0)),
        };
        let cut_short = if *interrupted { ", interrupted" } else { "" };
        let Advice {
            objective, depth, ..
        } = advice;
        format!("Objective {objective}, depth {depth}, {method}, {seconds:.2} s{cut_short}.")
    }

    fn sureness(&self) -> String {
        let advice = &self.answer.advice;
        let tied = Vec::from_iter(advice.ties().map(|column| column.to_string()));
        if !advice.settled {
            let seconds = (10.0 * self.answer.seconds).ceil().max(10.0);
            format!("That is unsettled: to think longer, give --time {seconds}s.")
        } else if tied.is_empty() {
            "That is clear.".into()
        } else {
            let columns = if tied.len() == 1 { "column" } else { "columns" };
            format!(
                "It is tied with {columns} {}: play any of them.",
                tied.join(", ")
            )
        }
    }

    fn helpers(&self) -> Option<String> {
        let Answer {
            advice, workers, ..
        } = self.answer;
        let busy = Vec::from_iter(workers.iter().filter(|share| share.tasks > 0).cloned());
        if let Some(shares) = task_shares(&busy) {
            return Some(shares);
        }
        let is_clear =
            advice.objective == Objective::Game && advice.settled && advice.rollouts == 0;
        self.has_workers.then(|| match is_clear {
            true => "The move was too clear to need the workers.".into(),
            false => "This machine finished before the workers could help.".into(),
        })
    }
}

fn column_table(advice: &Advice) -> String {
    let is_game = advice.objective == Objective::Game;
    let shows_risk = !is_game
        || advice
            .columns
            .iter()
            .any(|own| own.game_over >= Some(LEAST_RISK));
    let mut headings = vec![
        "Column",
        if is_game {
            "Points to come"
        } else {
            "Expected points"
        },
    ];
    headings.extend(is_game.then_some("Behind the best"));
    headings.extend(shows_risk.then_some("Game over"));
    headings.extend(is_game.then_some("Levels left"));
    let row = |own: &ColumnAdvice| {
        let Some(value) = own.value else {
            return vec![own.column.to_string(), "full".into()];
        };
        let is_best = own.column == advice.best_column;
        let gap = with_error(advice, advice.best_value() - value, own.std_error);
        let mut row = vec![own.column.to_string(), with_error(advice, value, None)];
        row.extend(is_game.then_some(if is_best { String::new() } else { gap }));
        row.extend(
            own.game_over
                .filter(|&risk| shows_risk && (risk >= LEAST_RISK || !is_game))
                .map(|risk| format!("{:.2}%", 100.0 * risk)),
        );
        row.extend(own.levels_left.map(|levels| grouped(levels, 1)));
        row.extend(is_best.then(|| "<- best".into()));
        row
    };
    table(&headings, &[], advice.columns.iter().map(row))
}

/// The best column for each number of drops left, and what playing `usual` instead would cost.
fn clock_table(clocks: &[ClockAdvice], usual: Column) -> String {
    let rows = clocks.iter().map(
        |ClockAdvice {
             drops_left,
             from,
             to,
             advice,
         }| {
            let drops = match from == to {
                true => drops_left.to_string(),
                false => format!("{from}-{to} (tried {drops_left})"),
            };
            let own = advice.columns[usual.index()];
            let cost = own.value.filter(|_| usual != advice.best_column);
            let cost =
                cost.map(|value| with_error(advice, advice.best_value() - value, own.std_error));
            [
                drops,
                advice.best_column.to_string(),
                cost.unwrap_or_default(),
            ]
        },
    );
    table(
        &[
            "Drops left",
            "Best column",
            &format!("Column {usual} gives away"),
        ],
        &[],
        rows,
    )
}

/// Such as "4,100 ± 900".
pub(super) fn with_error(advice: &Advice, points: f64, std_error: Option<f64>) -> String {
    let points = grouped(
        points,
        if advice.objective == Objective::Game {
            0
        } else {
            2
        },
    );
    match std_error.filter(|&error| error > 0.0) {
        Some(error) => format!("{points} ± {}", grouped(error, 0)),
        None => points,
    }
}
