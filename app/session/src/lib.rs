//! A game with a person at it: one that is dealt here, or one that is followed from a phone.
//! The page and the terminal both run on this.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

pub mod batch_input;
mod board_input;
mod brick_pop;
mod coach;
pub mod drawing;
mod follow;
mod given;
mod grade;
mod input;
pub mod library;
mod lookalike;
mod preview;
mod question;
mod rating;
mod reason;
mod replies;
mod review;
pub mod screen;
mod seed;
mod step;
mod view;

pub use board_input::{BadBoardInput, BoardInput, text_within};
pub use brick_pop::BrickPop;
pub use coach::{BadRequest, CoachRequest, Difficulty, Drill, puzzles};
use drop7_core::{
    BadPosition, BadRules, Column, Correction, Deal, Disc, Game, IllegalMove, Mode, Opening, Rules,
    Step,
};
pub use follow::{
    FollowRequest, Follower, News, Observation, RecentGames, Sighting, Source, likeliest_first,
};
pub use given::{BadGiven, Given};
pub use grade::Grade;
pub use input::{Chooser, Entry, Input};
pub use lookalike::{OtherMode, column_by_mode};
pub use preview::{Ending, Preview};
pub use question::{Method, NoPlannedDrop, PlannedDrop};
pub use rating::{Rating, RatingRequest};
pub use reason::{Comparison, PairedRollouts, Pattern, Reason, Remark, Subject, explain};
pub use replies::{MAX_TIME, ServerFlags, advice_reply, longer_think, plan_reply};
pub use review::{Move, Review, ReviewedMove};
use serde::{Deserialize, Serialize};
pub use step::{BadStep, StepRequest};
pub use view::{Prompt, View};

/// The most inputs in one session.
pub const MAX_INPUTS: usize = 10_000;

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
    /// No numbers under the grays lead to the board given.
    #[error("that drop cannot leave this board; check the numbers, or choose another ending")]
    Impossible,
    /// A plan was asked for.
    #[error("only a game of the real Sequence deal that is not over has a plan")]
    NoPlan,
    /// A correction is of a disc that the deal lacks.
    #[error("the game corrects a disc that the Sequence deal does not have")]
    NoSuchDisc,
    /// No few wrong numbers in the deal explain the board.
    #[error(
        "that board is neither this Sequence game's nor one drop on from it; enter the drops that you played, and try again"
    )]
    OffTheDeal,
    /// A Sequence game is under way, and its hidden numbers cannot be told.
    #[error("the board is not one of the plan's; start a new Sequence game on the phone")]
    OffThePlan,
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
    #[serde(default, with = "seed")]
    seed: Option<u64>,
    /// How a game that is dealt here starts. Format 1 has only grays.
    #[serde(default)]
    opening: Opening,
    /// Whether it is dealt what the app's Sequence mode deals, whatever the seed. From format 3.
    #[serde(default)]
    real_deal: bool,
    /// Where the app was seen to differ from that deal. From format 4.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    corrections: Vec<Correction>,
    /// Whether the player chose to forget the corrections of earlier games. From format 5.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    unlearned: bool,
    /// Whether only pictures of five drops a level gave the mode. From format 5.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    mode_assumed: bool,
    /// Whether the player had hints or took a move back, if the page has kept track. From format 5.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    helped: Option<bool>,
    inputs: Vec<Entry>,
}

fn default_gray_chance() -> f64 {
    Rules::DEFAULT_GRAY_CHANCE
}

impl Session {
    /// The version of the save format that this release writes. It reads every earlier one too.
    pub const FORMAT: u32 = 5;

    /// A game before its first move. With a `seed` it is dealt here.
    pub fn new(rules: Rules, seed: Option<u64>, opening: Opening) -> Self {
        Self {
            mode: rules.mode(),
            gray_chance: rules.gray_chance(),
            seed,
            opening,
            real_deal: false,
            corrections: Vec::new(),
            unlearned: false,
            mode_assumed: false,
            helped: None,
            inputs: Vec::new(),
        }
    }

    /// The app's Sequence game, before its first move.
    pub fn real_sequence() -> Self {
        Self {
            real_deal: true,
            ..Self::new(Mode::Sequence.into(), Some(0), Opening::Grays)
        }
    }

    /// Whether it is the app's Sequence game.
    pub fn has_real_deal(&self) -> bool {
        self.real_deal
    }

    fn inputs(&self) -> impl DoubleEndedIterator<Item = Input> {
        self.inputs.iter().map(|entry| entry.input)
    }

    /// The columns played.
    pub fn columns(&self) -> Vec<Column> {
        self.inputs().filter_map(Input::column).collect()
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
        let deal = |session: &Self| {
            (
                session.mode,
                session.gray_chance,
                session.seed,
                session.opening,
                session.real_deal,
            )
        };
        deal(self) == deal(start) && self.inputs.starts_with(&start.inputs)
    }

    /// Starts again under the same rules. A game that is dealt here gets the new `seed`.
    pub fn restart(&mut self, seed: u64) {
        if !self.real_deal {
            self.seed = self.seed.and(Some(seed));
        }
        self.helped = None;
        self.inputs.clear();
    }

    /// The state now. Fails only for a session from elsewhere whose inputs do not fit.
    pub fn view(&self) -> Result<View, InputError> {
        self.replay(|_, _| {})
    }

    fn rules(&self) -> Result<Rules, BadRules> {
        Rules::new(self.mode, self.gray_chance)
    }

    /// The game before its first move, if it is dealt here.
    fn dealt_game(&self) -> Result<Option<Game>, InputError> {
        let rules = self.rules()?;
        let deal = self.deal()?;
        Ok(self.seed.map(|seed| match self.real_deal {
            true => Game::new(Mode::Sequence.into(), Deal::Known(deal)),
            false => Game::with_opening(rules, seed, self.opening),
        }))
    }

    fn replay(&self, mut before: impl FnMut(&View, Entry)) -> Result<View, InputError> {
        if self.inputs.len() > MAX_INPUTS {
            return Err(InputError::TooLong);
        }
        let mut view = View::start(self.rules()?, self.dealt_game()?);
        for &entry in &self.inputs {
            before(&view, entry);
            view.take(entry.input)?;
        }
        Ok(view)
    }

    /// Takes an input, and returns what there is to animate.
    pub fn enter(&mut self, entry: impl Into<Entry>) -> Result<Vec<Step>, InputError> {
        let entry = entry.into();
        if entry.input == Input::Disc(Disc::Solid) && self.is_mode_assumed() {
            let mut normal = self.clone();
            normal.confirm_normal();
            let steps = normal.enter(entry)?;
            *self = normal;
            return Ok(steps);
        }
        match self.level_drops_shown_by(entry.input) {
            Some(level_drops) => self.enter_all(&[entry, level_drops.into()]),
            None => self.enter_all(&[entry]),
        }
    }

    /// Takes all of `inputs`, or none.
    fn enter_all(&mut self, inputs: &[impl Into<Entry> + Copy]) -> Result<Vec<Step>, InputError> {
        let entries = inputs.iter().map(|&input| input.into());
        let mut steps = Vec::new();
        let mut view = self.view()?;
        for entry in entries.clone() {
            steps.extend(view.take(entry.input)?);
        }
        if self.inputs.len() + inputs.len() > MAX_INPUTS {
            return Err(InputError::TooLong);
        }
        self.inputs.extend(entries);
        Ok(steps)
    }

    /// Takes `inputs` that were entered after another history, for as long as they fit. Numbers
    /// that are no longer asked for are skipped. Returns those that are left.
    pub fn enter_again<'a>(&mut self, mut inputs: &'a [Entry]) -> Result<&'a [Entry], InputError> {
        if inputs.is_empty() {
            return Ok(inputs);
        }
        let mut view = self.view()?;
        while let Some((&entry, rest)) = inputs.split_first()
            && self.inputs.len() < MAX_INPUTS
        {
            match view.take(entry.input) {
                Ok(_) => self.inputs.push(entry),
                Err(_) if matches!(entry.input, Input::Number(_)) => {}
                Err(_) => break,
            }
            inputs = rest;
        }
        Ok(inputs)
    }

    fn credit_last_drop(&mut self, chooser: Chooser) {
        if let Some(last) = self
            .inputs
            .iter_mut()
            .rfind(|entry| entry.input.column().is_some())
        {
            last.by = Some(chooser);
        }
    }

    /// Forgets the last input, or all the numbers of the last drop.
    pub fn undo(&mut self) {
        // That came with the clock before it.
        self.inputs
            .pop_if(|entry| matches!(entry.input, Input::LevelDrops(_)));
        if !self.forget_numbers() {
            self.inputs.pop();
        }
    }

    /// Returns whether the last inputs were numbers.
    fn forget_numbers(&mut self) -> bool {
        let before = self.inputs.len();
        while self
            .inputs
            .pop_if(|entry| matches!(entry.input, Input::Number(_)))
            .is_some()
        {}
        self.inputs.len() < before
    }
}
