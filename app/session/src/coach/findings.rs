//! What the page keeps of a review, and what many of those come to.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::drill::{Drill, sort_worst_first};
use crate::{Pattern, Rating, RatingRequest};

/// A game keeps only its worst errors as drills, so that a browser's storage holds a thousand games.
const MOST_DRILLS: usize = 8;

/// The errors of one pattern.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Cost {
    /// `None` is every error that has no pattern.
    pattern: Option<Pattern>,
    errors: u32,
    /// The sum of their shares of the points to come.
    share_lost: f64,
}

/// One cost for each pattern, the largest first.
fn summed(costs: impl IntoIterator<Item = Cost>) -> Vec<Cost> {
    let mut sums = BTreeMap::<_, Cost>::new();
    for cost in costs {
        let sum = sums.entry(cost.pattern).or_default();
        sum.pattern = cost.pattern;
        sum.errors = sum.errors.saturating_add(cost.errors);
        sum.share_lost = ((sum.share_lost + cost.share_lost) * 1e4).round() / 1e4;
    }
    let mut sums = Vec::from_iter(sums.into_values());
    sums.sort_by(|a, b| b.share_lost.total_cmp(&a.share_lost));
    sums
}

/// Sums up a review.
#[derive(Deserialize)]
pub struct FindingsRequest {
    #[serde(flatten)]
    rating: RatingRequest,
    errors: Vec<Drill>,
}

#[derive(Serialize)]
struct Findings {
    #[serde(flatten)]
    rating: Rating,
    drills: Vec<Drill>,
    costs: Vec<Cost>,
}

impl FindingsRequest {
    pub(super) fn answer(self) -> Value {
        let mut drills = self.errors;
        let costs = summed(drills.iter().map(|drill| Cost {
            pattern: drill.pattern,
            errors: 1,
            share_lost: drill.share_lost,
        }));
        sort_worst_first(&mut drills);
        drills.truncate(MOST_DRILLS);
        json!(Findings {
            rating: self.rating.answer(),
            drills,
            costs,
        })
    }
}

/// Each pattern's part of all that the errors of many games gave away.
pub(super) fn pattern_shares(costs: Vec<Cost>) -> Value {
    let sums = summed(costs);
    let total: f64 = sums.iter().map(|own| own.share_lost).sum();
    let row = |own: &Cost| {
        json!({
            "pattern": own.pattern,
            "name": own.pattern.map_or("No named pattern", Pattern::name),
            "errors": own.errors,
            "part": own.share_lost / total,
        })
    };
    sums.iter().map(row).collect()
}
