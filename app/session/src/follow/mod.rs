//! Works out what was played from the board that it left.

mod continuity;
mod corrections;
mod follower;
mod mode;
mod recent_games;
mod request;
mod rhythm;

use drop7_core::outcomes::{Outcome, outcomes};
use drop7_core::{Board, Clock, Column, Disc, Grid, Position, Step};
pub use follower::{Follower, News, Source};
pub use recent_games::RecentGames;
pub use request::FollowRequest;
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

impl Sighting {
    /// Whether the screen could be showing `position`.
    pub fn shows(&self, position: &Position) -> bool {
        let is_on_time = |clock: Clock| clock.drops_left() == position.clock().drops_left();
        (*position.board(), position.disc()) == (self.board, self.disc)
            && self.clock.is_none_or(is_on_time)
    }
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
    /// It shows that the Sequence deal has other numbers, which the game now goes by.
    Corrected,
    /// It is of another game, which has been started in this one's place.
    NewGame,
}

/// The columns in the order in which a player who was `advised` is likely to have played them.
pub fn likeliest_first(advised: Option<Column>) -> Vec<Column> {
    advised.into_iter().chain(Column::CENTRE_FIRST).collect()
}

/// The chance of the likeliest way for the drop to leave `grid`, and the numbers that it shows.
fn numbers_for(position: &Position, column: Column, grid: &Grid) -> Option<(f64, Vec<Input>)> {
    let outcome = outcomes(position, column, Some(grid), 1).pop()?;
    let numbers = outcome.numbers_for(grid)?.into_iter().map(Input::Number);
    Some((outcome.chance, numbers.collect()))
}

impl Session {
    /// Ends the drop whose grays are opening with `grid`, by entering numbers that lead to it.
    pub fn settle(&mut self, grid: &Grid) -> Result<Vec<Step>, InputError> {
        let view = self.view()?;
        let (position, column) = view.pending().ok_or(InputError::OutOfTurn(view.prompt))?;
        let (_, numbers) = numbers_for(&position, column, grid).ok_or(InputError::Impossible)?;
        self.forget_numbers();
        self.enter_all(&numbers)
    }

    /// Enters the drop that leads to `seen`, if one of `columns` does. If several do, the likeliest is
    /// entered as uncertain. The first of `columns` counts as the one that was advised.
    pub fn observe(
        &mut self,
        seen: &Sighting,
        columns: &[Column],
    ) -> Result<Observation, InputError> {
        let view = self.view()?;
        let Some(position) = view.position() else {
            return Ok(Observation::Unexplained);
        };
        if seen.shows(&position) {
            return Ok(Observation::Unchanged);
        }
        let found = match self.seed {
            Some(_) => dealt_drop(&view, seen, columns),
            None => followed_drop(&view, &position, seen, columns),
        };
        let Some((column, inputs)) = found else {
            return Ok(Observation::Unexplained);
        };
        self.enter_all(&inputs)?;
        if self.seed.is_none() {
            self.adopt(seen)?;
        }
        Ok(Observation::Moved(column))
    }

    /// Enters a drop that ends the game, if one of `columns` has more than `chance` of doing so.
    pub fn lose(&mut self, columns: &[Column], chance: f64) -> Result<bool, InputError> {
        let Some(position) = self.view()?.position() else {
            return Ok(false);
        };
        let numbers_to_lose = |column| {
            let mut fatal = outcomes(&position, column, None, MOST_OUTCOMES);
            fatal.retain(Outcome::is_fatal);
            let total: f64 = fatal.iter().map(|outcome| outcome.chance).sum();
            let likeliest = fatal.first().filter(|_| total > chance)?;
            let numbers = likeliest.numbers_for(&likeliest.example())?.into_iter();
            Some((
                total,
                Vec::from_iter(numbers.filter(|_| self.seed.is_none()).map(Input::Number)),
            ))
        };
        let Some((_, inputs)) = likeliest_drop(columns, numbers_to_lose) else {
            return Ok(false);
        };
        self.enter_all(&inputs).map(|_| true)
    }

    /// Goes on from a board that no drop leads to: in this game if it may be, or else in a new one.
    pub fn jump_to(
        &mut self,
        seen: &Sighting,
        columns: &[Column],
    ) -> Result<Observation, InputError> {
        if self.real_deal {
            return match self.learn(seen, columns)? {
                Observation::Unexplained => Err(InputError::OffTheDeal),
                learned => Ok(learned),
            };
        }
        let is_new = self.is_left_by(seen.board.grid())?;
        if is_new && self.seed.is_none() {
            self.inputs.clear();
        }
        self.adopt(seen)?;
        Ok(if is_new {
            Observation::NewGame
        } else {
            Observation::Unexplained
        })
    }

    /// Corrects a followed game to `seen`.
    pub fn adopt(&mut self, seen: &Sighting) -> Result<(), InputError> {
        let view = self.view()?;
        let mut inputs = Vec::new();
        if view.grid != seen.board.into() {
            inputs.push(Input::Board(seen.board.into()));
        }
        if let Some(clock) = seen.clock {
            // Levels of one length look alike, and the count so far tells them apart.
            let is_alike =
                self.mode.drops_in(clock.level()) == self.mode.drops_in(view.clock.level());
            if !is_alike || clock.drops_left() != view.clock.drops_left() {
                let level = if is_alike {
                    view.clock.level()
                } else {
                    clock.level()
                };
                inputs.push(Input::Clock {
                    level,
                    drops_left: Some(clock.drops_left()),
                });
            }
        }
        if view.disc != Some(seen.disc) {
            inputs.push(Input::Disc(seen.disc));
        }
        self.enter_all(&inputs).map(drop)
    }
}

/// How many times as likely a player is to play the advised column as any one other.
const ADVICE_ODDS: f64 = 10.0;

/// The likeliest of `columns` that can explain what was seen, and its inputs. `explain` gives the
/// chance that a drop in a column does so, and the numbers that it must show.
fn likeliest_drop(
    columns: &[Column],
    explain: impl Fn(Column) -> Option<(f64, Vec<Input>)>,
) -> Option<(Column, Vec<Input>)> {
    let tried = Column::CENTRE_FIRST
        .into_iter()
        .rev()
        .filter(|column| columns.contains(column));
    let ways = Vec::from_iter(tried.filter_map(|column| {
        let (chance, numbers) = explain(column)?;
        let odds = if column == columns[0] {
            ADVICE_ODDS
        } else {
            1.0
        };
        Some((odds * chance, column, numbers))
    }));
    let drop = if ways.len() > 1 {
        Input::LikelyColumn
    } else {
        Input::Column
    };
    let (_, column, numbers) = ways.into_iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some((column, [drop(column)].into_iter().chain(numbers).collect()))
}

fn dealt_drop(view: &View, seen: &Sighting, columns: &[Column]) -> Option<(Column, Vec<Input>)> {
    likeliest_drop(columns, |column| {
        let mut view = view.clone();
        view.take(Input::Column(column)).ok()?;
        ((view.grid, view.disc) == (*seen.board.grid(), Some(seen.disc))).then(|| (1.0, Vec::new()))
    })
}

fn followed_drop(
    view: &View,
    position: &Position,
    seen: &Sighting,
    columns: &[Column],
) -> Option<(Column, Vec<Input>)> {
    let drop_from =
        |position| likeliest_drop(columns, |own| numbers_for(position, own, seen.board.grid()));
    let found = drop_from(position);
    if found.is_some() || seen.clock.is_some() {
        return found;
    }
    // Where the screen shows no clock, ours may be out, and a rise sets it right.
    let rules = position.rules();
    let drops_left = if position.clock().drops_left() == 1 {
        2
    } else {
        1
    };
    let clock = Clock::new(rules.mode(), position.clock().level(), Some(drops_left)).ok()?;
    let corrected = Position::new(*position.board(), position.disc(), clock, rules).ok()?;
    let (column, drop) = drop_from(&corrected)?;
    let reset = rhythm::reset_clock(view, rules.mode(), drops_left);
    Some((column, [reset, drop].concat()))
}
