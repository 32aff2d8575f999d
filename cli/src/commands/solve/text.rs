//! A position and its answer, in words.

use std::fmt;

use drop7_coordinator::{Answer, ClockAdvice};
use drop7_core::search::{Advice, Budget, ColumnAdvice, Objective, Settings, Verdict};
use drop7_core::{Column, Position, SIZE};
use drop7_session::drawing::Drawing;
use drop7_session::{OtherMode, column_by_mode};
use drop7_text::{supported, with_error};

use crate::output::{busy_shares, grouped};
use crate::table::table;

/// A risk under this prints as 0.00%.
const LEAST_RISK: f64 = 0.000_05;

pub(crate) fn drawing(position: &Position) -> String {
    drawing_with(position, &position.clock().drops_left().to_string())
}

pub(super) fn drawing_with(position: &Position, drops_left: &str) -> String {
    let disc = position.disc();
    let mode = position.rules().mode();
    let caption = format!("Disc {disc} in hand, {mode} mode, drops left: {drops_left}");
    Drawing::FROM_ONE.text(position.board().grid(), &caption)
}

/// All that is said about one position.
pub(super) struct Summary<'a> {
    pub(super) position: &'a Position,
    pub(super) settings: &'a Settings,
    pub(super) answer: &'a Answer,
    pub(super) why: Option<&'a str>,
    /// The drops left that the answer assumes, if they were neither given nor read.
    pub(super) assumed_drops: Option<u32>,
    pub(super) clocks: Option<&'a [ClockAdvice]>,
    /// Whether a picture left the mode open.
    pub(super) is_mode_assumed: bool,
    pub(super) other_mode: Option<OtherMode>,
    /// Whether any worker could have helped.
    pub(super) has_workers: bool,
}

impl fmt::Display for Summary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let advice = &self.answer.advice;
        if let Some(drops) = self.assumed_drops {
            write!(f, "\nWith a full level of {drops} drops left:")?;
        }
        writeln!(f, "\n{}\n{}", column_table(advice), self.method())?;
        if self.answer.interrupted {
            writeln!(
                f,
                "These are the best estimates so far at depth {}.",
                advice.depth
            )?;
        }
        if let Some(margin) = advice.margin.filter(|_| advice.verdict != Verdict::Lost) {
            let margin = gap(
                advice,
                margin,
                advice.columns[advice.best_column.index()].std_error,
            );
            write!(f, "The best leads the next move by {margin} points. ")?;
        }
        writeln!(f, "{}{}", sureness(advice), self.how_to_think_longer())?;
        if let Some(why) = self.why {
            writeln!(f, "{why}")?;
        }
        let best = advice.best_column;
        let mut condition = String::new();
        match (self.clocks, self.assumed_drops) {
            (Some(clocks), Some(drops)) if ClockAdvice::column_depends(clocks) => {
                writeln!(
                    f,
                    "\nThe best column depends on the drops left, so give --drops-left.\n{}",
                    clock_table(clocks, best)
                )?;
                condition = format!(" if {drops} drops are left");
            }
            (Some(clocks), _) => {
                let tried = Vec::from_iter(clocks.iter().map(|own| own.drops_left.to_string()));
                writeln!(
                    f,
                    "The best column does not depend on the drops left ({} were tried).",
                    tried.join(", ")
                )?;
            }
            (None, Some(_)) => writeln!(
                f,
                "The column may depend on the drops left: give them with --drops-left."
            )?,
            (None, None) => {}
        }
        let mut best = best.to_string();
        if self.is_mode_assumed {
            writeln!(
                f,
                "The picture could be of Hardcore or of Normal: say which with --mode."
            )?;
            best = column_by_mode(
                advice.best_column,
                self.position.rules().mode(),
                self.other_mode,
            );
        }
        writeln!(f, "Best column: {best}{condition}")?;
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
        let sequences = grouped(sequences(self.position, advice.depth), 0);
        let method = match (advice.objective, advice.exact) {
            (Objective::Game, true) => "exact".into(),
            (Objective::Game, false) if advice.rollouts == 0 => "sampled".into(),
            (Objective::Game, false) => format!("{} rollouts", grouped(advice.rollouts as f64, 0)),
            (_, true) => format!("exact over {sequences} sequences"),
            (_, false) => format!("sampled from {sequences} sequences"),
        };
        let cut_short = if *interrupted { ", interrupted" } else { "" };
        format!(
            "Objective {}, depth {}, {method}, {seconds:.2} s{cut_short}.",
            advice.objective, advice.depth
        )
    }

    fn how_to_think_longer(&self) -> String {
        let advice = &self.answer.advice;
        if advice.verdict != Verdict::Open {
            return String::new();
        }
        let time = (10.0 * self.answer.seconds).ceil().max(10.0);
        let (depth, depth_limit) = match advice.objective {
            Objective::Game => (String::new(), self.settings.depth.map(|_| "--depth")),
            _ => (format!("--depth {} ", advice.depth), None),
        };
        let budget_limit = self.settings.budget.map(|own| {
            if own == Budget::EXACT {
                "--exact"
            } else {
                "--budget"
            }
        });
        let instead = match Vec::from_iter(budget_limit.into_iter().chain(depth_limit)) {
            limits if limits.is_empty() => String::new(),
            limits => format!(" in place of {}", limits.join(" and ")),
        };
        format!(" To think longer, give {depth}--time {time}s{instead}.")
    }

    fn helpers(&self) -> Option<String> {
        let advice = &self.answer.advice;
        if let Some(shares) = busy_shares(&self.answer.workers) {
            return Some(shares);
        }
        let needed_no_race = advice.objective == Objective::Game && advice.rollouts == 0;
        let why_not = if self.answer.interrupted || self.settings.time.is_some() {
            "No worker helped in that time."
        } else if needed_no_race && advice.verdict == Verdict::Clear && !self.settings.is_limited()
        {
            "The move was too clear to need the workers."
        } else if needed_no_race {
            "The search was too small to need the workers."
        } else {
            "This machine finished before the workers could help."
        };
        self.has_workers.then(|| why_not.into())
    }
}

/// The verdict, in a sentence that can follow one about the best column.
pub(crate) fn sureness(advice: &Advice) -> String {
    let tied = Vec::from_iter(advice.ties().map(|column| column.to_string()));
    match (advice.verdict, &tied[..]) {
        (Verdict::Lost, _) if advice.exact => "The game ends whichever column you play.".into(),
        (Verdict::Lost, _) => "In every column, every line that was tried ends the game.".into(),
        (Verdict::OnlyMove, _) => "There is no other move.".into(),
        (Verdict::Clear, _) => "That is clear.".into(),
        (Verdict::Likely, _) => "That is likely to hold.".into(),
        (Verdict::Tied, [other]) => format!("Either it or column {other} will do."),
        (Verdict::Tied, others) => format!("It or any of columns {} will do.", others.join(", ")),
        _ => "That is unsettled.".into(),
    }
}

/// The sequences of discs and columns in that many drops, if no column fills on the way.
pub(super) fn sequences(position: &Position, depth: u32) -> f64 {
    let later_drops = (position.rules().discs().len() * SIZE) as f64;
    position.board().open_columns().count() as f64 * later_drops.powi(depth as i32 - 1)
}

pub(super) fn value_heading(objective: Objective) -> &'static str {
    if objective == Objective::Game {
        "Points to come"
    } else {
        "Expected points"
    }
}

fn column_table(advice: &Advice) -> String {
    let is_game = advice.objective == Objective::Game;
    let shows_risk = !is_game
        || advice
            .columns
            .iter()
            .any(|own| own.game_over >= Some(LEAST_RISK));
    let mut headings = vec!["Column", value_heading(advice.objective)];
    let shows_gaps = is_game || !advice.exact;
    headings.extend(shows_gaps.then_some("Behind the best"));
    headings.extend(shows_risk.then_some("Game over"));
    headings.extend(is_game.then_some("Levels left"));
    let row = |own: &ColumnAdvice| {
        let Some(value) = own.value else {
            return vec![own.column.to_string(), "full".into()];
        };
        let is_best = own.column == advice.best_column;
        let gap = gap(advice, advice.best_value() - value, own.std_error);
        let mut row = vec![
            own.column.to_string(),
            self::value(advice, value, own.std_error),
        ];
        row.extend(shows_gaps.then_some(if is_best { String::new() } else { gap }));
        let risk = own.game_over.filter(|&risk| risk >= LEAST_RISK || !is_game);
        let risk = risk.map(|risk| format!("{:.2}%", 100.0 * risk));
        row.extend(shows_risk.then(|| risk.unwrap_or_default()));
        row.extend(own.levels_left.map(|levels| grouped(levels, 1)));
        row.extend(is_best.then(|| "<- best".into()));
        row
    };
    table(&headings, &[], advice.columns.iter().map(row))
}

/// The best column for each number of drops left, and what playing `usual` instead would cost.
fn clock_table(clocks: &[ClockAdvice], usual: Column) -> String {
    let rows = clocks.iter().map(|clock| {
        let ClockAdvice {
            drops_left,
            from,
            to,
            advice,
        } = clock;
        let drops = if from == to {
            drops_left.to_string()
        } else {
            format!("{from}-{to} (tried {drops_left})")
        };
        let loss = advice.loss(usual).filter(|_| usual != advice.best_column);
        let cost = loss.map(|loss| gap(advice, loss, advice.columns[usual.index()].std_error));
        [
            drops,
            advice.best_column.to_string(),
            cost.unwrap_or_default(),
        ]
    });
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

/// The decimals of a figure that has no error.
fn decimals(advice: &Advice) -> usize {
    if advice.exact && advice.objective != Objective::Game {
        2
    } else {
        0
    }
}

/// Such as "4,100 ± 900".
pub(crate) fn gap(advice: &Advice, points: f64, std_error: Option<f64>) -> String {
    with_error(points, std_error.unwrap_or_default(), decimals(advice))
}

/// A column's value, to the digits that the error of its gap supports. One that leaves the same
/// boards as the best has no such error, and goes by the least of the others'.
fn value(advice: &Advice, points: f64, std_error: Option<f64>) -> String {
    let errors = advice.columns.iter().filter_map(|column| column.std_error);
    let least = errors.filter(|&error| error > 0.0).min_by(f64::total_cmp);
    match std_error.filter(|&error| error > 0.0).or(least) {
        Some(error) => supported(points, error),
        None => grouped(points, decimals(advice)),
    }
}
