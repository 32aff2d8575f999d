//! Everything the player can see before a move.

use crate::{Board, Disc, Mode, Rules};

/// How far the game is from its next rise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Clock {
    level: u16,
    drops_left: u8,
}

impl Clock {
    /// The highest level that can be given.
    pub(crate) const MAX_LEVEL: u32 = 10_000;

    /// The first drop of a game.
    pub fn start(mode: Mode) -> Self {
        Self {
            level: 1,
            drops_left: mode.drops_in(1) as u8,
        }
    }

    /// `drops_left` counts the disc in hand; `None` is a full level.
    pub fn new(mode: Mode, level: u32, drops_left: Option<u32>) -> Result<Self, BadPosition> {
        if !(1..=Self::MAX_LEVEL).contains(&level) {
            return Err(BadPosition::Level);
        }
        let most = mode.drops_in(level);
        match drops_left.unwrap_or(most) {
            left if (1..=most).contains(&left) => Ok(Self {
                level: level as u16,
                drops_left: left as u8,
            }),
            _ => Err(BadPosition::DropsLeft { most }),
        }
    }

    /// The level, from 1.
    pub fn level(self) -> u32 {
        self.level.into()
    }

    /// Drops until the rise, the disc in hand included.
    pub fn drops_left(self) -> u32 {
        self.drops_left.into()
    }

    /// Whether the row rises after the disc in hand.
    pub(crate) fn rise_is_due(self) -> bool {
        self.drops_left == 1
    }

    /// The clock one drop later.
    pub fn tick(self, mode: Mode) -> Self {
        if !self.rise_is_due() {
            return Self {
                drops_left: self.drops_left - 1,
                ..self
            };
        }
        let level = (self.level() + 1).min(Self::MAX_LEVEL);
        Self {
            level: level as u16,
            drops_left: mode.drops_in(level) as u8,
        }
    }

    /// The clock one drop later, at the [earliest level alike](Self::earliest_alike).
    pub(crate) fn next_alike(self, mode: Mode) -> Self {
        self.tick(mode).earliest_alike(mode)
    }

    /// The lowest level that plays like this one, so that equal futures compare equal.
    pub fn earliest_alike(self, mode: Mode) -> Self {
        let last = if mode == Mode::Hardcore {
            1
        } else {
            Mode::LAST_LEVEL_TO_DIFFER
        };
        Self {
            level: self.level.min(last as u16),
            ..self
        }
    }
}

/// Why the parts do not make a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadPosition {
    /// No move is left.
    #[error("the game is over: every column is full")]
    GameOver,
    /// The level is out of range.
    #[error("the level must be from 1 to {}", Clock::MAX_LEVEL)]
    Level,
    /// The level does not have that many drops.
    #[error("drops left must be from 1 to {most} at this level, counting the disc in hand")]
    DropsLeft {
        /// The level's length.
        most: u32,
    },
    /// The mode never deals that disc.
    #[error("this mode never deals that disc: a gray in hand needs mode normal or sequence")]
    Disc,
}

/// A board with a move to make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    board: Board,
    disc: Disc,
    clock: Clock,
    rules: Rules,
}

impl Position {
    /// Checks that the game can go on from here.
    pub fn new(board: Board, disc: Disc, clock: Clock, rules: Rules) -> Result<Self, BadPosition> {
        Clock::new(rules.mode(), clock.level(), Some(clock.drops_left()))?;
        if !rules.can_deal(disc) {
            return Err(BadPosition::Disc);
        }
        if board.open_columns().next().is_none() {
            return Err(BadPosition::GameOver);
        }
        Ok(Self {
            board,
            disc,
            clock,
            rules,
        })
    }

    /// The same, with no rise due after the disc in hand.
    pub(crate) fn without_rise(self) -> Self {
        Self {
            clock: Clock {
                drops_left: 2,
                ..self.clock
            },
            ..self
        }
    }

    /// The board.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The disc in hand.
    pub fn disc(&self) -> Disc {
        self.disc
    }

    /// The level, and the drops left in it.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }
}
