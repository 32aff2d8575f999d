//! The game as lines of text.

use drop7_coordinator::Share;
use drop7_core::search::Advice;
use drop7_core::{Cell, Column, Disc, Event, Mode, SIZE, Step};
use drop7_session::{OtherMode, PlannedDrop, Prompt, Session, View};

use super::controls::Controls;
use super::hints::Answer;
use crate::commands::solve::text::{gap, sureness};
use crate::hint::Hint;
use crate::output::{busy_shares, grouped, wrapped};
use crate::terminal::tinted;

pub(super) fn draw(
    session: &Session,
    view: &View,
    controls: &Controls,
    answer: Option<&Answer>,
) -> String {
    let mut view = view.clone();
    if let Some(endings) = &controls.endings {
        let Some((grid, cell)) = endings.asked() else {
            return format!(
                "{}\n\n{}\n {}\n u: undo   q: quit",
                heading(session, &view),
                endings.draw(),
                controls.notice
            );
        };
        view.grid = grid;
        view.prompt = Prompt::Number { cell };
    }
    let prompt = if controls.is_editing && !matches!(view.prompt, Prompt::Correction { .. }) {
        "Type each cell.".into()
    } else {
        view.prompt.to_string()
    };
    let keys = if controls.is_editing {
        EDIT_KEYS
    } else if controls.is_following {
        FOLLOW_KEYS
    } else {
        PLAY_KEYS
    };
    let brackets = |cell: Cell| match view.prompt {
        _ if controls.is_editing && cell == controls.cursor => Some("[]"),
        Prompt::Number { cell: asked } if cell == asked => Some("??"),
        Prompt::Correction { cell: wrong, .. } if cell == wrong => Some("!!"),
        _ => None,
    };
    let hand = view.disc.map(|disc| {
        format!(
            "{}{}",
            " ".repeat(3 + 3 * controls.cursor.column().index()),
            sign(Some(disc))
        )
    });
    let assumed = answer.and_then(|answer| answer.assumed_mode);
    let other_mode = answer.and_then(|answer| answer.other_mode);
    let (best, beside) = match answer.map(|answer| &answer.hint) {
        Some(Hint::Advice(advice, workers)) => (
            choice(advice, workers.as_deref(), assumed, other_mode),
            Column::ALL.map(|column| worth(advice, column)).into(),
        ),
        Some(Hint::Planning) => (" Making a new plan…".into(), Vec::new()),
        Some(Hint::Plan(PlannedDrop {
            column,
            score,
            grid,
            ..
        })) => (
            format!(
                " The plan plays column {column}.\n It leaves the board on the right, and ends on {}.",
                grouped(*score as f64, 0)
            ),
            grid.to_string()
                .lines()
                .map(|row| format!("     {row}"))
                .collect(),
        ),
        None => Default::default(),
    };
    let table = table(session, &view, &hand.unwrap_or_default(), brackets, &beside);
    let words = wrapped(
        &format!(" {prompt}{best}\n {}", controls.notice),
        &std::io::stdout(),
    );
    format!("{table}\n{words}\n{keys}")
}

/// The best column, and once the search has ended, how sure that is and which `workers` helped.
/// A mode that is only `assumed` is named.
fn choice(
    advice: &Advice,
    workers: Option<&[Share]>,
    assumed: Option<Mode>,
    other_mode: Option<OtherMode>,
) -> String {
    let best = advice.best_column;
    let in_mode = assumed
        .map(|mode| format!(" in {}", mode.name()))
        .unwrap_or_default();
    let otherwise = other_mode
        .filter(|other| other.best_column != best)
        .map(|other| format!(" In {}, column {}.", other.mode.name(), other.best_column))
        .unwrap_or_default();
    let Some(workers) = workers else {
        return format!(" Column {best} leads so far{in_mode}.{otherwise}");
    };
    let helpers = busy_shares(workers).map(|shares| format!("\n {shares}"));
    format!(
        " Column {best} is best{in_mode}.{otherwise} {}{}",
        sureness(advice),
        helpers.unwrap_or_default()
    )
}

const PLAY_KEYS: &str = " 1-7, or arrows and Enter: drop   h: hints   u: undo   n: new   q: quit";
const FOLLOW_KEYS: &str =
    " 1-7: disc, column or number   x: gray disc   +/-: drops left   [/]: level
 e: edit the board   h: hints   u: undo   n: new   q: quit";
const EDIT_KEYS: &str = " arrows: move   1-7 . x *: set the cell   u: undo   Enter: done";

pub(super) fn draw_step(session: &Session, view: &View, step: &Step) -> String {
    let news = match &step.event {
        Event::Wave { wave, .. } => format!("Chain x{wave}: +{}", step.points),
        Event::Rise => format!("Level up: +{}", step.points),
        Event::Clear => format!("Board clear: +{}", step.points),
        Event::Drop { .. } | Event::Fall => String::new(),
    };
    let brackets = |cell| match &step.event {
        Event::Wave { bursts, .. } if bursts.contains(&cell) => Some("()"),
        _ => None,
    };
    format!("{}\n {news}", table(session, view, "", brackets, &[]))
}

fn heading(session: &Session, view: &View) -> String {
    let game = match session.seed() {
        _ if session.has_real_deal() => "the app's discs".into(),
        Some(seed) => format!("seed {seed}"),
        None => "following".into(),
    };
    let score = grouped(view.score as f64, 0);
    let level = view.clock.level();
    let left = view.clock.drops_left();
    format!(
        " drop7, {}, {game}\n Score {score}   Level {level}   Rise in {left}",
        session.mode()
    )
}

fn table(
    session: &Session,
    view: &View,
    hand: &str,
    brackets: impl Fn(Cell) -> Option<&'static str>,
    beside: &[String],
) -> String {
    let mut text = format!("{}\n\n{hand}\n", heading(session, view));
    for (at, row) in Cell::all().collect::<Vec<_>>().chunks(SIZE).enumerate() {
        text += " |";
        for &cell in row {
            let (open, close) = brackets(cell).unwrap_or("  ").split_at(1);
            text += &format!("{open}{}{close}", sign(view.grid[cell]));
        }
        text += &format!("|{}\n", beside.get(at).map_or("", String::as_str));
    }
    text + " +---------------------+\n   1  2  3  4  5  6  7\n"
}

fn worth(advice: &Advice, column: Column) -> String {
    let own = advice.columns[column.index()];
    let Some((value, risk)) = own.value.zip(own.game_over) else {
        return format!("   column {column}: full");
    };
    let (figure, best) = match column == advice.best_column {
        true => (grouped(value, 0), "  <- best"),
        false if value == advice.best_value() => ("the same".into(), ""),
        false => (gap(advice, value - advice.best_value(), own.std_error), ""),
    };
    let risk = if risk < 0.0005 {
        String::new()
    } else {
        format!("risk {:>5.1}%", 100.0 * risk)
    };
    format!("   column {column}: {figure:>17}  {risk:11}{best}")
}

fn sign(disc: Option<Disc>) -> String {
    match disc {
        Some(Disc::Numbered(number)) => tinted(&number.get().to_string(), number.get() - 1),
        _ => disc.map_or('.', Disc::sign).into(),
    }
}
