//! A position to try until its column is found.

use drop7_core::network::Network;
use drop7_core::search::Advice;
use drop7_core::{Board, Column, Disc, Game, IllegalMove, Mode, Position, Rules};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::schedule::Card;
use super::{BadRequest, Difficulty};
use crate::{BadGiven, Comparison, Given, Grade, Pattern};

/// One of the player's own errors, or a puzzle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drill {
    pub(super) grid: Board,
    pub(super) disc: Disc,
    pub(super) level: u32,
    pub(super) drops_left: u32,
    pub(super) mode: Mode,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) gray_chance: Option<f64>,
    /// The error: the player's own, or in a puzzle a simple player's.
    pub(super) played: Column,
    /// The best column, and then any others that will do.
    pub(super) answers: Vec<Column>,
    /// What the error gave away, as a share of the points to come.
    pub(super) share_lost: f64,
    /// The same in points, for an error of the player's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) points_lost: Option<u32>,
    pub(super) pattern: Option<Pattern>,
    /// Only a puzzle has one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) difficulty: Option<Difficulty>,
}

impl Drill {
    /// `None` unless `played` is an inaccuracy or worse.
    pub fn new(position: &Position, advice: &Advice, played: Column) -> Option<Self> {
        let is_error = |column| Some(Grade::of(advice, column)? >= Grade::Inaccuracy);
        if !is_error(played)? {
            return None;
        }
        let best = advice.best_column;
        let others = Column::ALL
            .into_iter()
            .filter(|&own| own != best && is_error(own) == Some(false));
        let rules = position.rules();
        let has_own_chance = rules != Rules::from(rules.mode());
        let loss = advice.loss(played)?;
        let share_lost = loss / advice.best_value().max(1.0);
        Some(Self {
            grid: *position.board(),
            disc: position.disc(),
            level: position.clock().level(),
            drops_left: position.clock().drops_left(),
            mode: rules.mode(),
            gray_chance: has_own_chance.then_some(rules.gray_chance()),
            played,
            answers: [best].into_iter().chain(others).collect(),
            // A browser's storage holds thousands of these.
            share_lost: (share_lost * 1e4).round() / 1e4,
            points_lost: Some(loss as u32),
            pattern: Pattern::named(position, [best, played]).map(|(pattern, _)| pattern),
            difficulty: None,
        })
    }

    /// Names its position, which several games may have.
    pub(super) fn key(&self) -> String {
        let Self {
            disc,
            drops_left,
            mode,
            ..
        } = self;
        format!("{mode}/{}/{disc}/{drops_left}", self.grid.grid().digits())
    }

    pub(super) fn position(&self) -> Result<Position, BadGiven> {
        let given = Given {
            mode: Some(self.mode),
            is_mode_assumed: false,
            gray_chance: self.gray_chance,
            disc: Some(self.disc),
            level: Some(self.level),
            drops_left: Some(self.drops_left),
        };
        given.position(self.grid)
    }
}

/// By points and not by share, which is large for any slip in a game that is all but lost.
pub(super) fn sort_worst_first(drills: &mut [Drill]) {
    drills.sort_by_key(|drill| std::cmp::Reverse(drill.points_lost));
}

/// A column that is tried in a drill.
#[derive(Deserialize)]
pub struct Try {
    drill: Drill,
    /// `None` gives up, and asks for the answer.
    column: Option<Column>,
    /// The drill's card before this showing of it.
    card: Option<Card>,
    /// Whether a wrong column has been tried in this showing.
    has_missed: bool,
    now: u64,
}

impl Try {
    /// The drop, the reason, and the drill's new card. Nothing in a wrong try's answer names the best column.
    pub(super) fn answer(&self, network: Option<&Network>) -> Result<Value, BadRequest> {
        let Self { drill, .. } = self;
        let position = &drill.position()?;
        let network = network.filter(|own| own.suits(drill.mode));
        let &best = drill.answers.first().ok_or(BadRequest::NoAnswer)?;
        let column = self.column.unwrap_or(best);
        check_open(position, [best, column, drill.played])?;
        let is_right = drill.answers.contains(&column);
        let is_clean = is_right && self.column.is_some() && !self.has_missed;
        let comparison = match is_right {
            true => Comparison::new(position, [column, drill.played], network),
            false => Comparison::without_spoilers(position, [best, column], network),
        };
        Ok(json!({
            "column": column,
            "is_right": is_right,
            "steps": Game::from_position(*position, 0).drop_disc(column)?.steps,
            "reason": comparison.reason(),
            "lines": is_right.then(|| comparison.side_by_side()),
            "card": Card::after(self.card, is_clean, drill.difficulty.is_some(), self.now),
        }))
    }
}

pub(super) fn check_open(
    position: &Position,
    columns: impl IntoIterator<Item = Column>,
) -> Result<(), IllegalMove> {
    match columns
        .into_iter()
        .find(|&own| !position.board().is_open(own))
    {
        Some(full) => Err(drop7_core::FullColumn(full).into()),
        None => Ok(()),
    }
}
