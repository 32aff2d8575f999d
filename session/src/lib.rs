//! A game with a person at it: one that is dealt here, or one that is followed from a phone.
//! The page and the terminal both run on this.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

mod view;

use serde::{Deserialize, Serialize};

use drop7_core::{
    BadPosition, BadRules, Column, Disc, Grid, IllegalMove, Mode, Number, Opening, Position, Rules,
    Step,
};
use drop7_storage::Document;
pub use view::{Prompt, View};

/// The most inputs in one session.
pub const MAX_INPUTS: usize = 10_000;

/// Something that the person tells us.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Input {
    /// The disc in hand is this.
    Disc(Disc),
    /// It is dropped here.
    Column(Column),
    /// The gray that is opening shows this.
    Number(Number),
    /// The board is really this.
    Board(Grid),
    /// The clock is really this.
    Clock {
        /// The level.
        level: u32,
        /// Counts the disc in hand. `None` is a full level.
        drops_left: Option<u32>,
    },
}

/// Why an input does not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InputError {
    /// Something else is being asked for.
    #[error("not now: {0}")]
    OutOfTurn(Prompt),
    /// The column cannot be played.
    #[error(transparent)]
    Move(#[from] IllegalMove),
    /// The disc or the clock does not suit the mode.
    #[error(transparent)]
    Position(#[from] BadPosition),
    /// The rules do not exist.
    #[error(transparent)]
    Rules(#[from] BadRules),
    /// The session is over its limit.
    #[error("this game has over {MAX_INPUTS} entries; start a new one")]
    TooLong,
}

/// All that was entered, in order. The state is found by replaying it, so undoing is forgetting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Session {
    mode: Mode,
    #[serde(default = "default_gray_chance")]
    gray_chance: f64,
    /// `None` follows a game that is dealt elsewhere.
    seed: Option<u64>,
    /// How a game that is dealt here starts. Format 1 has only grays.
    #[serde(default)]
    opening: Opening,
    inputs: Vec<Input>,
}

fn default_gray_chance() -> f64 {
    Rules::DEFAULT_GRAY_CHANCE
}

impl Document for Session {
    const VERSION: u32 = 2;
    const NAME: &str = "saved Drop7 game";
    const MAX_BYTES: usize = 1 << 20;
    const IS_PRIVATE: bool = true;
}

impl Session {
    /// A game before its first move. With a `seed` it is dealt here.
    pub fn new(rules: Rules, seed: Option<u64>, opening: Opening) -> Self {
        Self {
            mode: rules.mode(),
            gray_chance: rules.gray_chance(),
            seed,
            opening,
            inputs: Vec::new(),
        }
    }

    /// The seed of a game that is dealt here.
    pub fn seed(&self) -> Option<u64> {
        self.seed
    }

    /// How a game that is dealt here starts.
    pub fn opening(&self) -> Opening {
        self.opening
    }

    /// The mode.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Whether this is `start`, with any number of later inputs.
    pub fn continues(&self, start: &Self) -> bool {
        let deal =
            |session: &Self| (session.mode, session.gray_chance, session.seed, session.opening);
        deal(self) == deal(start) && self.inputs.starts_with(&start.inputs)
    }

    /// Starts again under the same rules. A game that is dealt here gets the new `seed`.
    pub fn restart(&mut self, seed: u64) {
        (self.seed, self.inputs) = (self.seed.and(Some(seed)), Vec::new());
    }

    /// The state now. Fails only for a session from elsewhere whose inputs do not fit.
    pub fn view(&self) -> Result<View, InputError> {
        self.replay(|_, _| {})
    }

    /// Each position in which a column was played, and the column.
    pub fn moves(&self) -> Result<Vec<(Position, Column)>, InputError> {
        let mut moves = Vec::new();
        self.replay(|view, input| {
            if let Input::Column(column) = input {
                moves.extend(view.position().map(|position| (position, column)));
            }
        })?;
        Ok(moves)
    }

    fn replay(&self, mut before: impl FnMut(&View, Input)) -> Result<View, InputError> {
        if self.inputs.len() > MAX_INPUTS {
            return Err(InputError::TooLong);
        }
        let mut view =
            View::start(Rules::new(self.mode, self.gray_chance)?, self.seed, self.opening);
        for &input in &self.inputs {
            before(&view, input);
            view.take(input)?;
        }
        Ok(view)
    }

    /// Takes an input, and returns what there is to animate.
    pub fn enter(&mut self, input: Input) -> Result<Vec<Step>, InputError> {
        if self.inputs.len() >= MAX_INPUTS {
            return Err(InputError::TooLong);
        }
        let steps = self.view()?.take(input)?;
        self.inputs.push(input);
        Ok(steps)
    }

    /// Forgets the last input.
    pub fn undo(&mut self) {
        self.inputs.pop();
    }
}
