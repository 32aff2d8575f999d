//! Works out what was played from the board that it left.

use drop7_core::internal::{Outcome, outcomes};
use drop7_core::{Board, Clock, Column, Disc, Grid, Position, Step};
use serde::Serialize;

use crate::preview::MOST_OUTCOMES;
use crate::{Input, InputError, Session, View};

/// What a screen shows, once nothing moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    /// The board.
    pub board: Board,
    /// The disc in hand.
    pub disc: Disc,
    /// The drops left and the length of the level, if they could be read.
    pub clock: Option<Clock>,
}

/// How a sighting stands to the game so far.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Observation {
    /// It shows the present position.
    Unchanged,
    /// A drop in this column leads to it, and has been entered.
    Moved(Column),
    /// No drop leads to it. Nothing has been entered.
    Unexplained,
}

/// The columns in the order in which a player who was `advised` is likely to have played them.
pub fn likeliest_first(advised: Option<Column>) -> Vec<Column> {
    advised.into_iter().chain(Column::CENTRE_FIRST).collect()
}

/// The chance of the likeliest way for the drop to leave `grid`, and the numbers that it shows.
fn numbers_for(position: &Position, column: Column, grid: &Grid) -> Option<(f64, Vec<Input>)> {
    let outcome = outcomes(position, column, Some(grid), 1).pop()?;
    Some((outcome.chance, outcome.numbers_for(grid)?.into_iter().map(Input::Number).collect()))
}

impl Session {
    fn enter_all(&mut self, inputs: &[Input]) -> Result<Vec<Step>, InputError> {
        let (mut changed, mut steps) = (self.clone(), Vec::new());
        let mut view = changed.view()?;
        for &input in inputs {
            steps.extend(view.take(input)?);
        }
        changed.inputs.extend(inputs);
        (changed.inputs.len() <= crate::MAX_INPUTS).then_some(()).ok_or(InputError::TooLong)?;
        *self = changed;
        Ok(steps)
    }

    /// Ends the drop whose grays are opening with `grid`, by entering numbers that lead to it.
    pub fn settle(&mut self, grid: &Grid) -> Result<Vec<Step>, InputError> {
        let view = self.view()?;
        let (position, column) = view.pending().ok_or(InputError::OutOfTurn(view.prompt))?;
        let (_, numbers) = numbers_for(&position, column, grid).ok_or(InputError::Impossible)?;
        self.forget_numbers();
        self.enter_all(&numbers)
    }

    /// Enters the drop that leads to `seen`, if one of `columns` does. Of several that are as
    /// likely, the first is taken.
    pub fn observe(
        &mut self,
        seen: &Sighting,
        columns: &[Column],
    ) -> Result<Observation, InputError> {
        let view = self.view()?;
        let Some(position) = view.position() else { return Ok(Observation::Unexplained) };
        let has_ticked =
            seen.clock.is_some_and(|clock| clock.drops_left() != view.clock.drops_left());
        if (*position.board(), position.disc()) == (seen.board, seen.disc) && !has_ticked {
            return Ok(Observation::Unchanged);
        }
        let found = match self.seed {
            Some(_) => dealt_drop(&view, seen, columns),
            None => followed_drop(&position, seen, columns),
        };
        let Some((column, inputs)) = found else { return Ok(Observation::Unexplained) };
        self.enter_all(&inputs)?;
        if self.seed.is_none() {
            self.adopt(seen)?;
        }
        Ok(Observation::Moved(column))
    }

    /// Enters a drop that ends the game, if one of `columns` has more than `chance` of doing so.
    pub fn lose(&mut self, columns: &[Column], chance: f64) -> Result<bool, InputError> {
        let Some(position) = self.view()?.position() else { return Ok(false) };
        let fatal = columns.iter().find_map(|&column| {
            let mut fatal = outcomes(&position, column, None, MOST_OUTCOMES);
            fatal.retain(Outcome::is_fatal);
            let is_likely = fatal.iter().map(|outcome| outcome.chance).sum::<f64>() > chance;
            let likeliest = fatal.first().filter(|_| is_likely)?;
            let numbers = likeliest
                .numbers_for(&likeliest.example())?
                .into_iter()
                .filter(|_| self.seed.is_none());
            Some(Vec::from_iter(
                [Input::Column(column)].into_iter().chain(numbers.map(Input::Number)),
            ))
        });
        fatal.map(|inputs| self.enter_all(&inputs)).transpose().map(|steps| steps.is_some())
    }

    /// Corrects a followed game to `seen`.
    pub fn adopt(&mut self, seen: &Sighting) -> Result<(), InputError> {
        let (view, mode) = (self.view()?, self.mode);
        let clock = seen.clock.and_then(|clock| {
            // Levels of one length look alike, and the count so far tells them apart.
            let is_alike = mode.drops_in(clock.level()) == mode.drops_in(view.clock.level());
            let level = if is_alike { view.clock.level() } else { clock.level() };
            ((level, clock.drops_left()) != (view.clock.level(), view.clock.drops_left()))
                .then_some(Input::Clock { level, drops_left: Some(clock.drops_left()) })
        });
        let board = (view.grid != *seen.board.grid()).then_some(Input::Board(*seen.board.grid()));
        let disc = (view.disc != Some(seen.disc)).then_some(Input::Disc(seen.disc));
        self.enter_all(&Vec::from_iter([board, clock, disc].into_iter().flatten())).map(drop)
    }
}

fn dealt_drop(view: &View, seen: &Sighting, columns: &[Column]) -> Option<(Column, Vec<Input>)> {
    let leads_there = |column: &&Column| {
        let mut view = view.clone();
        view.take(Input::Column(**column)).is_ok()
            && (view.grid, view.disc) == (*seen.board.grid(), Some(seen.disc))
    };
    columns.iter().find(leads_there).map(|&column| (column, vec![Input::Column(column)]))
}

fn followed_drop(
    position: &Position,
    seen: &Sighting,
    columns: &[Column],
) -> Option<(Column, Vec<Input>)> {
    let (clock, rules) = (position.clock(), position.rules());
    // Where the screen shows no clock, ours may be out, and a rise sets it right.
    let other = seen.clock.is_none().then_some(if clock.drops_left() == 1 { 2 } else { 1 });
    [None].into_iter().chain(other.map(Some)).find_map(|drops_left| {
        let level = clock.level();
        let clock =
            Clock::new(rules.mode(), level, drops_left.or(Some(clock.drops_left()))).ok()?;
        let position = Position::new(*position.board(), position.disc(), clock, rules).ok()?;
        let ways = columns
            .iter()
            .rev()
            .filter_map(|&own| Some((own, numbers_for(&position, own, seen.board.grid())?)));
        let (column, (_, numbers)) = ways.max_by(|a, b| a.1.0.total_cmp(&b.1.0))?;
        let correction = drops_left.map(|_| Input::Clock { level, drops_left });
        Some((
            column,
            correction.into_iter().chain([Input::Column(column)]).chain(numbers).collect(),
        ))
    })
}
