//! Turns samples of the columns' values into estimates with errors, under `points` and `average`.

use crate::SIZE;
use crate::search::{Budget, Objective, Value};

/// The most samples of a column that its error is worked out from, latest first.
const SPREAD_SAMPLES: usize = 16;
/// The other columns' spread counts as this many samples of a column's own. A rare large score that
/// its own samples missed may show in theirs.
const POOLED_SAMPLES: f64 = 4.0;
/// Widens an error for having been estimated, as Student's t does.
const FEW_SAMPLES: f64 = 1.07;

/// Under `points`, a value's error as a part of how far it moved when its budget grew eightfold,
/// and with one budget only, as a part of the columns' spread at a budget of 1. Both are fitted to
/// mid-game boards at depths 3 and 4.
const ERROR_A_MOVE: f64 = 0.6;
const ERROR_A_SPREAD: f64 = 0.85;
/// The eightfold steps from the least budget to the most. The exact one counts as no more.
const MOST_EIGHTFOLDS: u32 = 13;
/// No sampled value is surer than this, in points.
pub(crate) const LEAST_ERROR: f64 = 0.01;

/// A value that may have been sampled.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// Expected points.
    pub points: f64,
    /// The standard error of `points`. It is 0 only if they are exact.
    pub std_error: f64,
    /// The chance that the game ends within the search.
    pub game_over: f64,
}

impl From<Value> for Estimate {
    fn from(value: Value) -> Self {
        Self {
            points: value.points(),
            std_error: 0.0,
            game_over: value.game_over(),
        }
    }
}

/// Each column's values at one depth, with the budget of each, smallest first.
#[derive(Clone, Debug, Default)]
pub(crate) struct ColumnSamples([Vec<(Budget, Value)>; SIZE]);

impl ColumnSamples {
    pub(crate) fn add(&mut self, column_index: usize, budget: Budget, value: Value) {
        self.0[column_index].push((budget, value));
    }

    pub(crate) fn exact(&self, column_index: usize) -> Option<Value> {
        let mut values = self.0[column_index].iter().map(|&(_, value)| value);
        values.rfind(|value| value.is_exact())
    }

    /// A column with no sample has none.
    pub(crate) fn estimates(&self, objective: Objective) -> [Option<Estimate>; SIZE] {
        std::array::from_fn(|at| {
            if let Some(exact) = self.exact(at) {
                return Some(exact.into());
            }
            let estimate = match objective {
                Objective::Average => self.mean_of_replicates(at)?,
                _ => self.largest_search(at)?,
            };
            Some(Estimate {
                std_error: estimate.std_error.max(LEAST_ERROR),
                ..estimate
            })
        })
    }

    fn sampled_columns(&self) -> impl Iterator<Item = &[(Budget, Value)]> {
        let is_sampled = |&at: &usize| !self.0[at].is_empty() && self.exact(at).is_none();
        (0..SIZE).filter(is_sampled).map(|at| &self.0[at][..])
    }

    /// Under `average` every sample is unbiased, so their scatter gives the error.
    fn mean_of_replicates(&self, at: usize) -> Option<Estimate> {
        let own = Some(&self.0[at][..]).filter(|own| !own.is_empty())?;
        let (squares, freedom) = scatter(own);
        let all = self.sampled_columns().map(scatter);
        let (all_squares, all_freedom) = all.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        let pooled = all_squares / all_freedom.max(1.0);
        let variance = (squares + POOLED_SAMPLES * pooled) / (freedom + POOLED_SAMPLES);
        Some(Estimate {
            points: weighted_mean(own, Value::points),
            std_error: FEW_SAMPLES * (variance / total_weight(own)).sqrt(),
            game_over: weighted_mean(own, Value::game_over),
        })
    }

    /// Under `points` a small search is too high, since each choice picks the luckiest sample. So
    /// only the largest counts, and the step from the one before shows how much may be left.
    fn largest_search(&self, at: usize) -> Option<Estimate> {
        let &(budget, value) = self.0[at].last()?;
        let std_error = match last_move(&self.0[at]) {
            Some(own) => {
                let peers = self
                    .sampled_columns()
                    .filter(|other| other[other.len() - 1].0 == budget);
                let pooled = mean(peers.filter_map(last_move).map(|moved| moved * moved));
                ERROR_A_MOVE * (own * own).midpoint(pooled).sqrt()
            }
            None => {
                let values = || self.0.iter().filter_map(|own| Some(own.last()?.1.points()));
                let centre = mean(values());
                let spread = mean(values().map(|own| (own - centre) * (own - centre))).sqrt();
                ERROR_A_SPREAD * spread
                    / f64::from(1 << (budget.doublings() / 3).min(MOST_EIGHTFOLDS))
            }
        };
        Some(Estimate {
            std_error,
            ..value.into()
        })
    }
}

fn mean(figures: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = figures.fold((0.0, 0.0), |(sum, count), own| (sum + own, count + 1.0));
    sum / count
}

/// How far the value moved over the last eightfold growth of its budget, going by the last two
/// samples. Each such move is about half the one before.
fn last_move(samples: &[(Budget, Value)]) -> Option<f64> {
    let [(smaller, before), (larger, after)] = samples.last_chunk()?;
    let eightfolds = ((larger.doublings() - smaller.doublings()) / 3).clamp(1, MOST_EIGHTFOLDS);
    Some((after.points() - before.points()) / f64::from((1 << eightfolds) - 1))
}

fn total_weight(samples: &[(Budget, Value)]) -> f64 {
    samples.iter().map(|(budget, _)| budget.weight()).sum()
}

fn weighted_mean(samples: &[(Budget, Value)], figure: fn(Value) -> f64) -> f64 {
    let terms = samples
        .iter()
        .map(|&(budget, value)| budget.weight() * figure(value));
    terms.sum::<f64>() / total_weight(samples)
}

/// The latest samples' squared deviations, scaled to a budget of 1, and their degrees of freedom.
fn scatter(samples: &[(Budget, Value)]) -> (f64, f64) {
    let latest = &samples[samples.len().saturating_sub(SPREAD_SAMPLES)..];
    let centre = weighted_mean(latest, Value::points);
    let square = |&(budget, value): &(Budget, Value)| {
        budget.weight() * (value.points() - centre) * (value.points() - centre)
    };
    (latest.iter().map(square).sum(), latest.len() as f64 - 1.0)
}
