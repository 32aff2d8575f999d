//! drop7's errors, as Python's usual exceptions.

use std::fmt::Display;
use std::io;

use drop7_coordinator::{RunError, SolveError};
use drop7_core::{BadPosition, Mode};
use drop7_storage::StorageError;
use pyo3::PyErr;
use pyo3::exceptions::{PyConnectionError, PyRuntimeError, PyValueError};

pub(crate) fn value_error(why: impl Display) -> PyErr {
    PyValueError::new_err(why.to_string())
}

pub(crate) fn runtime_error(why: impl Display) -> PyErr {
    PyRuntimeError::new_err(why.to_string())
}

/// The mode is named, since the default one is a common cause.
pub(crate) fn in_mode(mode: Mode, error: BadPosition) -> String {
    match error {
        BadPosition::DropsLeft { .. } | BadPosition::Disc => format!("with mode='{mode}', {error}"),
        _ => error.to_string(),
    }
}

/// What the system refused is the `OSError` of its kind, such as `FileNotFoundError`.
pub(crate) fn file_error(error: StorageError) -> PyErr {
    match &error {
        StorageError::Read(_, cause) => io::Error::new(cause.kind(), error.to_string()).into(),
        _ => value_error(error),
    }
}

pub(crate) fn run_error(error: RunError) -> PyErr {
    match error {
        RunError::NoWorkers => PyConnectionError::new_err(
            "no worker can be used, and threads=0 leaves every task to workers; see `drop7 status`, or allow a thread",
        ),
        _ => runtime_error(error),
    }
}

pub(crate) fn solve_error(error: SolveError) -> PyErr {
    match error {
        SolveError::Halt(error) => run_error(error),
        _ => value_error(error),
    }
}
