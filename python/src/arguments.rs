//! Python's plain values, checked and turned into the game's.

use drop7_core::{Column, Disc, Mode, Opening, Rules};
use drop7_session::drawing::Drawing;
use pyo3::{PyErr, PyResult};

use crate::errors::value_error;

/// Python counts columns from 0.
pub(crate) const DRAWING: Drawing = Drawing { first_column: 0 };

pub(crate) fn column(index: i64) -> PyResult<Column> {
    let column = usize::try_from(index)
        .ok()
        .and_then(|index| Column::ALL.get(index));
    column.copied().ok_or_else(|| bad_column(index))
}

pub(crate) fn bad_column(index: i64) -> PyErr {
    value_error(format!("a column is from 0 to 6, not {index}"))
}

pub(crate) fn disc(digit: i64) -> Result<Disc, String> {
    Disc::from_digit(count(digit))
        .filter(|&disc| disc != Disc::Cracked)
        .ok_or_else(|| format!("a disc is from 1 to 7, or 8 for a gray, not {digit}"))
}

/// A number that counts from 1. One that does not fit becomes 0, which its own check then refuses.
pub(crate) fn count(number: i64) -> u32 {
    u32::try_from(number).unwrap_or(0)
}

pub(crate) fn seed(number: i128) -> PyResult<u64> {
    u64::try_from(number)
        .map_err(|_| value_error(format!("a seed is from 0 to 2**64 - 1, not {number}")))
}

pub(crate) fn mode(name: &str) -> PyResult<Mode> {
    name.parse().map_err(value_error)
}

pub(crate) fn opening(name: &str) -> PyResult<Opening> {
    name.parse().map_err(value_error)
}

pub(crate) fn rules(mode: Mode, gray_chance: Option<f64>) -> PyResult<Rules> {
    let Some(gray_chance) = gray_chance else {
        return Ok(mode.into());
    };
    let rules = Rules::new(mode, gray_chance).map_err(value_error)?;
    if rules.gray_chance() != gray_chance {
        return Err(value_error(
            "Hardcore deals no grays, so gray_chance needs mode 'normal' or 'sequence'",
        ));
    }
    Ok(rules)
}
