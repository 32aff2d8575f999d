//! How a search stands in the middle of a stage.

use super::{Search, Stage};
use crate::search::{Forecast, NodeProgress, Objective, Searcher};
use crate::{Column, SIZE};

/// The values so far, and how much work is behind them.
pub struct Standing {
    /// The columns' values.
    pub forecast: Forecast,
    /// The share of the search that is done, for each column that is still being worked on.
    pub done: [Option<f64>; SIZE],
    /// The race's rollouts.
    pub rollouts: u64,
}

impl Search {
    /// `None` while there are no values to show. `guesses` at a round's unfinished part make them
    /// better, but the first take a tenth of a second.
    pub fn standing(&mut self, searcher: &mut Searcher, guesses: bool) -> Option<Standing> {
        match &mut self.stage {
            Stage::Round(open) => {
                if guesses {
                    open.guess(searcher);
                }
                let forecast = self
                    .plan
                    .forecast(&open.round, &open.readings(), searcher)?;
                Some(Standing {
                    forecast,
                    done: open.done()?,
                    rollouts: 0,
                })
            }
            Stage::Race(race) => {
                let advice = race.advice();
                let done =
                    Column::ALL.map(|column| race.runners().contains(&column).then(|| race.done()));
                Some(Standing {
                    forecast: Forecast::from(&advice),
                    done,
                    rollouts: advice.rollouts,
                })
            }
            Stage::Start | Stage::Over => None,
        }
    }

    /// The column that the stage's outputs favour.
    pub fn leader(&self) -> Option<Column> {
        match &self.stage {
            Stage::Round(open) => open.leader(),
            _ => Some(self.advice()?.best_column),
        }
    }

    /// Whether a later round will replace all that this one has found. Under `points`, the next
    /// round replaces every value that is not exact.
    pub fn is_round_provisional(&self) -> bool {
        let Stage::Round(open) = &self.stage else {
            return false;
        };
        self.goal().objective() == Objective::Points
            && !open.round.may_be_last
            && open
                .readings()
                .iter()
                .filter_map(NodeProgress::value)
                .all(|value| !value.is_exact())
    }
}
