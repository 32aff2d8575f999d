//! One position, from text, an array or a picture.

use std::path::{Path, PathBuf};

use drop7_core::{Board, Cell, Disc, Grid, ReadError, SIZE};
use drop7_session::{BadBoardInput, BadGiven, BoardInput};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use numpy::ndarray::aview2;
use numpy::{PyArray2, PyReadonlyArray2, PyReadonlyArray3, PyUntypedArrayMethods};
use pyo3::prelude::*;

use crate::arguments;
use crate::errors::{file_error, in_mode, value_error};

/// What messages call a file's contents that came with no name.
const UNNAMED: &str = "board";

/// The board of 49 `digits`. A message names the cell as NumPy indexes it.
pub(crate) fn board_of(digits: &[u8]) -> Result<Board, String> {
    let mut grid = Grid::EMPTY;
    for (cell, &digit) in Cell::all().zip(digits) {
        grid[cell] = Disc::from_digit(digit.into());
    }
    Board::try_from(grid).map_err(|fault| {
        let place = fault.cell.index();
        format!(
            "cell [{}, {}]: {}",
            place / SIZE,
            place % SIZE,
            fault.unrest
        )
    })
}

pub(crate) fn array_of<'py>(py: Python<'py>, grid: &Grid) -> Bound<'py, PyArray2<u8>> {
    let mut rows = [[0; SIZE]; SIZE];
    for (cell, digit) in Cell::all().zip(rows.as_flattened_mut()) {
        *digit = grid[cell].map_or(0, Disc::digit) as u8;
    }
    PyArray2::from_array(py, &aview2(&rows))
}

/// The digit of the disc in hand that has this `name`, such as "4" or "gray".
#[pyfunction]
pub(crate) fn disc_digit(name: &str) -> PyResult<u32> {
    name.parse().map(Disc::digit).map_err(value_error)
}

/// What is known of a position besides its board. Each method adds a board.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct Given(drop7_session::Given);

#[pymethods]
impl Given {
    #[new]
    fn new(
        disc: Option<i64>,
        drops_left: Option<i64>,
        level: Option<i64>,
        mode: Option<&str>,
        gray_chance: Option<f64>,
    ) -> PyResult<Self> {
        Ok(Self(drop7_session::Given {
            mode: mode.map(arguments::mode).transpose()?,
            is_mode_assumed: false,
            gray_chance,
            disc: disc.map(arguments::disc).transpose().map_err(value_error)?,
            level: level.map(arguments::count),
            drops_left: drops_left.map(arguments::count),
        }))
    }

    fn on_array(&self, digits: PyReadonlyArray2<'_, u8>) -> PyResult<Position> {
        Position::new(board_of(digits.as_slice()?).map_err(value_error)?, self.0)
    }

    fn on_text(&self, text: &str) -> PyResult<Position> {
        Position::read(BoardInput::from_typed(text, self.0))
    }

    fn on_file(&self, py: Python<'_>, path: PathBuf) -> PyResult<Position> {
        py.detach(|| Position::read(BoardInput::from_file(&path, self.0)))
    }

    fn on_bytes(&self, py: Python<'_>, bytes: &[u8]) -> PyResult<Position> {
        py.detach(|| Position::read(BoardInput::from_bytes(Path::new(UNNAMED), bytes, self.0)))
    }

    /// `pixels` are RGB. They go to the reader as a PNG, and so meet its limits.
    fn on_pixels(&self, py: Python<'_>, pixels: PyReadonlyArray3<'_, u8>) -> PyResult<Position> {
        let [height, width] = [0, 1].map(|axis| pixels.shape()[axis] as u32);
        let pixels = pixels.as_slice()?;
        let mut png = Vec::new();
        py.detach(|| {
            PngEncoder::new(&mut png).write_image(pixels, width, height, ExtendedColorType::Rgb8)
        })
        .map_err(value_error)?;
        self.on_bytes(py, &png)
    }
}

/// All that a player sees before a move.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct Position {
    pub(crate) inner: drop7_core::Position,
    #[pyo3(get)]
    mode_assumed: bool,
}

impl Position {
    fn new(board: Board, given: drop7_session::Given) -> PyResult<Self> {
        let mode = given.mode.unwrap_or_default();
        arguments::rules(mode, given.gray_chance)?;
        let inner = given.position(board).map_err(|error| match error {
            BadGiven::NoDisc => value_error(
                "no disc in hand is given or pictured; give disc=1 to 7, or 8 for a gray",
            ),
            BadGiven::Position(error) => value_error(in_mode(mode, error)),
            BadGiven::Rules(error) => value_error(error),
        })?;
        Ok(Self {
            inner,
            mode_assumed: given.is_mode_assumed,
        })
    }

    fn read(input: Result<BoardInput, BadBoardInput>) -> PyResult<Self> {
        let input = input.map_err(|error| match error {
            BadBoardInput::File(error) => file_error(error),
            BadBoardInput::Text(ReadError::Slip { .. }) => {
                value_error(format!("counting from 1, {error}"))
            }
            _ => value_error(error),
        })?;
        Self::new(input.board, input.given)
    }
}

impl From<drop7_core::Position> for Position {
    fn from(inner: drop7_core::Position) -> Self {
        Self {
            inner,
            mode_assumed: false,
        }
    }
}

#[pymethods]
impl Position {
    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u8>> {
        array_of(py, self.inner.board().grid())
    }

    #[getter]
    fn disc(&self) -> u32 {
        self.inner.disc().digit()
    }

    #[getter]
    fn drops_left(&self) -> u32 {
        self.inner.clock().drops_left()
    }

    #[getter]
    fn level(&self) -> u32 {
        self.inner.clock().level()
    }

    #[getter]
    fn mode(&self) -> String {
        self.inner.rules().mode().to_string()
    }
}
