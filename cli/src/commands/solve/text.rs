//! A position and its answer, in words.

use std::fmt::Write;

use drop7_coordinator::Answer;
use drop7_core::Position;
use drop7_core::search::Objective;

use crate::output::grouped;

pub(crate) fn drawing(position: &Position) -> String {
    let (clock, grid) = (position.clock(), position.board().grid().to_string());
    let rows: Vec<String> = grid.lines().map(|row| format!("  {row}\n")).collect();
    let (disc, mode, left) = (position.disc(), position.rules().mode(), clock.drops_left());
    format!(
        "{}  -------------\n  1 2 3 4 5 6 7\n\nDisc {disc} in hand, {mode} mode, drops left: {left}",
        rows.concat()
    )
}

pub(super) fn table(answer: &Answer, why: Option<String>) -> Result<String, std::fmt::Error> {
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
        let margin = grouped(margin, if is_game { 0 } else { 2 });
        writeln!(text, "The best leads the next move by {margin} points. {}", verdict(answer))?;
    }
    why.map(|why| writeln!(text, "{why}")).transpose()?;
    writeln!(text, "Best column: {}", advice.best_column)?;
    Ok(text)
}

fn verdict(answer: &Answer) -> String {
    let advice = &answer.advice;
    let tied = Vec::from_iter(advice.ties().map(|column| column.to_string()));
    if !advice.settled {
        let seconds = (10.0 * answer.seconds).ceil().max(10.0);
        format!("That is unsettled: to think longer, give --time {seconds}s or start more workers.")
    } else if tied.is_empty() {
        "That is clear.".into()
    } else {
        let columns = if tied.len() == 1 { "column" } else { "columns" };
        format!("It is tied with {columns} {}: play any of them.", tied.join(", "))
    }
}
