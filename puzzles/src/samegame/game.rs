//! A game as it is played and saved.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::tiles::{Board, IllegalMove, Move, Scoring};

/// How much of a game was the computer's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Help {
    /// None.
    Unaided,
    /// Some.
    Hinted,
    /// Every move.
    ComputerOnly,
}

impl fmt::Display for Help {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Unaided => "unaided",
            Self::Hinted => "hinted",
            Self::ComputerOnly => "computer-only",
        })
    }
}

/// A starting board and the moves since.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Game {
    /// The board before any move.
    pub board: Board,
    /// How it is scored.
    pub scoring: Scoring,
    /// The moves so far.
    pub moves: Vec<Move>,
    /// Who made them. Undoing a move does not take back its help.
    pub help: Help,
}

impl Game {
    /// A game with no move and no help yet.
    pub fn new(board: Board, scoring: Scoring) -> Self {
        Self {
            board,
            scoring,
            moves: Vec::new(),
            help: Help::Unaided,
        }
    }

    /// The score and the board now.
    pub fn state(&self) -> Result<(i32, Board), IllegalMove> {
        self.scoring.replay(&self.board, &self.moves)
    }

    /// Records that a hint was shown.
    pub fn note_hint(&mut self) {
        if self.help == Help::Unaided {
            self.help = Help::Hinted;
        }
    }

    /// Plays a move that the person chose, or else the computer.
    pub fn play(&mut self, cell: Move, is_by_person: bool) -> Result<(), IllegalMove> {
        self.state()?.1.play(cell)?;
        self.help = match (self.help, is_by_person) {
            (Help::Unaided, true) => Help::Unaided,
            (help, false) if help == Help::ComputerOnly || self.moves.is_empty() => {
                Help::ComputerOnly
            }
            _ => Help::Hinted,
        };
        self.moves.push(cell);
        Ok(())
    }
}
