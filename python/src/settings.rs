//! How to search.

use std::path::PathBuf;
use std::time::Duration;

use drop7_core::Mode;
use drop7_core::network::Network;
use drop7_core::search::{self, Budget, Objective};
use pyo3::prelude::*;

use crate::arguments::count;
use crate::errors::{file_error, value_error};

/// The command's search flags.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct Settings(search::Settings);

#[pymethods]
impl Settings {
    #[new]
    fn new(
        objective: &str,
        depth: Option<i64>,
        budget: Option<i64>,
        time: Option<f64>,
        exact: bool,
        network: Option<PathBuf>,
    ) -> PyResult<Self> {
        let mut settings = search::Settings::new(objective.parse().map_err(value_error)?);
        settings.depth = depth.map(count);
        settings.time = time.map(seconds).transpose()?;
        settings.budget = match (budget, exact) {
            (Some(_), true) => return Err(value_error("an exact search takes no budget")),
            (Some(budget), false) => {
                Some(Budget::try_from(budget.max(0) as u64).map_err(value_error)?)
            }
            (None, true) => Some(Budget::EXACT),
            (None, false) => None,
        };
        if let Some(path) = network {
            if settings.objective != Objective::Game {
                return Err(value_error("only the objective 'game' uses a network"));
            }
            let bytes = drop7_storage::read(&path, Network::MAX_FILE_BYTES).map_err(file_error)?;
            let network = Network::from_bytes(&bytes);
            settings.network =
                Some(network.map_err(|error| value_error(format!("{path:?}: {error}")))?);
        }
        Ok(Self(settings))
    }
}

impl Settings {
    /// The settings, if they suit a game of `mode`.
    pub(crate) fn for_mode(&self, mode: Mode) -> PyResult<search::Settings> {
        self.0.check(mode).map_err(value_error)?;
        Ok(self.0.clone())
    }
}

fn seconds(time: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(time).map_err(|_| {
        value_error(format!(
            "the time is in seconds, from 0 to 86,400, not {time}"
        ))
    })
}
