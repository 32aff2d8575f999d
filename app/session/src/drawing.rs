//! A board as text, and as a picture that stands alone.

use drop7_core::search::{Advice, ColumnAdvice};
use drop7_core::{Cell, Column, Disc, Grid, Position, SIZE};
use maud::{Markup, html};

const CELL: usize = 64;
const MARGIN: usize = 16;
/// The room over the board for a title and the disc in hand, and for values too.
const TOP_FOR_DISC: usize = 104;
const TOP_FOR_VALUES: usize = 140;

/// The page's colours for the discs 1 to 7.
pub const DISC_COLOURS: [&str; 7] = [
    "#2e7d32", "#8a6d00", "#b85200", "#c62838", "#8e3fb0", "#007a8a", "#2f55c8",
];
/// The colour of a gray disc.
pub const GRAY_COLOUR: &str = "#6b7280";
/// The colour of an empty cell.
pub const CELL_COLOUR: &str = "#eef0f5";

/// Draws boards.
#[derive(Clone, Copy, Debug)]
pub struct Drawing {
    /// The number under the leftmost column.
    pub first_column: usize,
}

impl Drawing {
    /// Counts columns as players do.
    pub const FROM_ONE: Self = Self { first_column: 1 };

    /// The rows, the columns' numbers, and `caption` under them.
    pub fn text(self, grid: &Grid, caption: &str) -> String {
        let rows: String = grid
            .to_string()
            .lines()
            .map(|row| format!("  {row}\n"))
            .collect();
        let numbers = Column::ALL
            .map(|column| self.number(column).to_string())
            .join(" ");
        format!("{rows}  -------------\n  {numbers}\n\n{caption}")
    }

    /// An SVG with the disc in hand over the board, if there is one.
    pub fn svg(self, grid: &Grid, in_hand: Option<Disc>, title: &str) -> String {
        let heading = html! {
            @if let Some(held) = in_hand { (disc(held, middle_of(Column::CENTRE_FIRST[0]), 64)) }
        };
        self.document(grid, title, TOP_FOR_DISC, heading)
    }

    /// An SVG of `position`, with each column's value over it.
    pub fn svg_with_advice(self, position: &Position, advice: &Advice) -> String {
        let title = format!(
            "Disc {}: play column {} ({}, depth {})",
            position.disc(),
            self.number(advice.best_column),
            advice.objective,
            advice.depth
        );
        let heading = html! {
            (disc(position.disc(), middle_of(advice.best_column), 64))
            @for column in &advice.columns { (value(column, column.column == advice.best_column)) }
        };
        self.document(position.board().grid(), &title, TOP_FOR_VALUES, heading)
    }

    fn document(self, grid: &Grid, title: &str, top: usize, heading: Markup) -> String {
        let bottom = top + SIZE * CELL;
        let content = html! {
            text x="50%" y="22" font-size="16" { (title) }
            @for cell in Cell::all() {
                @let x = middle_of(cell.column()) - CELL / 2;
                @let y = bottom - CELL * (cell.floor() + 1);
                rect x=(x) y=(y) width=(CELL) height=(CELL) fill=(CELL_COLOUR) stroke="white" stroke-width="2" {}
                @if let Some(held) = grid[cell] { (disc(held, x + CELL / 2, y + CELL / 2)) }
            }
            (heading)
            @for column in Column::ALL {
                text x=(middle_of(column)) y=(bottom + 22) { (self.number(column)) }
            }
        };
        drop7_text::svg::document(title, [SIZE * CELL + 2 * MARGIN, bottom + 40], content)
    }

    fn number(self, column: Column) -> usize {
        self.first_column + column.index()
    }
}

fn middle_of(column: Column) -> usize {
    MARGIN + CELL * column.index() + CELL / 2
}

fn value(column: &ColumnAdvice, is_best: bool) -> Markup {
    let x = middle_of(column.column);
    html! {
        text x=(x) y="112" font-weight=[is_best.then_some("bold")] {
            @if let Some(value) = column.value { (value.round()) } @else { "full" }
        }
        @if let Some(risk) = column.game_over.filter(|&risk| risk >= 0.0005) {
            text x=(x) y="130" font-size="10" { (format!("{:.1}% risk", 100.0 * risk)) }
        }
    }
}

fn disc(disc: Disc, x: usize, y: usize) -> Markup {
    html! {
        @if let Disc::Numbered(number) = disc {
            circle cx=(x) cy=(y) r="28" fill=(DISC_COLOURS[number.get() - 1]) {}
            text x=(x) y=(y + 11) font-size="30" font-weight="bold" fill="white" { (disc) }
        } @else {
            circle cx=(x) cy=(y) r="24" fill="none" stroke=(GRAY_COLOUR) stroke-width="7"
                stroke-dasharray=[(disc == Disc::Cracked).then_some("11 7.85")] {}
            circle cx=(x) cy=(y) r="16" fill=(GRAY_COLOUR) {}
        }
    }
}
