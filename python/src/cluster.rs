//! This machine's threads, and any workers.

use drop7_coordinator::{Adviser, Answer, DiscoveryOptions, SolveError, Stop, household};
use drop7_core::search::{Settings, Table};
use drop7_core::{Kernel, Position};
use drop7_jobs::pool::{Machine, chosen_kernel, cores};
use parking_lot::Mutex;
use pyo3::prelude::*;

use crate::errors::{runtime_error, value_error};

const SLIGHT_SECONDS: f64 = 0.05;

/// The machines that do a call's work. Its workers stay connected while it lives.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct Cluster {
    pub(crate) inner: drop7_coordinator::Cluster,
    /// Left by a slight search, which would notice the time that making an adviser takes.
    spare_adviser: Mutex<Option<Adviser>>,
}

impl Cluster {
    pub(crate) fn solve(
        &self,
        position: &Position,
        settings: &Settings,
        stop: &Stop,
    ) -> Result<Answer, SolveError> {
        let spare = self.spare_adviser.lock().take();
        let mut adviser = spare.unwrap_or_else(|| Adviser::new(&self.inner));
        let answer = adviser.solve(position, settings, stop, &mut |_| {})?;
        // After a longer search it holds a large table.
        if answer.seconds < SLIGHT_SECONDS {
            *self.spare_adviser.lock() = Some(adviser);
        }
        Ok(answer)
    }
}

#[pymethods]
impl Cluster {
    /// With no list of `workers` it uses none, and with an empty one all that have the join code.
    #[new]
    fn new(threads: Option<i64>, workers: Option<Vec<String>>) -> PyResult<Self> {
        let least = usize::from(workers.is_none());
        let threads = threads.map_or(Ok(cores()), usize::try_from).ok();
        let threads = threads
            .filter(|count| (least..=Machine::MAX_THREADS).contains(count))
            .ok_or_else(|| {
                value_error(format!(
                    "threads must be from 1 to {}, or 0 with workers",
                    Machine::MAX_THREADS
                ))
            })?;
        let discovery = workers.map(discovery).transpose()?.unwrap_or_default();
        let cluster =
            drop7_coordinator::Cluster::start(threads, kernel()?, Table::DEFAULT_BYTES, discovery)?;
        Ok(Self {
            inner: cluster,
            spare_adviser: Mutex::default(),
        })
    }

    /// A sentence on each worker that cannot be used.
    fn troubles(&self) -> Vec<String> {
        let troubles = self.inner.workers().into_iter().filter_map(|worker| {
            let trouble = worker.trouble?;
            Some(format!(
                "cannot use the worker at {} ({trouble}): {}",
                worker.address,
                trouble.remedy()
            ))
        });
        troubles.collect()
    }
}

fn discovery(names: Vec<String>) -> PyResult<DiscoveryOptions> {
    let names = names.iter().map(|name| drop7_proto::parse_worker(name));
    let names = names.collect::<Result<Vec<_>, _>>().map_err(value_error)?;
    let folder = household::settings_folder();
    let code = household::code(folder.as_deref()).map_err(value_error)?;
    if names.is_empty() && code.is_none() {
        return Err(runtime_error(
            "this account has no join code to find workers by; run `drop7 pair`, set DROP7_CODE, or list their addresses",
        ));
    }
    Ok(household::discovery(names, code, folder.as_deref()))
}

pub(crate) fn kernel() -> PyResult<Kernel> {
    chosen_kernel().map_err(|error| value_error(format!("DROP7_SIMD: {error}")))
}
