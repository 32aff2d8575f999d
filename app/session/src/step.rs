//! One step of a game on the page, which keeps the session and sends it with each request.

use drop7_core::{Board, Cell, Clock, Column, Disc, Grid, Mode, ReadError};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Entry, Input, InputError, Observation, Preview, Session, Sighting, likeliest_first};

/// Why a step cannot be taken.
#[derive(Debug, thiserror::Error)]
pub enum BadStep {
    /// The pasted text is no board.
    #[error(transparent)]
    Text(#[from] ReadError),
    /// An input does not fit the game.
    #[error(transparent)]
    Input(#[from] InputError),
}

/// What the page asks of a game. The parts apply in this order.
#[derive(Deserialize)]
pub struct StepRequest {
    #[serde(rename = "sitting")]
    session: Session,
    /// The mode that a picture shows. If the game cannot look like that, another is begun.
    pictured_mode: Option<Mode>,
    /// The board in that picture, which tells whether it is of this game.
    pictured_grid: Option<Grid>,
    /// The level that was read from that picture. The answer has it as a level of this game.
    pictured_level: Option<u32>,
    input: Option<Entry>,
    /// Pasted board text, in place of an input.
    text: Option<String>,
    /// The board that the drop under way left.
    settled: Option<Grid>,
    seen: Option<WatchedScreen>,
    /// The watched game has left the screen, most likely after a drop in this column. If a drop can
    /// end the game, it is entered.
    vanished: Option<Column>,
    /// Inputs to enter for as long as they fit.
    #[serde(default)]
    replay: Vec<Entry>,
    /// What the app shows in some cells after the drop under way. The answer has the columns that can leave that.
    #[serde(default)]
    shown_cells: Vec<(Cell, char)>,
}

/// What a watched screen shows.
#[derive(Deserialize)]
struct WatchedScreen {
    grid: Board,
    disc: Disc,
    level: Option<u32>,
    drops_left: Option<u32>,
    /// The column that was most likely played.
    advised: Option<Column>,
    /// Whether to take it as a correction or a new game if no drop leads to it.
    #[serde(default)]
    insist: bool,
}

impl WatchedScreen {
    /// `level` is the screen's, as a level of this game.
    fn apply(&self, session: &mut Session, level: u32) -> Result<Observation, InputError> {
        let clock = self
            .drops_left
            .and_then(|left| Clock::new(session.mode(), level, Some(left)).ok());
        let sighting = Sighting {
            board: self.grid,
            disc: self.disc,
            clock,
        };
        let columns = likeliest_first(self.advised);
        let observation = session.observe(&sighting, &columns)?;
        if self.insist && observation == Observation::Unexplained {
            return session.jump_to(&sighting, &columns);
        }
        Ok(observation)
    }
}

fn show(session: &Session) -> Result<Value, InputError> {
    let view = session.view()?;
    let previews = view
        .position()
        .map(|position| Column::ALL.map(|column| Preview::new(&position, column)));
    let pending = view
        .pending()
        .and_then(|(position, column)| Preview::new(&position, column));
    Ok(json!({
        "grid": view.grid,
        "disc": view.disc,
        "level": view.clock.level(),
        "drops_left": view.clock.drops_left(),
        "level_drops": view.level_drops(),
        "score": view.score,
        "is_level_known": view.is_level_known(),
        "is_score_known": view.is_score_known,
        "longest_chain": view.longest_chain,
        "moves": view.moves,
        "corrections": Vec::from_iter(session.corrections.iter().map(ToString::to_string)),
        "prompt": view.prompt,
        "in_other_mode": session.is_mode_assumed().then(|| session.in_other_mode()),
        "method": session.method(),
        "message": view.prompt.to_string(),
        "previews": previews,
        "endings": pending.map(|preview| preview.endings),
    }))
}

fn columns_that_leave(
    session: &Session,
    cells: &[(Cell, char)],
) -> Result<Vec<Column>, InputError> {
    if cells.is_empty() {
        return Ok(Vec::new());
    }
    let Some((position, _)) = session.view()?.pending() else {
        return Ok(Vec::new());
    };
    let can_leave = |&column: &Column| {
        Preview::new(&position, column)
            .is_some_and(|own| own.endings.iter().any(|ending| ending.allows(cells)))
    };
    Ok(Column::ALL.into_iter().filter(can_leave).collect())
}

impl StepRequest {
    /// The game afterwards, and all that the page shows of it.
    pub fn answer(self) -> Result<Value, BadStep> {
        let mut session = self.session;
        let pictured_grid = self
            .pictured_grid
            .or(self.seen.as_ref().map(|seen| seen.grid.into()));
        let is_other_mode = session.take_mode(self.pictured_mode, pictured_grid.as_ref())?;
        let read_level = self
            .seen
            .as_ref()
            .map_or(self.pictured_level, |seen| seen.level);
        let pictured_level = session.level_of_picture(self.pictured_mode, read_level)?;
        let (pasted, skipped) = self.text.as_deref().map(Grid::read).transpose()?.unzip();
        let is_new_game = pasted.map(|grid| session.is_left_by(&grid)).transpose()?;
        let mut steps = Vec::new();
        if let Some(input) = self.input.or(pasted.map(|grid| Input::Board(grid).into())) {
            steps = session.enter(input)?;
        }
        if let Some(grid) = self.settled {
            steps.extend(session.settle(&grid)?);
        }
        let observation = self
            .seen
            .map(|seen| seen.apply(&mut session, pictured_level))
            .transpose()?;
        let observation = is_other_mode
            .then_some(Observation::NewGame)
            .or(observation);
        if self.vanished.is_some() {
            session.lose(&likeliest_first(self.vanished), 0.0)?;
        }
        let rest = session.enter_again(&self.replay)?;
        Ok(json!({
            "sitting": session,
            "view": show(&session)?,
            "steps": steps,
            "skipped": skipped.unwrap_or_default(),
            "observation": observation,
            "rest": rest,
            "explaining_columns": columns_that_leave(&session, &self.shown_cells)?,
            "pictured_level": pictured_level,
            "text_is_another_game": is_new_game,
        }))
    }
}
