//! The frame of a drawing. Its content is written with `maud`, which escapes all text.

use maud::{Markup, html};

/// An SVG file on white. Text is centred on its place unless it says otherwise.
pub fn document(title: &str, [width, height]: [usize; 2], content: Markup) -> String {
    let svg = html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox={ "0 0 " (width) " " (height) } width=(width)
            font-family="sans-serif" font-size="12" text-anchor="middle" fill="#1b1f2a" {
            title { (title) }
            rect width="100%" height="100%" fill="white" {}
            (content)
        }
    };
    svg.into_string() + "\n"
}

/// A line through `points`.
pub fn polyline(points: impl IntoIterator<Item = [f64; 2]>, colour: &str, width: u32) -> Markup {
    let points = points.into_iter().map(|[x, y]| format!("{x:.1},{y:.1} "));
    html! {
        polyline points=(String::from_iter(points)) fill="none" stroke=(colour) stroke-width=(width)
            stroke-linejoin="round" {}
    }
}
