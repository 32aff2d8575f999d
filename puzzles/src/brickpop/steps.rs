//! A solution as a picture to follow.

use maud::{Markup, html};

use super::bricks::NAMED;
use crate::tiles::{Board, Move};

const CELL: usize = 18;
const ACROSS: usize = 4;

/// An SVG with the board before each of `moves`, the group to pop outlined and the tap ringed.
pub fn picture(board: &Board, moves: &[Move]) -> String {
    let (columns, rows) = board.size();
    let panel_width = CELL * columns.max(8) + 20;
    let panel_height = CELL * rows + 40;
    let mut board = board.clone();
    let panels = (1..).zip(moves).map_while(|(step, &tap)| {
        let panel = panel(&board, step, tap);
        board.play(tap).ok().and(Some(panel))
    });
    let content = html! {
        @for (at, panel) in panels.enumerate() {
            @let x = at % ACROSS * panel_width + 10;
            @let y = at / ACROSS * panel_height + 28;
            g transform={ "translate(" (x) " " (y) ")" } { (panel) }
        }
    };
    let height = moves.len().div_ceil(ACROSS).max(1) * panel_height;
    drop7_text::svg::document("Steps", [ACROSS * panel_width, height], content)
}

fn fill(sign: char) -> String {
    match NAMED
        .into_iter()
        .find(|(letter, _)| letter.eq_ignore_ascii_case(&sign))
    {
        Some((_, [r, g, b])) => format!("rgb({r},{g},{b})"),
        // Steps of the golden angle keep hues apart.
        None => format!("hsl({} 60% 60%)", sign as u32 * 137 % 360),
    }
}

fn panel(board: &Board, step: usize, tap: Move) -> Markup {
    let (columns, rows) = board.size();
    let group = board.group(tap);
    let cells = (1..=rows).flat_map(|row| (1..=columns).map(move |column| Move { row, column }));
    let corner = |cell: Move| (CELL * (cell.column - 1), CELL * (cell.row - 1));
    html! {
        text y="-8" text-anchor="start" { (step) ". row " (tap.row) ", column " (tap.column) }
        @for (cell, sign) in cells.filter_map(|cell| Some((cell, board.sign(cell)?))) {
            @let (x, y) = corner(cell);
            @let pops = group.contains(&cell);
            rect x=(x) y=(y) width="16" height="16" rx="3" fill=(fill(sign))
                stroke=[pops.then_some("black")] opacity=[(!pops).then_some(".4")] {}
            text x=(x + 8) y=(y + 12) { (sign) }
        }
        @let (x, y) = corner(tap);
        circle cx=(x + 8) cy=(y + 8) r="12" fill="none" stroke="black" stroke-width="3" {}
    }
}
