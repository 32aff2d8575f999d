//! What a pickle holds: JSON that carries its format's version.

use pyo3::PyResult;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::errors::{runtime_error, value_error};

/// The format that this release writes. It reads every earlier one too.
const VERSION: u32 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u32,
    #[serde(flatten)]
    state: &'a T,
}

#[derive(Deserialize)]
struct Header {
    version: u32,
}

pub(crate) fn to_json(state: &impl Serialize) -> PyResult<String> {
    let version = VERSION;
    serde_json::to_string(&Versioned { version, state }).map_err(runtime_error)
}

pub(crate) fn from_json<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    let damaged = |error| value_error(format!("the pickle is damaged: {error}"));
    let Header { version } = serde_json::from_str(json).map_err(damaged)?;
    if version > VERSION {
        return Err(value_error(format!(
            "the pickle has format version {version}, which this drop7 cannot read; update drop7"
        )));
    }
    serde_json::from_str(json).map_err(damaged)
}
