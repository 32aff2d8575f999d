//! A solution as a picture to follow.

use super::bricks::NAMED;
use crate::tiles::{Board, Move};

const CELL: usize = 18;
const ACROSS: usize = 4;

/// An SVG with the board before each of `moves`, the group to pop outlined and the tap ringed.
pub fn picture(board: &Board, moves: &[Move]) -> String {
    let (columns, rows) = board.size();
    let (panel_width, panel_height) = (CELL * columns.max(8) + 20, CELL * rows + 40);
    let (width, height) =
        (ACROSS * panel_width, moves.len().div_ceil(ACROSS).max(1) * panel_height);
    let mut svg = format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="11" text-anchor="middle"><rect width="100%" height="100%" fill="white"/>"#
    );
    let mut board = board.clone();
    for (step, &tap) in moves.iter().enumerate() {
        let (left, top) = (step % ACROSS * panel_width + 10, step / ACROSS * panel_height + 28);
        svg += &format!(
            "\n<g transform=\"translate({left} {top})\">{}</g>",
            panel(&board, step + 1, tap)
        );
        if board.play(tap).is_err() {
            break;
        }
    }
    svg + "\n</svg>\n"
}

fn panel(board: &Board, step: usize, tap: Move) -> String {
    let ((columns, rows), group) = (board.size(), board.group(tap));
    let corner = |cell: Move| (CELL * (cell.column - 1), CELL * (cell.row - 1));
    let tile = |cell: Move| {
        let (sign, (x, y)) = (board.sign(cell)?, corner(cell));
        let named = NAMED.into_iter().find(|(letter, _)| letter.eq_ignore_ascii_case(&sign));
        let fill = named
            .map_or(format!("hsl({} 60% 60%)", sign as u32 * 137 % 360), |(_, [r, g, b])| {
                format!("rgb({r},{g},{b})")
            });
        let look = if group.contains(&cell) {
            r#"stroke="black" stroke-width="1.5""#
        } else {
            r#"opacity=".4""#
        };
        Some(format!(
            r#"<rect x="{x}" y="{y}" width="16" height="16" rx="3" fill="{fill}" {look}/><text x="{}" y="{}">{sign}</text>"#,
            x + 8,
            y + 12
        ))
    };
    let tiles: String = (1..=rows)
        .flat_map(|row| (1..=columns).map(move |column| Move { row, column }))
        .filter_map(tile)
        .collect();
    let (x, y) = corner(tap);
    format!(
        r#"<text y="-8" text-anchor="start" font-size="13">{step}. row {}, column {}</text>{tiles}<circle cx="{}" cy="{}" r="12" fill="none" stroke="black" stroke-width="3"/>"#,
        tap.row,
        tap.column,
        x + 8,
        y + 8
    )
}
