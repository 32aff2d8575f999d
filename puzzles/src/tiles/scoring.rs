//! What groups and endings pay.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Board, IllegalMove, Move};

/// A way to score.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scoring {
    /// n² a group.
    #[default]
    Squares,
    /// (n−2)² a group, 1,000 for clearing, and −(k−2)² for each colour with k left.
    Standard,
    /// n(n−1) a group. Clearing the board beats any score.
    BrickPop,
}

impl Scoring {
    /// What a group of `size` pays.
    #[inline(always)]
    pub fn group(self, size: usize) -> i32 {
        let size = size as i32;
        match self {
            Self::Squares => size * size,
            Self::Standard => (size - 2) * (size - 2),
            Self::BrickPop => size * (size - 1),
        }
    }

    /// What the end pays, given each colour's count of tiles left.
    pub(crate) fn ending(self, counts: impl Iterator<Item = usize>) -> i32 {
        let mut left = counts.filter(|&count| count > 0).peekable();
        match self {
            Self::Standard if left.peek().is_none() => 1000,
            Self::Standard => -left.map(|count| self.group(count)).sum::<i32>(),
            Self::Squares | Self::BrickPop => 0,
        }
    }

    /// Plays `moves` by the plain rules. The score includes the ending only if no move is left.
    pub fn replay(self, board: &Board, moves: &[Move]) -> Result<(i32, Board), IllegalMove> {
        let mut board = board.clone();
        let mut score = 0;
        for &cell in moves {
            score += self.group(board.play(cell)?);
        }
        if board.groups().is_empty() {
            score += self.ending(board.counts());
        }
        Ok((score, board))
    }
}

/// The text names no SameGame scoring.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the scorings are squares and standard")]
pub struct BadScoring;

impl FromStr for Scoring {
    type Err = BadScoring;

    fn from_str(text: &str) -> Result<Self, BadScoring> {
        [Self::Squares, Self::Standard]
            .into_iter()
            .find(|known| known.to_string().eq_ignore_ascii_case(text))
            .ok_or(BadScoring)
    }
}

impl fmt::Display for Scoring {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Squares => "squares",
            Self::Standard => "standard",
            Self::BrickPop => "brickpop",
        })
    }
}
