//! The games of a Gymnasium environment, and what it reports of them.

use drop7_core::hash::{GOLDEN, mix};
use drop7_core::lockstep::{Lockstep, PackedGame, SavedGame};
use drop7_core::{Column, Mode, Opening, Rules, SIZE};
use numpy::ndarray::aview2;
use numpy::{Element, PyArray1, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::cluster::kernel;
use crate::errors::value_error;
use crate::{arguments, pickles};

type Array<'py, T> = Bound<'py, PyArray1<T>>;

/// What Gymnasium is told of one game: its observation, its reward, whether it is over, and its info.
type SingleReport<'py> = (
    Observation<Bound<'py, PyArray2<u8>>, i64>,
    f64,
    bool,
    Info<Array<'py, i8>, i64, bool>,
);

/// The same of every game, as arrays.
type VectorReport<'py> = (
    Observation<Bound<'py, PyArray3<u8>>, Array<'py, i64>>,
    Array<'py, f64>,
    Array<'py, bool>,
    Info<Bound<'py, PyArray2<i8>>, Array<'py, i64>, Array<'py, bool>>,
);

#[derive(IntoPyObject)]
pub(crate) struct Observation<Board, Int> {
    board: Board,
    disc: Int,
    drops_left: Int,
    level: Int,
}

#[derive(IntoPyObject)]
pub(crate) struct Info<Mask, Int, Bool> {
    action_mask: Mask,
    score: Int,
    forfeit: Bool,
}

fn disc(game: &PackedGame) -> i64 {
    game.disc().digit().into()
}

fn drops_left(game: &PackedGame) -> i64 {
    game.clock().drops_left().into()
}

/// Later levels play alike, and a learner is better off with few.
fn level(game: &PackedGame) -> i64 {
    game.clock().level().min(Mode::LAST_LEVEL_TO_DIFFER).into()
}

fn reward(game: &PackedGame) -> f64 {
    game.last_points().into()
}

fn score(game: &PackedGame) -> i64 {
    game.score() as i64
}

fn action_mask(game: &PackedGame) -> [i8; SIZE] {
    game.board().open_columns().map(i8::from)
}

#[derive(Serialize, Deserialize)]
struct SavedEpisodes {
    mode: Mode,
    gray_chance: f64,
    opening: Opening,
    games: Vec<SavedGame>,
}

/// One game for each environment.
#[pyclass(module = "drop7._native")]
pub(crate) struct Episodes {
    rules: Rules,
    opening: Opening,
    games: Vec<PackedGame>,
    lockstep: Lockstep,
}

#[pymethods]
impl Episodes {
    #[new]
    fn new(count: usize, mode: &str, gray_chance: Option<f64>, opening: &str) -> PyResult<Self> {
        let rules = arguments::rules(arguments::mode(mode)?, gray_chance)?;
        let opening = arguments::opening(opening)?;
        Ok(Self {
            rules,
            opening,
            games: vec![PackedGame::new(rules, 0, opening); count],
            lockstep: Lockstep::new(rules, kernel()?),
        })
    }

    #[staticmethod]
    fn from_json(json: &str) -> PyResult<Self> {
        let saved: SavedEpisodes = pickles::from_json(json)?;
        let rules = Rules::new(saved.mode, saved.gray_chance).map_err(value_error)?;
        let games = saved
            .games
            .into_iter()
            .map(|game| PackedGame::restore(game, rules));
        Ok(Self {
            rules,
            opening: saved.opening,
            games: games
                .collect::<Option<_>>()
                .ok_or_else(|| value_error("the pickle has an impossible game"))?,
            lockstep: Lockstep::new(rules, kernel()?),
        })
    }

    fn to_json(&self) -> PyResult<String> {
        pickles::to_json(&SavedEpisodes {
            mode: self.rules.mode(),
            gray_chance: self.rules.gray_chance(),
            opening: self.opening,
            games: self.games.iter().map(PackedGame::save).collect(),
        })
    }

    /// The drops of the longest level.
    #[getter]
    fn most_drops(&self) -> u32 {
        self.rules.mode().drops_in(1)
    }

    /// Starts the games at `places` anew, each with its seed or else with the one after its last.
    #[pyo3(signature = (places, seeds = None))]
    fn restart(
        &mut self,
        places: PyReadonlyArray1<'_, i64>,
        seeds: Option<Vec<Option<i128>>>,
    ) -> PyResult<()> {
        for &place in places.as_slice()? {
            let seed = seeds.as_ref().and_then(|seeds| seeds[place as usize]);
            self.restart_one(place as usize, seed)?;
        }
        Ok(())
    }

    fn restart_one(&mut self, place: usize, seed: Option<i128>) -> PyResult<()> {
        let game = &mut self.games[place];
        let seed = match seed {
            Some(seed) => arguments::seed(seed)?,
            None => mix(game.seed().wrapping_add(GOLDEN)),
        };
        *game = PackedGame::new(self.rules, seed, self.opening);
        Ok(())
    }

    /// `actions` has one column for each game. If any is out of range, no game moves.
    fn play(&mut self, py: Python<'_>, actions: PyReadonlyArray1<'_, i64>) -> PyResult<()> {
        let actions = actions.as_slice()?;
        if let Some(&action) = actions
            .iter()
            .find(|action| !(0..SIZE as i64).contains(action))
        {
            return Err(arguments::bad_column(action));
        }
        let columns = actions.iter().map(|&action| Column::ALL[action as usize]);
        py.detach(|| self.lockstep.play(&mut self.games, columns));
        Ok(())
    }

    fn play_one<'py>(&mut self, py: Python<'py>, action: i64) -> PyResult<SingleReport<'py>> {
        self.lockstep
            .play(&mut self.games[..1], [arguments::column(action)?]);
        Ok(self.report_one(py, 0))
    }

    fn report_one<'py>(&self, py: Python<'py>, place: usize) -> SingleReport<'py> {
        let game = &self.games[place];
        let observation = Observation {
            board: PyArray2::from_array(py, &aview2(&game.board().digits())),
            disc: disc(game),
            drops_left: drops_left(game),
            level: level(game),
        };
        let info = Info {
            action_mask: PyArray1::from_slice(py, &action_mask(game)),
            score: score(game),
            forfeit: game.is_forfeit(),
        };
        (observation, reward(game), game.is_over(), info)
    }

    fn report<'py>(&self, py: Python<'py>) -> PyResult<VectorReport<'py>> {
        let count = self.games.len();
        let boards = Vec::from_iter(self.games.iter().map(|game| game.board().digits()));
        let masks = Vec::from_iter(self.games.iter().map(action_mask));
        let observation = Observation {
            board: PyArray1::from_vec(py, boards.into_flattened().into_flattened())
                .reshape([count, SIZE, SIZE])?,
            disc: self.array(py, disc),
            drops_left: self.array(py, drops_left),
            level: self.array(py, level),
        };
        let info = Info {
            action_mask: PyArray1::from_vec(py, masks.into_flattened()).reshape([count, SIZE])?,
            score: self.array(py, score),
            forfeit: self.array(py, PackedGame::is_forfeit),
        };
        Ok((
            observation,
            self.array(py, reward),
            self.array(py, PackedGame::is_over),
            info,
        ))
    }

    /// Whether each game has had that many steps. A forfeit is one.
    fn have_lasted<'py>(&self, py: Python<'py>, steps: u64) -> Array<'py, bool> {
        self.array(py, |game| {
            u64::from(game.moves()) + u64::from(game.is_forfeit()) >= steps
        })
    }
}

impl Episodes {
    fn array<'py, T: Element>(
        &self,
        py: Python<'py>,
        of: impl Fn(&PackedGame) -> T,
    ) -> Array<'py, T> {
        PyArray1::from_iter(py, self.games.iter().map(of))
    }
}
