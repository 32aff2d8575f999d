//! Says in a sentence why the best column beats another.

use drop7_core::search::{Advice, Objective, Settings, Verdict};
use drop7_core::{Column, Position};
use drop7_text::{grouped, with_error};

use super::outlook::{Outlook, Outlooks};
use crate::Preview;

/// A smaller difference in a count of discs is not worth a word.
const LEAST_DISCS: f64 = 0.2;
const LEAST_POINTS: f64 = 100.0;
const LEAST_RISK: f64 = 0.01;
const MOST_REASONS: usize = 3;

/// A mean, with a decimal only if it is small and needs one.
fn figure(mean: f64) -> String {
    if mean >= 40.0 || (mean - mean.round()).abs() < 0.05 {
        grouped(mean, 0)
    } else {
        format!("{mean:.1}")
    }
}

/// `what`, with both figures.
fn reason(what: &str, [own, other]: [f64; 2]) -> String {
    format!("{what} ({} against {})", figure(own), figure(other))
}

/// A reason, if the first mean leads by `least` or more.
fn more(what: &str, means: [f64; 2], least: f64) -> Option<String> {
    (means[0] - means[1] >= least).then(|| reason(what, means))
}

fn reasons_by_the_rise(outlooks: &Outlooks) -> Vec<String> {
    let lower = |what, measure| {
        let means = outlooks.difference(measure)?;
        (means[1] - means[0] >= LEAST_DISCS).then(|| reason(what, means))
    };
    let opened = outlooks.difference(|outlook| outlook.grays_opened);
    let reasons = [
        opened.and_then(|means| more("opens more grays", means, LEAST_DISCS)),
        lower("keeps the tallest column lower", Outlook::height),
        lower("strands fewer discs", Outlook::stranded),
        lower("leaves fewer discs", Outlook::discs),
    ];
    reasons.into_iter().flatten().collect()
}

fn reasons_now([own, other]: &[Preview; 2]) -> Vec<String> {
    let reasons = [
        more("opens more grays", [own.opened, other.opened], LEAST_DISCS),
        more(
            "clears more discs",
            [own.cleared, other.cleared],
            LEAST_DISCS,
        ),
        more("scores more", [own.points, other.points], LEAST_POINTS),
        more(
            "hits more grays",
            [own, other].map(|preview| preview.hits.len() as f64),
            1.0,
        ),
    ];
    reasons.into_iter().flatten().collect()
}

fn listed(reasons: &[String]) -> Option<String> {
    Some(
        match reasons[..reasons.len().min(MOST_REASONS)].split_last()? {
            (last, []) => last.clone(),
            (last, first) => format!("{} and {last}", first.join(", ")),
        },
    )
}

/// Explains the `advice` of a search with `settings`, against the next best move. `None` if there
/// is no other, or every move loses.
pub fn explain(position: &Position, settings: &Settings, advice: &Advice) -> Option<String> {
    let rival = advice.rival.filter(|_| advice.verdict != Verdict::Lost)?;
    explain_against(position, settings, advice, rival)
}

/// `None` if `rival` is full.
pub(crate) fn explain_against(
    position: &Position,
    settings: &Settings,
    advice: &Advice,
    rival: Column,
) -> Option<String> {
    let best = advice.best_column;
    let previews = [
        Preview::new(position, best)?,
        Preview::new(position, rival)?,
    ];
    if previews[0].endings == previews[1].endings {
        return Some(format!("Columns {best} and {rival} leave the same board."));
    }
    let is_game = advice.objective == Objective::Game;
    let [risk, their_risk] =
        [best, rival].map(|column| advice.columns[column.index()].game_over.unwrap_or_default());
    let safer = (their_risk - risk >= LEAST_RISK).then(|| match risk < 0.005 {
        true => format!("avoids a {:.0}% risk of losing", 100.0 * their_risk),
        false => format!(
            "risks less ({:.0}% against {:.0}%)",
            100.0 * risk,
            100.0 * their_risk
        ),
    });
    let mut reasons = Vec::from_iter(safer);
    if is_game {
        let outlooks = Outlooks::new(position, [best, rival], settings.network.as_ref());
        reasons.extend(reasons_by_the_rise(&outlooks));
    }
    if let Some(why) = listed(&reasons) {
        let when = if is_game {
            "By the next rise, against"
        } else {
            "Against"
        };
        return Some(format!("{when} column {rival}, column {best} {why}."));
    }
    if let Some(why) = listed(&reasons_now(&previews)) {
        return Some(format!(
            "With this drop, against column {rival}, column {best} {why}."
        ));
    }
    if advice.ties().any(|tied| tied == rival) {
        return Some(format!("Columns {best} and {rival} are about equal."));
    }
    let error = advice.columns[rival.index()].std_error.unwrap_or_default();
    let lead = with_error(advice.loss(rival)?, error, 0);
    Some(format!(
        "Column {best} leads column {rival} by {lead} points, though no one count shows why."
    ))
}
