//! Says in a sentence why the best column beats the next.

use drop7_core::Position;
use drop7_core::search::Advice;

use crate::Preview;

/// A mean, with a decimal only if it is small and needs one.
fn figure(mean: f64) -> String {
    if mean >= 20.0 || (mean - mean.round()).abs() < 0.05 {
        drop7_text::grouped(mean, 0)
    } else {
        format!("{mean:.1}")
    }
}

/// `None` if there is no other move.
pub fn explain(position: &Position, advice: &Advice) -> Option<String> {
    let wanted = advice.best_value() - advice.margin?;
    let others = advice
        .columns
        .iter()
        .filter(|other| other.column != advice.best_column);
    let distance = |value: Option<f64>| value.map_or(f64::MAX, |value| (value - wanted).abs());
    let rival = others.min_by(|a, b| distance(a.value).total_cmp(&distance(b.value)))?;
    let columns = [&advice.columns[advice.best_column.index()], rival];
    let own = Preview::new(position, columns[0].column)?;
    let other = Preview::new(position, rival.column)?;
    if own.endings == other.endings {
        return Some(format!(
            "Columns {} and {} leave the same board.",
            advice.best_column, rival.column
        ));
    }
    let [risk, their_risk] = columns.map(|column| 100.0 * column.game_over.unwrap_or_default());
    let gain = |what: &str, own: f64, other: f64, least: f64| {
        (own - other >= least)
            .then(|| format!("{what} ({} against {})", figure(own), figure(other)))
    };
    let reasons = [
        (their_risk - risk >= 1.0)
            .then(|| format!("risks less ({risk:.0}% against {their_risk:.0}%)")),
        gain("opens more grays", own.opened, other.opened, 0.3),
        gain("clears more discs", own.cleared, other.cleared, 0.3),
        gain("scores more now", own.points, other.points, 20.0),
        gain(
            "hits more grays",
            own.hits.len() as f64,
            other.hits.len() as f64,
            1.0,
        ),
    ];
    let reasons = Vec::from_iter(reasons.into_iter().flatten().take(3));
    let why = match reasons.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, first)) => format!("{} and {last}", first.join(", ")),
        None if other.cleared - own.cleared < 0.3 => "leaves a better board for later".into(),
        None => format!(
            "leaves a better board for later, though it clears fewer discs now ({} against {})",
            figure(own.cleared),
            figure(other.cleared)
        ),
    };
    Some(format!(
        "Against column {}, column {} {why}.",
        rival.column, advice.best_column
    ))
}
