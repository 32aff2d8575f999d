//! Looks a few moves ahead, one more each time.

use std::fmt;
use std::str::FromStr;

use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::tiles::{Board, Move, Scoring};

/// Bounds the memory of one depth.
const MOST_REMEMBERED: usize = 200_000;

/// What a board at the end of the look-ahead is taken to be worth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// Nothing.
    None,
    /// The squares of its connected groups.
    Groups,
    /// The squares of its colour counts.
    Colours,
}

impl Horizon {
    /// All three.
    pub const ALL: [Self; 3] = [Self::None, Self::Groups, Self::Colours];
}

/// The text names no estimate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the estimates are none, groups and colours")]
pub struct BadHorizon;

impl FromStr for Horizon {
    type Err = BadHorizon;

    fn from_str(text: &str) -> Result<Self, BadHorizon> {
        let name = text.to_ascii_lowercase().replace("colors", "colours");
        Self::ALL
            .into_iter()
            .find(|known| known.to_string() == name)
            .ok_or(BadHorizon)
    }
}

impl fmt::Display for Horizon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::None => "none",
            Self::Groups => "groups",
            Self::Colours => "colours",
        })
    }
}

/// The best move of the deepest look-ahead that was completed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// What to play.
    #[serde(flatten)]
    pub cell: Move,
    /// Points along the best line, plus the estimate at its end.
    pub value: i32,
    /// Moves looked ahead.
    pub depth: u32,
    /// Every line was followed to the game's end, so the value is the best possible score.
    pub to_the_end: bool,
}

struct LookAhead<'a> {
    scoring: Scoring,
    horizon: Horizon,
    is_stopped: &'a dyn Fn() -> bool,
    known: FxHashMap<(Board, u32), i32>,
    to_the_end: bool,
}

/// Deepens to `most_depth`, the game's end or a stop. Depth 1 always completes.
/// `None` if no move is left.
pub fn hint(
    board: &Board,
    scoring: Scoring,
    horizon: Horizon,
    most_depth: u32,
    is_stopped: &dyn Fn() -> bool,
) -> Option<Hint> {
    let mut deepest = None;
    for depth in 1..=most_depth.max(1) {
        let is_stopped = &|| depth > 1 && is_stopped();
        let mut look = LookAhead {
            scoring,
            horizon,
            is_stopped,
            known: FxHashMap::default(),
            to_the_end: true,
        };
        let Some((value, Some(cell))) = look.best(board, depth) else {
            break;
        };
        deepest = Some(Hint {
            cell,
            value,
            depth,
            to_the_end: look.to_the_end,
        });
        if look.to_the_end {
            break;
        }
    }
    deepest
}

impl LookAhead<'_> {
    /// `None` if stopped.
    fn best(&mut self, board: &Board, depth: u32) -> Option<(i32, Option<Move>)> {
        let groups = board.groups();
        if groups.is_empty() {
            return Some((self.scoring.ending(board.counts()), None));
        }
        if depth == 0 {
            self.to_the_end = false;
            let squares: usize = match self.horizon {
                Horizon::None => 0,
                Horizon::Groups => groups.iter().map(|group| group.len().pow(2)).sum(),
                Horizon::Colours => board.counts().map(|count| count.pow(2)).sum(),
            };
            return Some((squares as i32, None));
        }
        let mut best = (i32::MIN, None);
        for group in groups {
            let mut next = board.clone();
            let points = self.scoring.group(next.play(group[0]).ok()?);
            let value = points + self.value(next, depth - 1)?;
            if value > best.0 {
                best = (value, Some(group[0]));
            }
        }
        Some(best)
    }

    fn value(&mut self, board: Board, depth: u32) -> Option<i32> {
        let key = (board, depth);
        if let Some(&value) = self.known.get(&key) {
            return Some(value);
        }
        if (self.is_stopped)() {
            return None;
        }
        let (value, _) = self.best(&key.0, depth)?;
        if depth > 0 && self.known.len() < MOST_REMEMBERED {
            self.known.insert(key, value);
        }
        Some(value)
    }
}
