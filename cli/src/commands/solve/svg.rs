//! A board and its values, as a picture that stands alone.

use drop7_core::search::{Advice, ColumnAdvice};
use drop7_core::{Cell, Disc, Position, SIZE};
use maud::{Markup, html};

const CELL: usize = 64;
const MARGIN: usize = 16;
const BOARD_TOP: usize = 140;
/// The page's colours for 1 to 7.
const COLOURS: [&str; 7] = [
    "#2e7d32", "#8a6d00", "#b85200", "#c62838", "#8e3fb0", "#007a8a", "#2f55c8",
];

/// An SVG of `position`, with each column's value over it.
pub(super) fn picture(position: &Position, advice: &Advice) -> String {
    let size = [SIZE * CELL + 2 * MARGIN, BOARD_TOP + SIZE * CELL + 40];
    let title = format!(
        "Disc {}: play column {} ({}, depth {})",
        position.disc(),
        advice.best_column,
        advice.objective,
        advice.depth
    );
    let content = html! {
        text x="50%" y="22" font-size="16" { (title) }
        @for cell in Cell::all() {
            @let x = MARGIN + CELL * cell.column().index();
            @let y = BOARD_TOP + CELL * (SIZE - 1 - cell.floor());
            rect x=(x) y=(y) width=(CELL) height=(CELL) fill="#eef0f5" stroke="white" stroke-width="2" {}
            @if let Some(held) = position.board().grid()[cell] {
                (disc(held, x + CELL / 2, y + CELL / 2))
            }
        }
        @for column in &advice.columns { (heading(column, position, advice)) }
    };
    drop7_text::svg::document(&title, size, content)
}

fn heading(column: &ColumnAdvice, position: &Position, advice: &Advice) -> Markup {
    let x = MARGIN + CELL * column.column.index() + CELL / 2;
    let is_best = column.column == advice.best_column;
    html! {
        @if is_best { (disc(position.disc(), x, 64)) }
        text x=(x) y="112" font-weight=[is_best.then_some("bold")] {
            @if let Some(value) = column.value { (value.round()) } @else { "full" }
        }
        @if let Some(risk) = column.game_over.filter(|&risk| risk >= 0.0005) {
            text x=(x) y="130" font-size="10" { (format!("{:.1}% risk", 100.0 * risk)) }
        }
        text x=(x) y=(BOARD_TOP + SIZE * CELL + 22) { (column.column) }
    }
}

fn disc(disc: Disc, x: usize, y: usize) -> Markup {
    const GRAY: &str = "#6b7280";
    html! {
        @if let Disc::Numbered(number) = disc {
            circle cx=(x) cy=(y) r="28" fill=(COLOURS[number.get() - 1]) {}
            text x=(x) y=(y + 11) font-size="30" font-weight="bold" fill="white" { (disc) }
        } @else {
            circle cx=(x) cy=(y) r="24" fill="none" stroke=(GRAY) stroke-width="7"
                stroke-dasharray=[(disc == Disc::Cracked).then_some("11 7.85")] {}
            circle cx=(x) cy=(y) r="16" fill=(GRAY) {}
        }
    }
}
