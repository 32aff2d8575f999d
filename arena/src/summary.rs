//! Statistics over games.

use serde::Serialize;

use crate::Results;
use crate::calibration::{Calibration, by_chance, by_rank};

/// A mean and its standard error.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean.
    pub mean: f64,
    /// Zero for a single game.
    pub std_error: f64,
}

impl Estimate {
    /// Of one or more independent `samples`.
    pub fn of(samples: &[f64]) -> Self {
        let variance = covariance(samples, samples);
        Self {
            mean: mean(samples),
            std_error: (variance / samples.len() as f64).sqrt(),
        }
    }

    /// Takes off the multiple of the luck that leaves the least noise. Fitting it uses up a game,
    /// so two are too few.
    fn less_luck(scores: &[f64], lucks: &[f64]) -> Option<Self> {
        let slope = covariance(scores, lucks) / covariance(lucks, lucks).max(1.0);
        let rests: Vec<f64> = scores
            .iter()
            .zip(lucks)
            .map(|(score, luck)| score - slope * luck)
            .collect();
        let plain = Self::of(&rests);
        let games = rests.len() as f64;
        (games > 2.0).then(|| Self {
            std_error: plain.std_error * ((games - 1.0) / (games - 2.0)).sqrt(),
            ..plain
        })
    }
}

fn mean(samples: &[f64]) -> f64 {
    samples.iter().sum::<f64>() / samples.len() as f64
}

fn covariance(a: &[f64], b: &[f64]) -> f64 {
    let mean_a = mean(a);
    let mean_b = mean(b);
    a.iter()
        .zip(b)
        .map(|(a, b)| (a - mean_a) * (b - mean_b))
        .sum::<f64>()
        / (a.len().max(2) - 1) as f64
}

/// The figures of an arena.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// The player and the rules, in words.
    pub player: String,
    /// Games played.
    pub games: usize,
    /// The plain mean score.
    #[serde(flatten)]
    pub score: Estimate,
    /// The middle score.
    pub median: f64,
    /// Moves in the average game.
    pub mean_moves: f64,
    /// Processor time to choose the average move.
    pub cpu_ms_per_move: f64,
    /// The mean with luck taken off, if luck was measured.
    pub luck_adjusted: Option<Estimate>,
    /// Values against the points that followed, lowest first. Only `game` has any.
    pub calibration: Vec<Calibration>,
    /// Risks against how often the game ended without another rise.
    pub risk_calibration: Vec<Calibration>,
    /// Levels left against the rises that followed.
    pub levels_calibration: Vec<Calibration>,
}

impl Summary {
    /// `None` if there are no games.
    pub fn of(results: &Results) -> Option<Self> {
        let records = || results.records.values();
        let scores: Vec<f64> = records().map(|record| record.score as f64).collect();
        let lucks: Option<Vec<f64>> = records().map(|record| record.luck).collect();
        let mut sorted = scores.clone();
        sorted.sort_by(f64::total_cmp);
        let moves: f64 = records().map(|record| f64::from(record.moves)).sum();
        let forecasts = records().flat_map(|record| &record.forecasts);
        let survival = records()
            .flat_map(|record| &record.survival)
            .map(|figures| figures.map(f64::from));
        Some(Self {
            player: results.setup.player.clone(),
            games: scores.len(),
            score: Estimate::of(&scores),
            median: f64::midpoint(
                *sorted.get(sorted.len() / 2)?,
                sorted[(sorted.len() - 1) / 2],
            ),
            mean_moves: moves / scores.len() as f64,
            cpu_ms_per_move: 1e3 * records().map(|record| record.cpu_seconds).sum::<f64>()
                / moves.max(1.0),
            luck_adjusted: lucks.and_then(|lucks| Estimate::less_luck(&scores, &lucks)),
            calibration: by_rank(forecasts.map(|pair| pair.map(f64::from))),
            risk_calibration: by_chance(
                survival
                    .clone()
                    .map(|[risk, _, rises]| [risk, f64::from(rises == 0.0)]),
            ),
            levels_calibration: by_rank(survival.map(|[_, levels, rises]| [levels, rises])),
        })
    }
}

/// One player's figures and scores, as JSON gives them.
#[derive(Serialize)]
pub struct PlayerReport {
    /// The figures.
    #[serde(flatten)]
    pub summary: Summary,
    /// In the order of the games.
    scores: Vec<u64>,
}

impl PlayerReport {
    /// `None` if there are no games.
    pub fn of(results: &Results) -> Option<Self> {
        Some(Self {
            summary: Summary::of(results)?,
            scores: results.games().map(|(score, _)| score).collect(),
        })
    }
}

/// One player against another, seed by seed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The first player's score less the second's.
    pub difference: Estimate,
    /// The same with luck taken off, if both measured it.
    pub luck_adjusted: Option<Estimate>,
    /// Games in which the first scored more.
    pub wins: usize,
    /// Games in which the second did.
    pub losses: usize,
}

impl Comparison {
    /// Compares the games that both played. `None` if there are none.
    ///
    /// ```
    /// use drop7_arena::{Comparison, play};
    /// use drop7_core::{Mode, Position};
    ///
    /// let mut leftmost = |position: &Position| position.board().open_columns().next().unwrap();
    /// let results = play(&mut leftmost, Mode::Hardcore.into(), 1..11)?;
    /// let with_itself = Comparison::of(&results, &results).unwrap();
    /// assert_eq!((with_itself.wins, with_itself.difference.mean), (0, 0.0));
    /// # Ok::<(), drop7_arena::GameError>(())
    /// ```
    pub fn of(first: &Results, second: &Results) -> Option<Self> {
        let pairs = first
            .records
            .iter()
            .filter_map(|(game, record)| Some((record, second.records.get(game)?)));
        let gaps: Vec<f64> = pairs
            .clone()
            .map(|(a, b)| a.score as f64 - b.score as f64)
            .collect();
        let lucks: Option<Vec<f64>> = pairs.map(|(a, b)| Some(a.luck? - b.luck?)).collect();
        (!gaps.is_empty()).then(|| Self {
            difference: Estimate::of(&gaps),
            luck_adjusted: lucks.and_then(|lucks| Estimate::less_luck(&gaps, &lucks)),
            wins: gaps.iter().filter(|&&gap| gap > 0.0).count(),
            losses: gaps.iter().filter(|&&gap| gap < 0.0).count(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Record;
    use crate::results::Setup;

    fn results(games: &[(u64, f64)]) -> Results {
        let record = |&(score, luck)| Record {
            score,
            moves: 10,
            cpu_seconds: 0.02,
            luck: Some(luck),
            forecasts: vec![],
            survival: vec![],
            columns: String::new(),
        };
        let setup = Setup {
            player: String::new(),
            signature: String::new(),
            seed: 0,
            planned: 4,
        };
        Results {
            setup,
            records: (0..).zip(games.iter().map(record)).collect(),
            versus: None,
        }
    }

    #[test]
    fn the_figures_match_a_worked_example() {
        let summary = Summary::of(&results(&[(10, 0.0), (20, 0.0), (30, 0.0), (60, 0.0)])).unwrap();
        assert_eq!(
            (summary.score.mean, summary.median, summary.mean_moves),
            (30.0, 25.0, 10.0)
        );
        assert!((summary.score.std_error - (1400.0_f64 / 3.0 / 4.0).sqrt()).abs() < 1e-9);
        assert!((summary.cpu_ms_per_move - 2.0).abs() < 1e-9);
    }

    #[test]
    fn luck_that_explains_every_score_leaves_no_noise() {
        let summary = Summary::of(&results(&[(80, -10.0), (100, 0.0), (160, 30.0)])).unwrap();
        let adjusted = summary.luck_adjusted.unwrap();
        assert!((adjusted.mean - 100.0).abs() < 1e-9 && adjusted.std_error < 1e-9);
    }

    #[test]
    fn a_comparison_pairs_games_by_seed() {
        let versus = Comparison::of(
            &results(&[(15, 0.0), (905, 0.0)]),
            &results(&[(10, 0.0), (900, 0.0), (7, 0.0)]),
        )
        .unwrap();
        assert_eq!(
            (versus.difference, versus.wins),
            (
                Estimate {
                    mean: 5.0,
                    std_error: 0.0
                },
                2
            )
        );
    }
}
