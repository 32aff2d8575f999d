//! The answer.

pub(crate) mod levels;
pub(crate) mod same_move;
pub(crate) mod verdict;

use serde::{Deserialize, Serialize};

use super::{Decision, Objective, Verdict};
use crate::{Column, SIZE};

/// Which column to play, and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Advice {
    /// The column with the highest value. Ties go nearest the centre, then left.
    pub best_column: Column,
    /// The next best move, if there is another. On a symmetric board a column and its mirror image
    /// are one move.
    pub rival: Option<Column>,
    /// How far the best column's value is ahead of the rival's.
    pub margin: Option<f64>,
    /// Whether a far longer search is unlikely to find another column better by more than a
    /// [tie](Objective::tie). None would be if its value were two standard errors higher.
    pub settled: bool,
    /// What the margin and the errors come to.
    pub verdict: Verdict,
    /// Every column, left to right.
    pub columns: [ColumnAdvice; SIZE],
    /// What the values mean.
    pub objective: Objective,
    /// The most drops looked ahead.
    pub depth: u32,
    /// Whether nothing was sampled or left out.
    pub exact: bool,
    /// Under `game`, the rollouts that corrected the search's values. A clear move needs none.
    pub rollouts: u64,
}

/// One column's worth. A full column has none.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ColumnAdvice {
    /// The column.
    pub column: Column,
    /// Expected points.
    pub value: Option<f64>,
    /// The standard error of its distance from the best column. For the best, that of the
    /// [`margin`](Advice::margin).
    pub std_error: Option<f64>,
    /// The chance that the game ends within the depth. Under `game`, the chance that it ends by
    /// the next rise, or at it.
    pub game_over: Option<f64>,
    /// Drops looked ahead. Under `game`, a column that is well behind gets fewer.
    pub depth: Option<u32>,
    /// Under `game`, the rises that the game is expected to survive.
    pub levels_left: Option<f64>,
}

impl ColumnAdvice {
    pub(crate) fn full(column: Column) -> Self {
        Self {
            column,
            value: None,
            std_error: None,
            game_over: None,
            depth: None,
            levels_left: None,
        }
    }
}

/// What a search found, before it is judged.
pub(crate) struct Findings {
    pub(crate) objective: Objective,
    /// Each error is that of the column's gap to the best.
    pub(crate) columns: [ColumnAdvice; SIZE],
    pub(crate) best: Column,
    pub(crate) settled: bool,
    pub(crate) exact: bool,
    pub(crate) rollouts: u64,
}

impl Findings {
    pub(crate) fn into_advice(self, decision: &Decision) -> Advice {
        let value = |column: Column| self.columns[column.index()].value.unwrap_or_default();
        let rivals = decision.rivals(self.best).rev();
        let rival = rivals.max_by(|&a, &b| value(a).total_cmp(&value(b)));
        let mut columns = self.columns;
        columns[self.best.index()].std_error =
            rival.map_or(Some(0.0), |rival| columns[rival.index()].std_error);
        let depths = self.columns.iter().filter_map(|column| column.depth);
        let mut advice = Advice {
            best_column: self.best,
            rival,
            margin: rival.map(|rival| value(self.best) - value(rival)),
            settled: self.settled,
            verdict: Verdict::Open,
            columns,
            objective: self.objective,
            depth: depths.max().unwrap_or_default(),
            exact: self.exact,
            rollouts: self.rollouts,
        };
        advice.verdict = Verdict::of(&advice);
        if advice.verdict == Verdict::Lost {
            advice.settled = true;
            // Under `game` the errors are of the network's view of a future that there will not be.
            if self.objective == Objective::Game {
                for column in &mut advice.columns {
                    column.std_error = column.value.map(|_| 0.0);
                }
            }
        }
        advice
    }
}

impl Advice {
    /// Under `game`, columns within this many points of each other are as good as tied.
    pub const TIE: f64 = 1000.0;

    /// The other columns that will do as well as the best, if the verdict is [`Verdict::Tied`].
    pub fn ties(&self) -> impl Iterator<Item = Column> {
        let will_do = move |&(_, gap, error): &(Column, f64, f64)| {
            self.verdict == Verdict::Tied
                && (gap <= self.objective.tie()
                    || !self.objective.is_settled(gap, error)
                    || Some(gap) == self.margin)
        };
        self.gaps().filter(will_do).map(|(column, ..)| column)
    }

    /// Each other open column, how far it is behind the best, and the standard error of that.
    pub(crate) fn gaps(&self) -> impl Iterator<Item = (Column, f64, f64)> {
        let others = self
            .columns
            .iter()
            .filter(|own| own.column != self.best_column);
        others.filter_map(|own| Some((own.column, self.best_value() - own.value?, own.std_error?)))
    }

    /// Whether the game ends in every column, as near as rounded chances can show. That a sample of
    /// random games all end says too little.
    pub(crate) fn is_lost(&self) -> bool {
        let is_telling = self.exact || self.objective != Objective::Average;
        let mut risks = self.columns.iter().filter_map(|column| column.game_over);
        is_telling && risks.all(|risk| risk > 0.999_999)
    }

    /// The expected points that playing `column` gives away. `None` if it is full.
    pub fn loss(&self, column: Column) -> Option<f64> {
        Some(self.best_value() - self.columns[column.index()].value?)
    }

    /// The best column's value.
    pub fn best_value(&self) -> f64 {
        self.columns[self.best_column.index()]
            .value
            .unwrap_or_default()
    }
}
