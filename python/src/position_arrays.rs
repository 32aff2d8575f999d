//! Many positions, from arrays.

use std::sync::Arc;

use drop7_core::{BadPosition, Clock, Position, Rules, SIZE};
use numpy::{PyReadonlyArray1, PyReadonlyArray3};
use pyo3::prelude::*;

use crate::arguments;
use crate::errors::{in_mode, value_error};
use crate::position::board_of;

/// Ctrl-C is looked for after this many positions, which take some tens of milliseconds.
const CHUNK: usize = 1 << 17;

/// Checked positions. `None` is a board with no open column, as a game can end on.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct PositionArrays {
    pub(crate) positions: Arc<Vec<Option<Position>>>,
    pub(crate) rules: Rules,
}

#[pymethods]
impl PositionArrays {
    /// The arrays are contiguous, and of one length.
    #[new]
    fn new(
        py: Python<'_>,
        boards: PyReadonlyArray3<'_, u8>,
        discs: PyReadonlyArray1<'_, i64>,
        drops_left: Option<PyReadonlyArray1<'_, i64>>,
        levels: PyReadonlyArray1<'_, i64>,
        mode: &str,
        gray_chance: Option<f64>,
    ) -> PyResult<Self> {
        let rules = arguments::rules(arguments::mode(mode)?, gray_chance)?;
        let (boards, _) = boards.as_slice()?.as_chunks::<{ SIZE * SIZE }>();
        let (discs, levels) = (discs.as_slice()?, levels.as_slice()?);
        let drops_left = drops_left
            .as_ref()
            .map(|array| array.as_slice())
            .transpose()?;
        let mut positions = Vec::with_capacity(boards.len());
        for first in (0..boards.len()).step_by(CHUNK) {
            py.check_signals()?;
            py.detach(|| {
                for at in first..boards.len().min(first + CHUNK) {
                    let left = drops_left.map(|all| all[at]);
                    let position = position(&boards[at], discs[at], left, levels[at], rules);
                    positions.push(
                        position.map_err(|why| value_error(format!("position {at}: {why}")))?,
                    );
                }
                PyResult::Ok(())
            })?;
        }
        Ok(Self {
            positions: Arc::new(positions),
            rules,
        })
    }
}

fn position(
    digits: &[u8],
    disc: i64,
    drops_left: Option<i64>,
    level: i64,
    rules: Rules,
) -> Result<Option<Position>, String> {
    let board = board_of(digits)?;
    let disc = arguments::disc(disc)?;
    let position = Clock::new(
        rules.mode(),
        arguments::count(level),
        drops_left.map(arguments::count),
    )
    .and_then(|clock| Position::new(board, disc, clock, rules));
    match position {
        Ok(position) => Ok(Some(position)),
        Err(BadPosition::GameOver) => Ok(None),
        Err(error) => Err(in_mode(rules.mode(), error)),
    }
}
