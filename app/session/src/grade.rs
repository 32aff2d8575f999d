//! Grades a move by what it gave away.

use std::fmt;

use drop7_core::Column;
use drop7_core::search::{Advice, Verdict};
use serde::Serialize;

/// The least share of the points to come that each error gives away.
const LEAST_SHARES: [(Grade, f64); 3] = [
    (Grade::Blunder, 0.08),
    (Grade::Mistake, 0.03),
    (Grade::Inaccuracy, 0.01),
];
/// A gap within this many of its standard errors may be none.
const DOUBTFUL_ERRORS: f64 = 2.0;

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
    /// `None` if the column is full, or every column loses.
    pub fn of(advice: &Advice, column: Column) -> Option<Self> {
        if advice.verdict == Verdict::Lost {
            return None;
        }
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
}
