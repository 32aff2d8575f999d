//! Puzzles with their solutions, as a picture.

use super::{Hex, Puzzle};

const ACROSS: usize = 3;

/// The middle of a hex that is 48 wide and 42 tall.
fn centre(hex: Hex) -> (usize, usize) {
    (36 * hex.column, 42 * hex.row + if hex.column.is_multiple_of(2) { 35 } else { 14 })
}

/// An SVG of each puzzle's grid, with its solution drawn on it.
pub fn picture(puzzles: &[Puzzle]) -> String {
    let rows = puzzles.first().map(|puzzle| puzzle.grid.rows()).unwrap_or_default();
    let (panel_width, panel_height) =
        (36 * rows.first().map_or(0, String::len).max(5) + 40, 42 * rows.len() + 66);
    let (width, height) =
        (panel_width * puzzles.len().min(ACROSS), panel_height * puzzles.len().div_ceil(ACROSS));
    let panels = puzzles.iter().enumerate().map(|(at, puzzle)| {
        format!(
            "<g transform=\"translate({} {})\">{}</g>\n",
            at % ACROSS * panel_width,
            at / ACROSS * panel_height,
            panel(puzzle)
        )
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" width=\"{width}\" font-family=\"sans-serif\" font-size=\"15\">\n<rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}</svg>\n",
        panels.collect::<String>()
    )
}

fn panel(puzzle: &Puzzle) -> String {
    let (mut hexes, mut letters) = (String::new(), String::new());
    for (at, &sign) in puzzle.grid.signs.iter().enumerate() {
        let fill = match sign {
            'r' => "#f08a8a",
            'g' => "#86d08f",
            'b' => "#8fb4f5",
            'y' => "#f5d76b",
            'P' => "#cfd2da",
            _ => continue,
        };
        let (x, y) = centre(puzzle.grid.hex(at));
        hexes += &format!(
            r#"<path d="M{x} {y}m-24 0l12-21h24l12 21l-12 21h-24z" fill="{fill}" stroke="white" stroke-width="2"/>"#
        );
        letters += &format!(
            r#"<text x="{x}" y="{}" text-anchor="middle" stroke="{fill}" stroke-width="9" stroke-linejoin="round" paint-order="stroke">{sign}</text>"#,
            y + 5
        );
    }
    let path: Vec<String> =
        puzzle.solution.iter().map(|&hex| centre(hex)).map(|(x, y)| format!("{x},{y}")).collect();
    format!(
        r#"<text x="12" y="22">{}: cost {:.1}</text>{hexes}<polyline points="{}" fill="none" stroke="black" stroke-width="4" stroke-linejoin="round"/>{letters}"#,
        puzzle.sequence,
        puzzle.cost.cost.unwrap_or(f64::INFINITY),
        path.join(" ")
    )
}
