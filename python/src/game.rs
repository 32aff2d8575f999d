//! One game, of which Python sees only what a player does.

use drop7_core::hash::hash_words;
use drop7_core::kernel::Planes;
use drop7_core::{Column, IllegalMove, SIZE};
use drop7_session::Preview;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::arguments::{self, DRAWING};
use crate::errors::value_error;
use crate::game_record::GameRecord;
use crate::pickles;
use crate::position::{Position, array_of};

/// In a preview, the digit of an opened gray whose number cannot be told yet.
pub(crate) const UNKNOWN: u8 = 10;

/// The fields of Python's `Preview`.
#[derive(IntoPyObject)]
pub(crate) struct PreviewFields<'py> {
    points: f64,
    cleared: f64,
    opened: f64,
    risk: f64,
    board: Bound<'py, PyArray2<u8>>,
    chance: f64,
}

#[pyclass(module = "drop7._native")]
#[derive(Clone)]
pub(crate) struct Game {
    inner: drop7_core::Game,
    record: GameRecord,
    /// The level of the last position, which outlasts the game.
    #[pyo3(get)]
    level: u32,
}

impl Game {
    pub(crate) fn replay(mut record: GameRecord) -> PyResult<Self> {
        let columns = std::mem::take(&mut record.columns);
        let inner = record.start()?;
        let level = inner
            .position()
            .map_or(1, |position| position.clock().level());
        let mut game = Self {
            inner,
            record,
            level,
        };
        for column in columns {
            game.play(column)?;
        }
        Ok(game)
    }

    pub(crate) fn play(&mut self, column: Column) -> PyResult<u32> {
        let turn = self.inner.drop_disc(column).map_err(|error| match error {
            IllegalMove::Full(_) => full(column),
            _ => value_error(error),
        })?;
        self.record.columns.push(column);
        if let Some(position) = self.inner.position() {
            self.level = position.clock().level();
        }
        Ok(turn.points())
    }

    fn visible(&self) -> PyResult<&drop7_core::Position> {
        self.inner
            .position()
            .ok_or_else(|| value_error(IllegalMove::GameOver))
    }

    fn caption(&self) -> String {
        let score = drop7_text::grouped(self.score() as f64, 0);
        match self.inner.position() {
            Some(position) => format!(
                "Disc {} in hand, drops left: {}, level {}, {score} points",
                position.disc(),
                position.clock().drops_left(),
                self.level
            ),
            None => format!("Game over at level {}, {score} points", self.level),
        }
    }
}

fn full(column: Column) -> PyErr {
    value_error(format!("column {} is full", column.index()))
}

#[pymethods]
impl Game {
    /// With no `seed`, it is the app's own Sequence game.
    #[new]
    fn new(
        mode: &str,
        seed: Option<i128>,
        gray_chance: Option<f64>,
        opening: &str,
    ) -> PyResult<Self> {
        let rules = arguments::rules(arguments::mode(mode)?, gray_chance)?;
        let seed = seed.map(arguments::seed).transpose()?;
        Self::replay(GameRecord::new(rules, seed, arguments::opening(opening)?))
    }

    #[staticmethod]
    fn from_position(position: &Position, seed: i128) -> PyResult<Self> {
        Self::replay(GameRecord::resuming(
            &position.inner,
            arguments::seed(seed)?,
            0,
            0,
        ))
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        Self::replay(pickles::from_json(json)?)
    }

    fn to_json(&self) -> PyResult<String> {
        pickles::to_json(&self.record)
    }

    fn copy(&self) -> Self {
        self.clone()
    }

    /// A copy in which `seed` deals all that the player has not seen.
    pub(crate) fn redealt(&self, seed: i128) -> PyResult<Self> {
        let seed = arguments::seed(seed)?;
        match self.inner.position() {
            Some(position) => Self::replay(GameRecord::resuming(
                position,
                seed,
                self.score(),
                self.moves(),
            )),
            None => Ok(self.clone()),
        }
    }

    /// A seed that depends only on what the player sees.
    pub(crate) fn visible_hash(&self) -> u64 {
        let board = Planes::from(self.inner.board()).hash();
        hash_words([board, self.disc().into(), self.moves().into(), self.score()])
    }

    fn drop(&mut self, column: i64) -> PyResult<u32> {
        self.play(arguments::column(column)?)
    }

    fn preview<'py>(&self, py: Python<'py>, column: i64) -> PyResult<PreviewFields<'py>> {
        let column = arguments::column(column)?;
        let preview = Preview::new(self.visible()?, column).ok_or_else(|| full(column))?;
        let likeliest = &preview.endings[0];
        let digits = likeliest
            .grid
            .chars()
            .map(|sign| sign.to_digit(10).map_or(UNKNOWN, |digit| digit as u8));
        Ok(PreviewFields {
            points: preview.points,
            cleared: preview.cleared,
            opened: preview.opened,
            risk: preview.risk,
            board: PyArray1::from_iter(py, digits).reshape([SIZE, SIZE])?,
            chance: likeliest.chance,
        })
    }

    fn position(&self) -> PyResult<Position> {
        self.visible().map(|&position| position.into())
    }

    fn text(&self) -> String {
        DRAWING.text(self.inner.board().grid(), &self.caption())
    }

    fn svg(&self) -> String {
        let in_hand = self.inner.position().map(drop7_core::Position::disc);
        DRAWING.svg(self.inner.board().grid(), in_hand, &self.caption())
    }

    #[getter]
    fn board<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray2<u8>> {
        array_of(py, self.inner.board().grid())
    }

    #[getter]
    fn disc(&self) -> u32 {
        self.inner
            .position()
            .map_or(0, |position| position.disc().digit())
    }

    #[getter]
    fn drops_left(&self) -> u32 {
        self.inner
            .position()
            .map_or(0, |position| position.clock().drops_left())
    }

    #[getter]
    fn score(&self) -> u64 {
        let before = self.record.resumed.map_or(0, |resumed| resumed.score);
        before.saturating_add(self.inner.score())
    }

    #[getter]
    fn moves(&self) -> u32 {
        let before = self.record.resumed.map_or(0, |resumed| resumed.moves);
        before.saturating_add(self.inner.moves())
    }

    #[getter]
    fn over(&self) -> bool {
        self.inner.position().is_none()
    }

    #[getter]
    fn open_columns(&self) -> Vec<usize> {
        let open = self
            .inner
            .position()
            .into_iter()
            .flat_map(|position| position.board().open_columns());
        open.map(Column::index).collect()
    }

    #[getter]
    fn mode(&self) -> String {
        self.record.mode.to_string()
    }

    #[getter]
    fn gray_chance(&self) -> f64 {
        self.record.gray_chance
    }

    #[getter]
    fn seed(&self) -> Option<u64> {
        self.record.seed.filter(|_| self.record.resumed.is_none())
    }
}
