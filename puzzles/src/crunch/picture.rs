//! Puzzles with their solutions, as a picture.

use maud::{Markup, html};

use super::{Hex, Puzzle};

const ACROSS: usize = 3;

/// The middle of a hex that is 48 wide and 42 tall.
fn centre(hex: Hex) -> (usize, usize) {
    (
        36 * hex.column,
        42 * hex.row + if hex.column.is_multiple_of(2) { 35 } else { 14 },
    )
}

/// An SVG of each puzzle's grid, with its solution drawn on it.
pub fn picture(puzzles: &[Puzzle]) -> String {
    let rows = puzzles
        .first()
        .map(|puzzle| puzzle.grid.rows())
        .unwrap_or_default();
    let panel_width = 36 * rows.first().map_or(0, String::len).max(5) + 40;
    let panel_height = 42 * rows.len() + 66;
    let content = html! {
        @for (at, puzzle) in puzzles.iter().enumerate() {
            @let x = at % ACROSS * panel_width;
            @let y = at / ACROSS * panel_height;
            g transform={ "translate(" (x) " " (y) ")" } font-size="15" { (panel(puzzle)) }
        }
    };
    let width = panel_width * puzzles.len().min(ACROSS);
    let height = panel_height * puzzles.len().div_ceil(ACROSS);
    drop7_text::svg::document("Puzzles", [width, height], content)
}

fn fill(sign: char) -> Option<&'static str> {
    match sign {
        'r' => Some("#f08a8a"),
        'g' => Some("#86d08f"),
        'b' => Some("#8fb4f5"),
        'y' => Some("#f5d76b"),
        'P' => Some("#cfd2da"),
        _ => None,
    }
}

fn panel(puzzle: &Puzzle) -> Markup {
    let hexes = puzzle
        .grid
        .signs
        .iter()
        .enumerate()
        .filter_map(|(at, &sign)| Some((centre(puzzle.grid.hex(at)), sign, fill(sign)?)));
    let path = puzzle
        .solution
        .iter()
        .copied()
        .map(centre)
        .map(|(x, y)| [x as f64, y as f64]);
    let cost = puzzle.cost.cost.unwrap_or(f64::INFINITY);
    html! {
        text x="12" y="22" text-anchor="start" { (puzzle.sequence) (format!(": cost {cost:.1}")) }
        @for ((x, y), _, fill) in hexes.clone() {
            path d={ "M" (x) " " (y) "m-24 0l12-21h24l12 21l-12 21h-24z" } fill=(fill)
                stroke="white" stroke-width="2" {}
        }
        (drop7_text::svg::polyline(path, "black", 4))
        @for ((x, y), sign, fill) in hexes {
            text x=(x) y=(y + 5) stroke=(fill) stroke-width="9" stroke-linejoin="round"
                paint-order="stroke" { (sign) }
        }
    }
}
