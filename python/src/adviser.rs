//! Advice on one position, or values for many.

use std::collections::BTreeMap;
use std::sync::Arc;

use drop7_coordinator::{Batch, BatchError, Stop};
use drop7_core::SIZE;
use drop7_core::search::{self, Advice, ColumnAdvice};
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::arguments::DRAWING;
use crate::cluster::Cluster;
use crate::errors::{runtime_error, solve_error};
use crate::interrupt::interruptible;
use crate::position::Position;
use crate::position_arrays::PositionArrays;
use crate::settings::Settings;

/// The fields of Python's `Advice` that the search gives.
#[derive(IntoPyObject)]
pub(crate) struct AdviceFields<'py> {
    best_column: usize,
    values: Bound<'py, PyArray1<f64>>,
    std_errors: Bound<'py, PyArray1<f64>>,
    risks: Option<Bound<'py, PyArray1<f64>>>,
    verdict: String,
    depth: u32,
    exact: bool,
    seconds: f64,
    workers: BTreeMap<String, u64>,
    _svg: String,
}

/// One figure of each column, with NaN for a full one.
fn figures(advice: &Advice, figure: fn(ColumnAdvice) -> Option<f64>) -> [f64; SIZE] {
    advice
        .columns
        .map(|column| figure(column).unwrap_or(f64::NAN))
}

#[pyfunction]
pub(crate) fn solve<'py>(
    py: Python<'py>,
    position: &Position,
    settings: &Settings,
    cluster: &Cluster,
    risk: bool,
) -> PyResult<AdviceFields<'py>> {
    let position = &position.inner;
    let mut settings = settings.for_mode(position.rules().mode())?;
    settings.skips_risk = !risk;
    let answer = interruptible(py, |stop| {
        cluster
            .solve(position, &settings, stop)
            .map_err(solve_error)
    })?;
    let advice = &answer.advice;
    let array = |figure| PyArray1::from_slice(py, &figures(advice, figure));
    let verdict = serde_json::to_value(advice.verdict).map_err(runtime_error)?;
    Ok(AdviceFields {
        best_column: advice.best_column.index(),
        values: array(|column| column.value),
        std_errors: array(|column| column.std_error),
        risks: risk.then(|| array(|column| column.game_over)),
        verdict: verdict.as_str().unwrap_or_default().into(),
        depth: advice.depth,
        exact: advice.exact,
        seconds: answer.seconds,
        workers: answer
            .workers
            .iter()
            .map(|share| (share.name.clone(), share.tasks))
            .collect(),
        _svg: DRAWING.svg_with_advice(position, advice),
    })
}

#[pyfunction]
pub(crate) fn evaluate<'py>(
    py: Python<'py>,
    positions: &PositionArrays,
    settings: &Settings,
    cluster: &Cluster,
) -> PyResult<Bound<'py, PyArray2<f64>>> {
    let mut settings = settings.for_mode(positions.rules.mode())?;
    settings.skips_risk = true;
    let rows = interruptible(py, |stop| {
        loop {
            match values(positions, &settings, cluster, stop) {
                // The worker that was caught is now shut out.
                Err(BatchError::Tainted) => {}
                Err(BatchError::Solve(error)) => return Err(solve_error(error)),
                ended => return ended.map_err(runtime_error),
            }
        }
    })?;
    PyArray1::from_vec(py, rows.into_flattened()).reshape([positions.positions.len(), SIZE])
}

fn values(
    positions: &PositionArrays,
    settings: &search::Settings,
    cluster: &Cluster,
    stop: &Stop,
) -> Result<Vec<[f64; SIZE]>, BatchError> {
    let all = Arc::clone(&positions.positions);
    let mut rows = Vec::with_capacity(all.len());
    let questions = (0..all.len()).map(move |at| ((), all[at]));
    for answers in Batch::start(&cluster.inner, settings, questions, stop)? {
        rows.extend(answers?.into_iter().map(|((), answer)| match answer {
            Some(answer) => figures(&answer.advice, |column| column.value),
            None => [f64::NAN; SIZE],
        }));
    }
    Ok(rows)
}
