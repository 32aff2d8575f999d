//! An arena's figures, as text or JSON.

use std::path::PathBuf;

use anyhow::Context;
use drop7_arena::tournament::{Histogram, PlayerReport};
use drop7_arena::{Calibration, Comparison, Estimate, Results, Summary};
use drop7_text::printable;
use serde::Serialize;

use crate::output::grouped;
use crate::table::table;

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

impl Report {
    pub(super) fn new(results: &Results, interrupted: bool) -> anyhow::Result<Self> {
        Ok(Self {
            first: PlayerReport::of(results).context("no game was finished")?,
            interrupted,
            versus: results.versus().and_then(PlayerReport::of),
            comparison: results
                .versus()
                .and_then(|rival| Comparison::of(results, rival)),
        })
    }

    pub(super) fn text(
        &self,
        results: &Results,
        scripts: &[PathBuf],
        shows_calibration: bool,
    ) -> String {
        let mut text = String::new();
        if !scripts.is_empty() {
            let rows = scripts
                .iter()
                .zip(results.games())
                .map(|(script, (score, moves))| {
                    [
                        grouped(score as f64, 0),
                        format!("in {moves} moves"),
                        format!("{script:?}"),
                    ]
                });
            text += &table(&[], &[2], rows);
        }
        text += &format!(
            "{}\n{}",
            figures(&self.first.summary),
            Histogram::of(results)
        );
        if shows_calibration {
            text += &calibration(&self.first.summary);
        }
        if let (Some(versus), Some(comparison)) = (&self.versus, self.comparison) {
            text += &format!(
                "\n{}\nFirst minus second: {}; {} wins, {} losses\n",
                figures(&versus.summary),
                with_error(comparison.difference),
                comparison.wins,
                comparison.losses
            );
            if let Some(adjusted) = comparison.luck_adjusted {
                text += &format!("Without luck:       {}\n", with_error(adjusted));
            }
        }
        text
    }
}

fn calibration(summary: &Summary) -> String {
    let heading = if summary.calibration.is_empty() {
        ""
    } else {
        "\nEach move's forecast against the rest of its game, lowest first:"
    };
    let points = bands(
        &summary.calibration,
        ["Mean value", "Points that followed"],
        |points| grouped(points, 0),
    );
    let levels = bands(
        &summary.levels_calibration,
        ["Levels left", "Rises that followed"],
        |levels| grouped(levels, 1),
    );
    let risks = bands(
        &summary.risk_calibration,
        ["Risk", "Lost by the rise"],
        percent,
    );
    format!("{heading}{points}{levels}{risks}")
}

fn percent(part: f64) -> String {
    format!("{:.1}%", 100.0 * part)
}

fn bands(bands: &[Calibration], [forecast, outcome]: [&str; 2], show: fn(f64) -> String) -> String {
    if bands.is_empty() {
        return String::new();
    }
    let rows = bands
        .iter()
        .map(|band| [percent(band.share), show(band.forecast), show(band.outcome)]);
    format!(
        "\n{}",
        table(&["Share of moves", forecast, outcome], &[], rows)
    )
}

fn figures(summary: &Summary) -> String {
    let figures = [
        ("Player:", Some(printable(&summary.player, 200))),
        ("Games:", Some(summary.games.to_string())),
        (
            "Mean:",
            Some(with_error(summary.score) + " (standard error)"),
        ),
        ("Without luck:", summary.luck_adjusted.map(with_error)),
        ("Median:", Some(grouped(summary.median, 0))),
        ("Mean moves:", Some(grouped(summary.mean_moves, 1))),
        (
            "CPU a move:",
            Some(format!("{:.3} ms", summary.cpu_ms_per_move)),
        ),
    ];
    let rows = figures
        .into_iter()
        .filter_map(|(name, figure)| Some([name.into(), figure?]));
    table(&[], &[0, 1], rows)
}

fn with_error(estimate: Estimate) -> String {
    format!(
        "{} ± {}",
        grouped(estimate.mean, 0),
        grouped(estimate.std_error, 0)
    )
}
