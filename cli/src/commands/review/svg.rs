//! A review as a picture.

use drop7_session::Review;
use maud::html;

use super::text::summary;
use crate::output::grouped;

/// A bar for each move's loss, and a line for the luck so far.
pub(super) fn picture(review: &Review) -> String {
    let step = 600.0 / review.moves.len().max(20) as f64;
    let most_loss = review.moves.iter().map(|own| own.loss).fold(1.0, f64::max);
    let lucks = Vec::from_iter(review.moves.iter().scan(0.0, |sum, own| {
        *sum += own.luck?;
        Some(*sum)
    }));
    let most_luck = lucks
        .iter()
        .map(|luck: &f64| luck.abs())
        .fold(1.0, f64::max);
    let so_far = (0..).zip([0.0].iter().chain(&lucks));
    let line = so_far.map(|(at, luck)| [step * f64::from(at), 340.0 - 70.0 * luck / most_luck]);
    let [score, skill, luck] = summary(review);
    let content = html! {
        g transform="translate(20)" text-anchor="start" {
            text y="26" font-size="14" font-weight="bold" { (score) }
            text y="46" font-size="14" { (skill) }
            text y="66" font-size="14" { (luck) }
            text y="100" { "Given away by each move, up to " (grouped(most_loss, 0)) }
            @for (at, own) in review.moves.iter().enumerate() {
                @let height = 0.5 + (120.0 * own.loss / most_loss).round();
                rect x=(step * at as f64) y=(230.0 - height) width=(0.8 * step) height=(height)
                    fill="#c62838" {}
            }
            text y="260" { "Luck so far, up to " (grouped(most_luck, 0)) " either way" }
            path d="M0 340H600" stroke="#c5cad8" {}
            (drop7_text::svg::polyline(line, "#2f55c8", 2))
        }
    };
    drop7_text::svg::document("Review", [640, 430], content)
}
