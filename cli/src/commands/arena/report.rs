//! An arena's figures, as text or JSON.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Context;
use drop7_arena::internal::Histogram;
use drop7_arena::{Comparison, Estimate, Results, Summary};
use drop7_text::printable;
use serde::Serialize;

use crate::output::grouped;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    summary: Summary,
    /// In the order of the games.
    scores: Vec<u64>,
    interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    versus: Option<Summary>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<Comparison>,
}

impl Report {
    pub(super) fn new(
        results: &Results,
        rival: Option<&Results>,
        interrupted: bool,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            summary: Summary::of(results).context("no game was finished")?,
            scores: results.games().map(|(score, _)| score).collect(),
            interrupted,
            versus: rival.and_then(Summary::of),
            comparison: rival.and_then(|rival| Comparison::of(results, rival)),
        })
    }

    pub(super) fn text(&self, results: &Results, scripts: &[PathBuf]) -> anyhow::Result<String> {
        let mut text = String::new();
        for (script, (score, moves)) in scripts.iter().zip(results.games()) {
            writeln!(text, "{:>11} in {:>4} moves  {script:?}", grouped(score as f64, 0), moves)?;
        }
        write!(text, "{}\n{}", figures(&self.summary)?, Histogram::of(results))?;
        if !self.summary.calibration.is_empty() {
            writeln!(
                text,
                "\nEach move's forecast against the rest of its game, lowest values first:"
            )?;
            writeln!(text, "Share of moves  Mean value  Points that followed")?;
            for band in &self.summary.calibration {
                writeln!(
                    text,
                    "{:>13.0}%  {:>10}  {:>20}",
                    100.0 * band.share,
                    grouped(band.forecast, 0),
                    grouped(band.outcome, 0)
                )?;
            }
        }
        if let (Some(versus), Some(comparison)) = (&self.versus, self.comparison) {
            write!(text, "\n{}", figures(versus)?)?;
            writeln!(
                text,
                "\nFirst minus second: {}; {} wins, {} losses",
                with_error(comparison.difference),
                comparison.wins,
                comparison.losses
            )?;
            if let Some(adjusted) = comparison.luck_adjusted {
                writeln!(text, "Without luck:       {}", with_error(adjusted))?;
            }
        }
        Ok(text)
    }
}

fn figures(summary: &Summary) -> Result<String, std::fmt::Error> {
    let mut text = format!(
        "Player:       {}\nGames:        {}\n",
        printable(&summary.player, 200),
        summary.games
    );
    writeln!(text, "Mean:         {} (standard error)", with_error(summary.score))?;
    if let Some(adjusted) = summary.luck_adjusted {
        writeln!(text, "Without luck: {}", with_error(adjusted))?;
    }
    writeln!(
        text,
        "Median:       {}\nMean moves:   {:.1}",
        grouped(summary.median, 0),
        summary.mean_moves
    )?;
    writeln!(text, "CPU a move:   {:.3} ms", summary.cpu_ms_per_move)?;
    Ok(text)
}

fn with_error(estimate: Estimate) -> String {
    format!("{} ± {}", grouped(estimate.mean, 0), grouped(estimate.std_error, 0))
}
