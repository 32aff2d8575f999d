//! The learning curve, as a picture.

use crate::CurvePoint;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 280.0;

/// An SVG of the mean score against the moves played.
pub fn curve_svg(points: &[CurvePoint]) -> String {
    let moves = points.last().map_or(1, |point| point.moves.max(1)) as f64;
    let best = points.iter().map(|point| point.mean_score).fold(1.0, f64::max);
    let top = (best / 100_000.0).ceil() * 100_000.0;
    let place = |point: &CurvePoint| {
        format!(
            "{:.1},{:.1}",
            WIDTH * point.moves as f64 / moves,
            HEIGHT * (1.0 - point.mean_score / top)
        )
    };
    let line: Vec<String> = points.iter().filter(|point| point.games > 0).map(place).collect();
    let tick = |quarter: u8| {
        let part = f64::from(quarter) / 4.0;
        let (x, y) = (WIDTH * part, HEIGHT * (1.0 - part));
        format!(
            r##"<path d="M0 {y}H{WIDTH}" stroke="#ddd"/><text x="-6" y="{}" text-anchor="end">{:.0}</text><text x="{x}" y="{}">{:.1}</text>"##,
            y + 4.0,
            top * part / 1e3,
            HEIGHT + 18.0,
            moves * part / 1e6
        )
    };
    format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="-60 -40 650 370" width="650" font-family="sans-serif" font-size="12" text-anchor="middle">
<title>Learning curve</title><rect x="-60" y="-40" width="650" height="370" fill="white"/>
<text x="280" y="-16">Mean score in self-play, in thousands</text><text x="280" y="320">Moves, in millions</text>
{}
<polyline points="{}" fill="none" stroke="#3b6fd4" stroke-width="2"/></svg>
"##,
        (0..=4).map(tick).collect::<String>(),
        line.join(" ")
    )
}
