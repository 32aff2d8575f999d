//! A board and its values, as a picture that stands alone.

use drop7_core::search::{Advice, ColumnAdvice};
use drop7_core::{Cell, Disc, Position, SIZE};

const CELL: usize = 64;
const MARGIN: usize = 16;
const BOARD_TOP: usize = 140;
/// The page's colours for 1 to 7.
const COLOURS: [&str; 7] =
    ["#2e7d32", "#8a6d00", "#b85200", "#c62838", "#8e3fb0", "#007a8a", "#2f55c8"];

/// An SVG of `position`, with each column's value over it.
pub(super) fn picture(position: &Position, advice: &Advice) -> String {
    let (width, height) = (SIZE * CELL + 2 * MARGIN, BOARD_TOP + SIZE * CELL + 40);
    let title = format!(
        "Disc {}: play column {} ({}, depth {})",
        position.disc(),
        advice.best_column,
        advice.objective,
        advice.depth
    );
    let cells = Cell::all().map(|cell| {
        let (x, y) = (MARGIN + CELL * cell.column().index(), BOARD_TOP + CELL * (SIZE - 1 - cell.floor()));
        let square = format!(r##"<rect x="{x}" y="{y}" width="{CELL}" height="{CELL}" fill="#eef0f5" stroke="#fff" stroke-width="2"/>"##);
        square + &position.board().grid()[cell].map(|held| disc(held, x + CELL / 2, y + CELL / 2)).unwrap_or_default()
    });
    let headings = advice.columns.iter().map(|column| heading(column, position, advice));
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" font-family="sans-serif" font-size="12" text-anchor="middle" fill="#1b1f2a">
<title>{title}</title><rect width="100%" height="100%" fill="#fff"/><text x="50%" y="22" font-size="16">{title}</text>
{}
</svg>
"##,
        cells.chain(headings).collect::<Vec<_>>().join("\n")
    )
}

fn heading(column: &ColumnAdvice, position: &Position, advice: &Advice) -> String {
    let (x, is_best) =
        (MARGIN + CELL * column.column.index() + CELL / 2, column.column == advice.best_column);
    format!(
        r#"{}<text x="{x}" y="112" font-weight="{}">{}</text><text x="{x}" y="130" font-size="10">{}</text><text x="{x}" y="{}">{}</text>"#,
        if is_best { disc(position.disc(), x, 64) } else { String::new() },
        if is_best { "bold" } else { "normal" },
        column.value.map_or("full".into(), |value| format!("{value:.0}")),
        column.game_over.map(|risk| format!("{:.1}% risk", 100.0 * risk)).unwrap_or_default(),
        BOARD_TOP + SIZE * CELL + 22,
        column.column,
    )
}

fn disc(disc: Disc, x: usize, y: usize) -> String {
    let gray = |dashes: &str| {
        format!(
            r##"<circle cx="{x}" cy="{y}" r="24" fill="none" stroke="#6b7280" stroke-width="7" stroke-dasharray="{dashes}"/><circle cx="{x}" cy="{y}" r="16" fill="#6b7280"/>"##
        )
    };
    match disc {
        Disc::Solid => gray("none"),
        Disc::Cracked => gray("11 7.85"),
        Disc::Numbered(number) => format!(
            r##"<circle cx="{x}" cy="{y}" r="28" fill="{}"/><text x="{x}" y="{}" font-size="30" font-weight="bold" fill="#fff">{disc}</text>"##,
            COLOURS[number.get() - 1],
            y + 11
        ),
    }
}
