//! What each column would leave, with the hidden numbers guessed.

use drop7_core::hash::hash_words;
use drop7_core::lockstep::{Lockstep, PackedGame};
use drop7_core::{Clock, Column, Kernel, SIZE};
use numpy::{PyArray1, PyArray2, PyArray4, PyArrayMethods};
use pyo3::prelude::*;

use crate::arguments;
use crate::cluster::kernel;
use crate::position_arrays::PositionArrays;

/// The positions whose games are held at once.
const CHUNK: usize = 128;

/// The fields of Python's `Afterstates`.
#[derive(IntoPyObject)]
pub(crate) struct AfterstateFields<'py> {
    boards: Bound<'py, PyArray4<u8>>,
    points: Bound<'py, PyArray2<i64>>,
    over: Bound<'py, PyArray2<bool>>,
    open: Bound<'py, PyArray2<bool>>,
    drops_left: Bound<'py, PyArray1<i64>>,
    level: Bound<'py, PyArray1<i64>>,
}

/// Seven results for each position, column by column.
#[derive(Default)]
struct Results {
    boards: Vec<[[u8; SIZE]; SIZE]>,
    points: Vec<i64>,
    over: Vec<bool>,
    open: Vec<bool>,
}

impl Results {
    fn of(arrays: &PositionArrays, seed: u64, kernel: Kernel) -> Self {
        let mut lockstep = Lockstep::new(arrays.rules, kernel);
        let mut results = Self::default();
        results.boards.reserve_exact(SIZE * arrays.positions.len());
        let mut games = Vec::new();
        for (first, chunk) in (0..).step_by(CHUNK).zip(arrays.positions.chunks(CHUNK)) {
            games.clear();
            for (place, position) in (first..).zip(chunk) {
                // Hashed, so that the seed of the real game guesses no better than another.
                let guess = hash_words([seed, place]);
                if let Some(position) = position {
                    games.extend([PackedGame::from_position(position, guess); SIZE]);
                }
            }
            lockstep.play(&mut games, Column::ALL.into_iter().cycle());
            let mut played = games.chunks(SIZE);
            for position in chunk {
                match position.and_then(|_| played.next()) {
                    Some(games) => results.push(games),
                    None => results.push_no_move(),
                }
            }
        }
        results
    }

    fn push(&mut self, games: &[PackedGame]) {
        self.boards
            .extend(games.iter().map(|game| game.board().digits()));
        self.points
            .extend(games.iter().map(|game| i64::from(game.last_points())));
        self.over.extend(games.iter().map(PackedGame::is_over));
        self.open
            .extend(games.iter().map(|game| !game.is_forfeit()));
    }

    fn push_no_move(&mut self) {
        self.boards.extend([[[0; SIZE]; SIZE]; SIZE]);
        self.points.extend([0; SIZE]);
        self.over.extend([true; SIZE]);
        self.open.extend([false; SIZE]);
    }
}

#[pyfunction]
pub(crate) fn afterstates<'py>(
    py: Python<'py>,
    arrays: &PositionArrays,
    seed: i128,
) -> PyResult<AfterstateFields<'py>> {
    let (seed, kernel) = (arguments::seed(seed)?, kernel()?);
    let results = py.detach(|| Results::of(arrays, seed, kernel));
    let count = arrays.positions.len();
    let mode = arrays.rules.mode();
    let next_clocks = arrays
        .positions
        .iter()
        .map(|position| position.map_or(Clock::start(mode), |own| own.clock().tick(mode)));
    let digits = results.boards.into_flattened().into_flattened();
    Ok(AfterstateFields {
        boards: PyArray1::from_vec(py, digits).reshape([count, SIZE, SIZE, SIZE])?,
        points: PyArray1::from_vec(py, results.points).reshape([count, SIZE])?,
        over: PyArray1::from_vec(py, results.over).reshape([count, SIZE])?,
        open: PyArray1::from_vec(py, results.open).reshape([count, SIZE])?,
        drops_left: PyArray1::from_iter(
            py,
            next_clocks.clone().map(|clock| clock.drops_left().into()),
        ),
        level: PyArray1::from_iter(py, next_clocks.map(|clock| clock.level().into())),
    })
}
