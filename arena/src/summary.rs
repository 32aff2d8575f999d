//! Statistics over games.

use serde::Serialize;

use crate::Results;
use crate::game::Record;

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
    fn of(samples: &[f64]) -> Self {
        let variance = covariance(samples, samples);
        Self { mean: mean(samples), std_error: (variance / samples.len() as f64).sqrt() }
    }

    /// Takes off the multiple of the luck that leaves the least noise. Fitting it uses up a game,
    /// so two are too few.
    fn less_luck(scores: &[f64], lucks: &[f64]) -> Option<Self> {
        let slope = covariance(scores, lucks) / covariance(lucks, lucks).max(1.0);
        let rests: Vec<f64> =
            scores.iter().zip(lucks).map(|(score, luck)| score - slope * luck).collect();
        let (plain, games) = (Self::of(&rests), rests.len() as f64);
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
    let (mean_a, mean_b) = (mean(a), mean(b));
    a.iter().zip(b).map(|(a, b)| (a - mean_a) * (b - mean_b)).sum::<f64>()
        / (a.len().max(2) - 1) as f64
}

/// How well the search's values in one band foretold the points that followed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The band's part of all the moves.
    pub share: f64,
    /// The mean value.
    pub forecast: f64,
    /// The mean points that followed.
    pub outcome: f64,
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
    /// From the lowest values to the highest. Only `game` has any.
    pub calibration: Vec<Calibration>,
}

impl Summary {
    /// `None` if there are no games.
    pub fn of(results: &Results) -> Option<Self> {
        let records: Vec<&Record> = results.records.values().collect();
        let scores: Vec<f64> = records.iter().map(|record| record.score as f64).collect();
        let lucks: Option<Vec<f64>> = records.iter().map(|record| record.luck).collect();
        let mut sorted = scores.clone();
        sorted.sort_by(f64::total_cmp);
        let moves: f64 = records.iter().map(|record| f64::from(record.moves)).sum();
        Some(Self {
            player: results.setup.player.clone(),
            games: records.len(),
            score: Estimate::of(&scores),
            median: f64::midpoint(*sorted.get(sorted.len() / 2)?, sorted[(sorted.len() - 1) / 2]),
            mean_moves: moves / records.len() as f64,
            cpu_ms_per_move: 1e3 * records.iter().map(|record| record.cpu_seconds).sum::<f64>()
                / moves.max(1.0),
            luck_adjusted: lucks.and_then(|lucks| Estimate::less_luck(&scores, &lucks)),
            calibration: calibration(&records),
        })
    }
}

fn calibration(records: &[&Record]) -> Vec<Calibration> {
    // In percent. Most boards are safe and alike, so the low bands are the narrow ones.
    const EDGES: [usize; 6] = [0, 5, 15, 30, 60, 100];

    let mut forecasts: Vec<[u32; 2]> =
        records.iter().flat_map(|record| &record.forecasts).copied().collect();
    forecasts.sort_by_key(|&[value, _]| value);
    let bands = EDGES
        .windows(2)
        .map(|edge| &forecasts[forecasts.len() * edge[0] / 100..forecasts.len() * edge[1] / 100]);
    let calibrate = |band: &[[u32; 2]]| {
        let mean = |side: usize| {
            band.iter().map(|pair| f64::from(pair[side])).sum::<f64>() / band.len() as f64
        };
        Calibration {
            share: band.len() as f64 / forecasts.len() as f64,
            forecast: mean(0),
            outcome: mean(1),
        }
    };
    bands.filter(|band| !band.is_empty()).map(calibrate).collect()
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
    pub fn of(first: &Results, second: &Results) -> Option<Self> {
        let pairs = first
            .records
            .iter()
            .filter_map(|(game, record)| Some((record, second.records.get(game)?)));
        let gaps: Vec<f64> = pairs.clone().map(|(a, b)| a.score as f64 - b.score as f64).collect();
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
    use crate::results::Setup;

    fn results(games: &[(u64, f64)]) -> Results {
        let record = |&(score, luck)| Record {
            score,
            moves: 10,
            cpu_seconds: 0.02,
            luck: Some(luck),
            forecasts: vec![],
        };
        let setup = Setup { player: String::new(), signature: String::new(), seed: 0, planned: 4 };
        Results { setup, records: (0..).zip(games.iter().map(record)).collect() }
    }

    #[test]
    fn the_figures_match_a_worked_example() {
        let summary = Summary::of(&results(&[(10, 0.0), (20, 0.0), (30, 0.0), (60, 0.0)])).unwrap();
        assert_eq!((summary.score.mean, summary.median, summary.mean_moves), (30.0, 25.0, 10.0));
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
        assert_eq!((versus.difference, versus.wins), (Estimate { mean: 5.0, std_error: 0.0 }, 2));
    }
}
