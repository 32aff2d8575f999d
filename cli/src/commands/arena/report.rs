//! An arena's figures, as text or JSON.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Context;
use drop7_arena::tournament::Histogram;
use drop7_arena::{Calibration, Comparison, Estimate, Results, Summary};
use drop7_text::printable;
use serde::Serialize;

use crate::output::grouped;

#[derive(Serialize)]
pub(super) struct Report {
    #[serde(flatten)]
    first: PlayerReport,
    interrupted: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    versus: Option<PlayerReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<Comparison>,
}

#[derive(Serialize)]
struct PlayerReport {
    #[serde(flatten)]
    summary: Summary,
    /// In the order of the games.
    scores: Vec<u64>,
}

impl PlayerReport {
    fn of(results: &Results) -> Option<Self> {
        Some(Self {
            summary: Summary::of(results)?,
            scores: results.games().map(|(score, _)| score).collect(),
        })
    }
}

impl Report {
    pub(super) fn new(results: &Results, interrupted: bool) -> anyhow::Result<Self> {
        Ok(Self {
            first: PlayerReport::of(results).context("no game was finished")?,
            interrupted,
            versus: results.versus().and_then(PlayerReport::of),
            comparison: results.versus().and_then(|rival| Comparison::of(results, rival)),
        })
    }

    pub(super) fn text(
        &self,
        results: &Results,
        scripts: &[PathBuf],
        shows_calibration: bool,
    ) -> anyhow::Result<String> {
        let mut text = String::new();
        for (script, (score, moves)) in scripts.iter().zip(results.games()) {
            writeln!(text, "{:>11} in {:>4} moves  {script:?}", grouped(score as f64, 0), moves)?;
        }
        write!(text, "{}\n{}", figures(&self.first.summary)?, Histogram::of(results))?;
        if shows_calibration {
            text += &calibration(&self.first.summary);
        }
        if let (Some(versus), Some(comparison)) = (&self.versus, self.comparison) {
            write!(text, "\n{}", figures(&versus.summary)?)?;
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

fn calibration(summary: &Summary) -> String {
    let Summary { calibration, risk_calibration, levels_calibration, .. } = summary;
    let mut text = String::new();
    if !calibration.is_empty() {
        text += "\nEach move's forecast against the rest of its game, lowest first:";
    }
    text +=
        &bands(calibration, ["Mean value", "Points that followed"], |points| grouped(points, 0));
    text += &bands(levels_calibration, ["Levels left", "Rises that followed"], |levels| {
        grouped(levels, 1)
    });
    text += &bands(risk_calibration, ["Risk", "Lost by the rise"], |chance| {
        format!("{:.1}%", 100.0 * chance)
    });
    text
}

fn bands(bands: &[Calibration], [forecast, outcome]: [&str; 2], show: fn(f64) -> String) -> String {
    let row = |share: &str, forecast: &str, outcome: &str| {
        format!("{share:>14}  {forecast:>11}  {outcome:>20}\n")
    };
    let rows = bands.iter().map(|band| {
        row(&format!("{:.1}%", 100.0 * band.share), &show(band.forecast), &show(band.outcome))
    });
    match rows.collect::<String>() {
        rows if rows.is_empty() => rows,
        rows => format!("\n{}{rows}", row("Share of moves", forecast, outcome)),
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
