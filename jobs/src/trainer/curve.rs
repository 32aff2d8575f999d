//! The learning curve, as a picture.

use maud::html;

use super::CurvePoint;

const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 280.0;

/// An SVG of the mean score against the moves played.
pub fn curve_svg(points: &[CurvePoint]) -> String {
    let moves = points.last().map_or(1, |point| point.moves.max(1)) as f64;
    let best = points
        .iter()
        .map(|point| point.mean_score)
        .fold(1.0, f64::max);
    let top = (best / 100_000.0).ceil() * 100_000.0;
    let place = |point: &CurvePoint| {
        [
            WIDTH * point.moves as f64 / moves,
            HEIGHT * (1.0 - point.mean_score / top),
        ]
    };
    let line = points.iter().filter(|point| point.games > 0).map(place);
    let content = html! {
        g transform="translate(60 40)" {
            text x="280" y="-16" { "Mean score in self-play, in thousands" }
            text x="280" y="320" { "Moves, in millions" }
            @for part in [0.0, 0.25, 0.5, 0.75, 1.0] {
                @let y = HEIGHT * (1.0 - part);
                line x2=(WIDTH) y1=(y) y2=(y) stroke="#ddd" {}
                text x="-6" y=(y + 4.0) text-anchor="end" { (top * part / 1e3) }
                text x=(WIDTH * part) y=(HEIGHT + 18.0) { (format!("{:.1}", moves * part / 1e6)) }
            }
            (drop7_text::svg::polyline(line, "#3b6fd4", 2))
        }
    };
    drop7_text::svg::document("Learning curve", [650, 370], content)
}
