//! The state of a session, and how each input changes it.

use std::fmt;

use drop7_core::{
    BadPosition, Board, Cell, Clock, Column, Disc, Ending, Event, Game, Grid, IllegalMove, Mode,
    Number, Position, Rules, Step, Turn, Unrest,
};
use serde::Serialize;

use super::{Input, InputError};

/// What is needed next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "need", rename_all = "snake_case")]
pub enum Prompt {
    /// The disc in hand.
    Disc,
    /// A column to drop it in.
    Column,
    /// The number on a gray that is opening.
    Number {
        /// Where the gray is.
        cell: Cell,
    },
    /// A correction, since the board is not at rest.
    Correction {
        /// The first disc that cannot be right.
        cell: Cell,
        /// What is wrong with it.
        #[serde(skip)]
        unrest: Unrest,
    },
    /// Nothing: the game is over.
    Nothing,
}

impl fmt::Display for Prompt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Disc => write!(f, "Which disc is in hand?"),
            Self::Column => write!(f, "Choose a column."),
            Self::Number { cell } => write!(f, "Which number shows at {cell}?"),
            Self::Correction { cell, unrest } => write!(f, "Check {cell}: {unrest}."),
            Self::Nothing => write!(f, "Game over."),
        }
    }
}

/// What to show.
#[derive(Clone, Debug)]
pub struct View {
    /// The discs, perhaps in mid-cascade.
    pub grid: Grid,
    /// The disc in hand, if it is known.
    pub disc: Option<Disc>,
    /// The level, and the drops left in it.
    pub clock: Clock,
    /// Points since the session began.
    pub score: u64,
    /// Moves since the session began.
    pub moves: u32,
    /// What is needed next.
    pub prompt: Prompt,
    /// The most waves in one move.
    pub longest_chain: usize,
    /// Whether the score was given, or counted from the game's start.
    pub is_score_known: bool,
    /// Whether the level was counted from the game's start.
    is_level_counted: bool,
    /// Whether the level was last set to one that no default gives.
    is_level_given: bool,
    /// Whether the clock has been set, or has seen a rise, since the board was last corrected.
    pub(crate) is_clock_known: bool,
    /// The drops of this level, if they are fewer than the mode has.
    short_level: Option<u32>,
    rules: Rules,
    dealt: Option<Game>,
    pending: Option<PendingMove>,
}

/// A followed move that waits for a number.
#[derive(Clone, Debug)]
struct PendingMove {
    position: Position,
    column: Column,
    shown: Vec<Number>,
    steps_seen: usize,
}

fn dealt_disc(dealt: Option<&Game>) -> Option<Disc> {
    Some(dealt?.position()?.disc())
}

impl View {
    pub(super) fn start(rules: Rules, dealt: Option<Game>) -> Self {
        let board = dealt
            .as_ref()
            .map_or(Board::opening(), |game| *game.board());
        let mut view = Self {
            grid: board.into(),
            disc: dealt_disc(dealt.as_ref()),
            clock: Clock::start(rules.mode()),
            score: 0,
            moves: 0,
            prompt: Prompt::Disc,
            longest_chain: 0,
            is_score_known: true,
            is_level_counted: true,
            is_level_given: false,
            is_clock_known: false,
            short_level: None,
            rules,
            dealt,
            pending: None,
        };
        view.ask();
        view
    }

    /// The position, while a column is what is needed.
    pub fn position(&self) -> Option<Position> {
        let board = Board::try_from(self.grid)
            .ok()
            .filter(|_| self.prompt == Prompt::Column)?;
        Position::new(board, self.disc?, self.clock, self.rules).ok()
    }

    /// Whether the level is more than an assumption.
    pub fn is_level_known(&self) -> bool {
        self.is_level_counted || self.is_level_given
    }

    /// All the drops of this level.
    pub fn level_drops(&self) -> u32 {
        self.short_level
            .unwrap_or(self.rules.mode().drops_in(self.clock.level()))
    }

    /// The drop whose grays are opening, while numbers are what is needed.
    pub fn pending(&self) -> Option<(Position, Column)> {
        let pending = self.pending.as_ref()?;
        Some((pending.position, pending.column))
    }

    pub(super) fn take(&mut self, input: Input) -> Result<Vec<Step>, InputError> {
        let can_correct = self.dealt.is_none() && self.pending.is_none();
        match (input, self.position(), self.pending.clone()) {
            (Input::Column(column) | Input::LikelyColumn(column), Some(position), _) => {
                return self.play(PendingMove {
                    position,
                    column,
                    shown: Vec::new(),
                    steps_seen: 0,
                });
            }
            (Input::Number(number), _, Some(mut pending)) => {
                pending.shown.push(number);
                return self.play(pending);
            }
            (Input::Disc(disc), ..) if can_correct && self.prompt != Prompt::Nothing => {
                if !self.rules.can_deal(disc) {
                    return Err(BadPosition::Disc.into());
                }
                self.disc = Some(disc);
            }
            (Input::Board(grid), ..) if can_correct => {
                if grid != self.grid {
                    self.is_score_known = false;
                    self.is_level_counted &= self.moves > 0;
                }
                self.grid = grid;
                self.is_clock_known = false;
            }
            (Input::Clock { level, drops_left }, ..) if can_correct => {
                let is_same_level = level == self.clock.level();
                self.clock = Clock::new(self.rules.mode(), level, drops_left)?;
                self.is_clock_known = true;
                if !is_same_level {
                    // Five pips give the first level that has five drops, whichever they are of.
                    let is_first_of_five =
                        level == Mode::LAST_LEVEL_TO_DIFFER && self.rules.mode() != Mode::Hardcore;
                    self.is_level_counted = false;
                    self.is_level_given = level != 1 && !is_first_of_five;
                }
                self.short_level
                    .take_if(|drops| !is_same_level || *drops < self.clock.drops_left());
            }
            (Input::LevelDrops(drops), ..) if can_correct => {
                let most = self.rules.mode().drops_in(self.clock.level());
                if !(1..=most).contains(&drops) {
                    return Err(BadPosition::DropsLeft { most }.into());
                }
                self.short_level = Some(drops).filter(|&drops| drops < most);
                self.set_drops_left(self.clock.drops_left().min(drops));
            }
            (Input::Score(score), ..) if can_correct => {
                self.score = score.into();
                self.is_score_known = true;
                return Ok(Vec::new());
            }
            _ => return Err(InputError::OutOfTurn(self.prompt)),
        }
        self.ask();
        Ok(Vec::new())
    }

    fn play(&mut self, pending: PendingMove) -> Result<Vec<Step>, InputError> {
        let mut turn = match &mut self.dealt {
            Some(game) => game.drop_disc(pending.column)?,
            None => Turn::play(&pending.position, pending.column, &pending.shown)
                .map_err(IllegalMove::from)?,
        };
        self.grid = turn.steps.last().map_or(self.grid, |step| step.grid);
        self.disc = dealt_disc(self.dealt.as_ref());
        self.pending = None;
        let steps_seen = pending.steps_seen;
        if let Ending::Waiting(cell) = turn.ending {
            self.prompt = Prompt::Number { cell };
            self.pending = Some(PendingMove {
                steps_seen: turn.steps.len(),
                ..pending
            });
        } else {
            self.score += u64::from(turn.points());
            self.moves += 1;
            let waves = turn
                .events()
                .filter(|own| matches!(own, Event::Wave { .. }));
            self.longest_chain = self.longest_chain.max(waves.count());
            self.prompt = Prompt::Nothing;
        }
        if let Ending::Settled(_) = turn.ending {
            self.tick();
            // A known deal can run out.
            if self.dealt.is_none() || self.disc.is_some() {
                self.ask();
            }
        }
        Ok(turn.steps.split_off(steps_seen))
    }

    fn tick(&mut self) {
        let has_risen = self.clock.drops_left() == 1;
        self.clock = self.clock.tick(self.rules.mode());
        self.is_clock_known |= has_risen;
        if let Some(drops) = self.short_level.filter(|_| has_risen) {
            self.short_level = Some((drops - 1).max(1));
            self.set_drops_left(self.level_drops());
        }
    }

    fn set_drops_left(&mut self, drops: u32) {
        let clock = Clock::new(self.rules.mode(), self.clock.level(), Some(drops));
        self.clock = clock.expect("the level has that many drops");
    }

    fn ask(&mut self) {
        self.prompt = match Board::try_from(self.grid) {
            Err(fault) => Prompt::Correction {
                cell: fault.cell,
                unrest: fault.unrest,
            },
            Ok(board) if board.open_columns().next().is_none() => Prompt::Nothing,
            Ok(_) if self.disc.is_none() => Prompt::Disc,
            Ok(_) => Prompt::Column,
        };
    }
}
