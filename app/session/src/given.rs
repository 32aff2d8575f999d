//! A position, put together from flags, a line of a file, a request or a picture.

use drop7_core::{BadPosition, BadRules, Board, Clock, Disc, Mode, Position, Rules};

/// What is known of a position besides its board.
#[derive(Clone, Copy, Debug, Default)]
pub struct Given {
    /// By default, Hardcore.
    pub mode: Option<Mode>,
    /// Whether a picture left the mode open, and nothing else gave it.
    pub is_mode_assumed: bool,
    /// By default, the usual chance.
    pub gray_chance: Option<f64>,
    /// The disc in hand, which has no default.
    pub disc: Option<Disc>,
    /// By default, 1.
    pub level: Option<u32>,
    /// By default, a full level.
    pub drops_left: Option<u32>,
}

/// Why what is given makes no position.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum BadGiven {
    /// It lacks the disc.
    #[error("no disc in hand shows over the board")]
    NoDisc,
    /// The rules do not exist.
    #[error(transparent)]
    Rules(#[from] BadRules),
    /// The disc or the clock does not suit the mode.
    #[error(transparent)]
    Position(#[from] BadPosition),
}

impl Given {
    /// Takes what it lacks from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            mode: self.mode.or(other.mode),
            is_mode_assumed: self.is_mode_assumed || other.is_mode_assumed,
            gray_chance: self.gray_chance.or(other.gray_chance),
            disc: self.disc.or(other.disc),
            level: self.level.or(other.level),
            drops_left: self.drops_left.or(other.drops_left),
        }
    }

    /// The rules.
    pub fn rules(&self) -> Result<Rules, BadRules> {
        Rules::new(
            self.mode.unwrap_or_default(),
            self.gray_chance.unwrap_or(Rules::DEFAULT_GRAY_CHANCE),
        )
    }

    /// The position on `board`.
    pub fn position(&self, board: Board) -> Result<Position, BadGiven> {
        let rules = self.rules()?;
        let disc = self.disc.ok_or(BadGiven::NoDisc)?;
        let clock = Clock::new(rules.mode(), self.level.unwrap_or(1), self.drops_left)?;
        Ok(Position::new(board, disc, clock, rules)?)
    }
}
