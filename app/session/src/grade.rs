//! Grades a move by what it gave away, and rates a player by the rate of that.

use std::fmt;

use drop7_core::search::Advice;
use drop7_core::{Column, Mode};
use serde::{Deserialize, Serialize};

/// The least share of the points to come that each error gives away.
const LEAST_SHARES: [(Grade, f64); 3] = [
    (Grade::Blunder, 0.08),
    (Grade::Mistake, 0.03),
    (Grade::Inaccuracy, 0.01),
];
/// A gap within this many of its standard errors may be none.
const DOUBTFUL_ERRORS: f64 = 2.0;

/// The curve from error rate to rating, fitted to simulated players.
const FAULTLESS_SCORE: f64 = 800_000.0;
const HALVING_RATE: f64 = 0.0139;

/// How good a move is, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// Nothing is better.
    Best,
    /// It gives away little, or no more than the search may be wrong by.
    Fine,
    /// It gives away 1% of the points to come, or more.
    Inaccuracy,
    /// 3% or more.
    Mistake,
    /// 8% or more.
    Blunder,
}

impl Grade {
    /// `None` if the column is full.
    pub fn of(advice: &Advice, column: Column) -> Option<Self> {
        let std_error = advice.columns[column.index()].std_error.unwrap_or_default();
        Some(Self::of_loss(
            advice.loss(column)?,
            std_error,
            advice.best_value(),
        ))
    }

    fn of_loss(loss: f64, std_error: f64, to_come: f64) -> Self {
        if loss < 0.5 {
            return Self::Best;
        }
        let is_real = loss > DOUBTFUL_ERRORS * std_error;
        let error = LEAST_SHARES
            .iter()
            .find(|(_, share)| is_real && loss >= share * to_come);
        error.map_or(Self::Fine, |&(grade, _)| grade)
    }
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// How well a game, or several, were played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rating {
    /// The share of the points to come that the average graded move gave away.
    pub error_rate: f64,
    /// The average that a player who errs at this rate would score. Only Hardcore has one, since in
    /// the other modes players who err alike score far apart.
    pub rating: Option<f64>,
}

impl Rating {
    /// From the share that each graded move gave away.
    ///
    /// Giving away a share of the points to come is like that chance of losing at once. It adds to the
    /// chance that a faultless player runs, and a game's length is the inverse of their sum.
    pub fn new(mode: Mode, shares: &[f64]) -> Self {
        // An empty sum of floats is minus zero.
        let total = shares
            .iter()
            .fold(0.0, |sum, share| sum + share.clamp(0.0, 1.0));
        let error_rate = total / shares.len().max(1) as f64;
        let rating = FAULTLESS_SCORE / (1.0 + error_rate / HALVING_RATE);
        Self {
            error_rate,
            rating: (mode == Mode::Hardcore && !shares.is_empty()).then_some(rating),
        }
    }
}

/// What the page sends to have a review rated.
#[derive(Deserialize)]
pub struct RatingRequest {
    mode: Mode,
    shares: Vec<f64>,
}

impl RatingRequest {
    /// The rating.
    pub fn answer(&self) -> Rating {
        Rating::new(self.mode, &self.shares)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grade_is_by_share_and_a_gap_within_the_error_is_no_mistake() {
        let grades =
            [0.0, 900.0, 1_000.0, 3_000.0, 8_000.0].map(|loss| Grade::of_loss(loss, 100.0, 1e5));
        assert_eq!(
            grades,
            [
                Grade::Best,
                Grade::Fine,
                Grade::Inaccuracy,
                Grade::Mistake,
                Grade::Blunder
            ]
        );
        assert_eq!(Grade::of_loss(8_000.0, 100.0, 1e6), Grade::Fine);
        assert_eq!(Grade::of_loss(8_000.0, 5_000.0, 1e5), Grade::Fine);
    }

    #[test]
    fn more_errors_rate_lower_and_no_moves_have_no_rating() {
        let rating = |shares: &[f64]| Rating::new(Mode::Hardcore, shares).rating;
        assert!(rating(&[0.0, 0.01]) > rating(&[0.0, 0.1]));
        assert_eq!(rating(&[]), None);
    }
}
