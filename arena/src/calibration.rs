//! Sets what the search foretold against what followed.

use serde::Serialize;

/// How well the forecasts in one band foretold what followed.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Calibration {
    /// The band's part of all the moves.
    pub share: f64,
    /// The mean forecast.
    pub forecast: f64,
    /// The mean of what followed.
    pub outcome: f64,
}

/// Bands of forecasts and outcomes, by the forecast's rank.
pub(crate) fn by_rank(pairs: impl Iterator<Item = [f64; 2]>) -> Vec<Calibration> {
    // In percent. Most boards are safe and alike, so the low bands are the narrow ones.
    const EDGES: [usize; 6] = [0, 5, 15, 30, 60, 100];

    let pairs = sorted(pairs);
    bands(&pairs, &EDGES.map(|edge| pairs.len() * edge / 100))
}

/// The same for forecasts that are chances, nearly all of which are zero.
pub(crate) fn by_chance(pairs: impl Iterator<Item = [f64; 2]>) -> Vec<Calibration> {
    const EDGES: [f64; 7] = [0.0, 0.001, 0.1, 0.3, 0.6, 0.9, f64::INFINITY];

    let pairs = sorted(pairs);
    bands(
        &pairs,
        &EDGES.map(|edge| pairs.partition_point(|&[chance, _]| chance < edge)),
    )
}

fn sorted(pairs: impl Iterator<Item = [f64; 2]>) -> Vec<[f64; 2]> {
    let mut pairs: Vec<[f64; 2]> = pairs.collect();
    pairs.sort_by(|a, b| a[0].total_cmp(&b[0]));
    pairs
}

fn bands(pairs: &[[f64; 2]], edges: &[usize]) -> Vec<Calibration> {
    let calibrate = |band: &[[f64; 2]]| {
        let mean =
            |side: usize| band.iter().map(|pair| pair[side]).sum::<f64>() / band.len() as f64;
        Calibration {
            share: band.len() as f64 / pairs.len() as f64,
            forecast: mean(0),
            outcome: mean(1),
        }
    };
    let bands = edges.windows(2).map(|edge| &pairs[edge[0]..edge[1]]);
    bands
        .filter(|band| !band.is_empty())
        .map(calibrate)
        .collect()
}
