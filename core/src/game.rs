//! A whole simulated game. It holds the hidden numbers and the future; a player gets only a
//! [`Position`].

use std::sync::Arc;

use serde::Deserialize;

use crate::seed::Seed;
use crate::turn::Hidden;
use crate::{
    Board, Cell, Clock, Column, DealtDisc, Disc, Ending, FullColumn, Number, Opening, Place,
    Position, Rules, SIZE, Sequence, Turn,
};

/// A Hardcore game written out in advance, in drop7-bench's `drop7-scripted-round-v1` format.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Script {
    /// The disc of each move.
    pub discs: Vec<Number>,
    /// The numbers under the opening row, and then under each row that rises.
    pub latent_rows: Vec<[Number; SIZE]>,
    /// The game stops after this many moves.
    pub maximum_moves: u32,
}

/// Where a game's discs and hidden numbers come from. Neither depends on the columns played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Deal {
    /// Drawn from a seed.
    Seeded(u64),
    /// Read from a script. The game stops when that runs out.
    Scripted(Arc<Script>),
    /// Known in full, with levels of its own lengths. The game stops after its last drop.
    Known(Arc<Sequence>),
}

impl From<u64> for Deal {
    fn from(seed: u64) -> Self {
        Self::Seeded(seed)
    }
}

impl Deal {
    /// The disc of move `index`.
    fn disc(&self, index: u32, rules: Rules) -> Option<DealtDisc> {
        match self {
            Self::Seeded(seed) => Some(Seed(*seed).disc(index, rules)),
            Self::Scripted(script) => {
                let &number = script.discs.get(index as usize)?;
                (index < script.maximum_moves).then_some(DealtDisc {
                    number,
                    is_gray: false,
                })
            }
            Self::Known(deal) => deal.discs().get(index as usize).copied(),
        }
    }

    fn row(&self, index: u32) -> Option<[Number; SIZE]> {
        match self {
            Self::Seeded(seed) => Some(Seed(*seed).row(index)),
            Self::Scripted(script) => script.latent_rows.get(index as usize).copied(),
            Self::Known(deal) => deal.row(index as usize).or(deal.row(0)),
        }
    }

    /// The clock of move `index`, if the deal has its own. It shows no more drops than the mode's
    /// level has.
    fn clock(&self, index: u32, rules: Rules) -> Option<Clock> {
        let Self::Known(deal) = self else { return None };
        let level = deal.level_of(index as usize);
        let left = deal.drops_of(level)?.end as u32 - index;
        let level = level as u32 + 1;
        Clock::new(
            rules.mode(),
            level,
            Some(left.min(rules.mode().drops_in(level))),
        )
        .ok()
    }
}

/// Why a column cannot be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum IllegalMove {
    /// The column has no room.
    #[error(transparent)]
    Full(#[from] FullColumn),
    /// No move is left.
    #[error("the game is over")]
    GameOver,
}

/// A whole game, from its first drop to its last.
///
/// ```
/// use drop7_core::{Column, Event, Game, Mode};
///
/// let mut game = Game::new(Mode::Hardcore.into(), 7);
/// let turn = game.drop_disc(Column::ALL[3])?;
/// assert!(matches!(turn.events().next(), Some(Event::Drop { .. })));
/// assert_eq!(game.score(), u64::from(turn.points()));
/// # Ok::<(), drop7_core::IllegalMove>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    deal: Deal,
    board: Board,
    position: Option<Position>,
    hidden: Hidden,
    score: u64,
    moves: u32,
}

impl Game {
    /// A game stops here even if the rules are too kind to end it.
    pub const MAX_MOVES: u32 = 20_000;

    /// The game before its first move, on one row of solid grays. `deal` is usually a seed, which
    /// deals the same discs in every release.
    pub fn new(rules: Rules, deal: impl Into<Deal>) -> Self {
        Self::on(Board::opening(), rules, deal.into())
    }

    /// Like [`new`](Self::new), from any opening. The seed deals the same discs after each.
    pub fn with_opening(rules: Rules, seed: u64, opening: Opening) -> Self {
        Self::on(opening.board(seed), rules, seed.into())
    }

    /// A game that goes on from `position`. The seed deals the later discs, and the numbers under
    /// its grays.
    pub fn from_position(position: Position, seed: u64) -> Self {
        let draws = Seed(seed);
        let hidden = Hidden {
            board: std::array::from_fn(|place| Some(draws.hidden_number(place))),
            in_hand: Some(draws.number_in_hand()),
            rising: draws.row(position.clock().level()).map(Some),
        };
        Self {
            deal: Deal::Seeded(seed),
            board: *position.board(),
            position: Some(position),
            hidden,
            score: 0,
            moves: 0,
        }
    }

    fn on(board: Board, rules: Rules, deal: Deal) -> Self {
        let mut hidden = Hidden::UNKNOWN;
        let grays = Cell::all().filter(|&cell| board.grid()[cell] == Some(Disc::Solid));
        for (cell, number) in grays.zip(deal.row(0).into_iter().flatten()) {
            hidden.board[cell.index()] = Some(number);
        }
        let mut game = Self {
            deal,
            board,
            position: None,
            hidden,
            score: 0,
            moves: 0,
        };
        game.position = game.deal_next(Clock::start(rules.mode()), rules);
        game
    }

    fn deal_next(&mut self, clock: Clock, rules: Rules) -> Option<Position> {
        let disc = self
            .deal
            .disc(self.moves, rules)
            .filter(|_| self.moves < Self::MAX_MOVES)?;
        self.hidden.in_hand = disc.is_gray.then_some(disc.number);
        let clock = self.deal.clock(self.moves, rules).unwrap_or(clock);
        self.hidden.rising = self.deal.row(clock.level())?.map(Some);
        Position::new(self.board, disc.into(), clock, rules).ok()
    }

    /// Goes on with another `deal` of the same levels, in which the board's discs have these places.
    pub(crate) fn redeal(&mut self, deal: Sequence, place_of: impl Fn(Cell) -> Option<Place>) {
        for (cell, hidden) in Cell::all().zip(&mut self.hidden.board) {
            *hidden = hidden.and_then(|_| deal.number_at(place_of(cell)?));
        }
        self.deal = Deal::Known(deal.into());
        self.position = self
            .position
            .and_then(|old| self.deal_next(old.clock(), old.rules()));
    }

    /// What the player sees, until the game is over.
    pub fn position(&self) -> Option<&Position> {
        self.position.as_ref()
    }

    /// The board, also once the game is over.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Points so far.
    pub fn score(&self) -> u64 {
        self.score
    }

    /// Moves so far.
    pub fn moves(&self) -> u32 {
        self.moves
    }

    /// Drops the disc in hand, and tells what happened.
    pub fn drop_disc(&mut self, column: Column) -> Result<Turn, IllegalMove> {
        let position = self.position.ok_or(IllegalMove::GameOver)?;
        let is_last = matches!(&self.deal, Deal::Known(deal) if deal.discs().len() == self.moves as usize + 1);
        let played = if is_last {
            position.without_rise()
        } else {
            position
        };
        let turn = self.hidden.play(&played, column, &[])?;
        self.score += u64::from(turn.points());
        self.moves += 1;
        let rules = position.rules();
        self.position = match turn.ending {
            Ending::Settled(board) => {
                self.board = board;
                self.deal_next(position.clock().tick(rules.mode()), rules)
            }
            Ending::GameOver(board) => {
                self.board = board;
                None
            }
            Ending::Waiting(_) => unreachable!("every gray of a dealt game has a hidden number"),
        };
        Ok(turn)
    }
}
