//! Finds where a recorded deal is wrong, from a board that it does not lead to.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Sequence;
use crate::{Cell, Column, Deal, Disc, Event, Game, Mode, Number, Position, SIZE};

/// A wrong number may have shown this many drops before a board is compared.
const WINDOW: usize = 8;
/// The most numbers that one board may correct.
const MOST_AT_ONCE: usize = 2;
/// The most deals that are tried for one ending, which takes under a second.
const MOST_TRIALS: usize = 5_000;

/// What felixjongleur/Drop7 records of the app's deal, where that differs from [`Sequence::real`].
pub const OTHER_TRANSCRIPTION: [Correction; 2] = [
    Correction {
        place: Place::Drop(241),
        number: Number::ALL[6],
    },
    Correction {
        place: Place::Drop(242),
        number: Number::ALL[0],
    },
];

/// A disc of a deal. Drops and levels count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The disc of this drop.
    Drop(usize),
    /// The disc in this column of the row with which this level begins.
    Row(usize, Column),
}

/// The number on a disc of a deal, or under it, is really this.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Correction {
    /// Which disc.
    pub place: Place,
    /// Its true number.
    pub number: Number,
}

impl fmt::Display for Correction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = self.number.get();
        match self.place {
            Place::Drop(drop) => write!(f, "drop {drop} is a {number}"),
            Place::Row(level, column) => {
                write!(f, "column {column} of level {level}'s row hides a {number}")
            }
        }
    }
}

/// How a game came to a board that was seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// What was wrong with the deal.
    pub corrections: Vec<Correction>,
    /// The drop that was played after those known, if one was.
    pub column: Option<Column>,
}

impl Sequence {
    /// The number on that disc or under it, if the deal has one there.
    pub fn number_at(&self, place: Place) -> Option<Number> {
        match place {
            Place::Drop(drop) => Some(self.discs.get(drop.checked_sub(1)?)?.number),
            Place::Row(level, column) => Some(self.row(level.checked_sub(1)?)?[column.index()]),
        }
    }

    /// The deal with these numbers, unless it lacks one of their places.
    pub fn corrected(&self, corrections: &[Correction]) -> Option<Self> {
        let mut deal = self.clone();
        for &Correction { place, number } in corrections {
            self.number_at(place)?;
            match place {
                Place::Drop(drop) => deal.discs[drop - 1].number = number,
                Place::Row(level, column) => deal.levels[level - 1].1[column.index()] = number,
            }
        }
        Some(deal)
    }

    /// The first drop, from 0, that may go differently in `other`, which has the same levels.
    pub fn first_difference(&self, other: &Self) -> Option<usize> {
        let step = |deal: &Self, drop| {
            (
                deal.discs.get(drop).copied(),
                deal.rise_after(drop),
                deal.row(0),
            )
        };
        (0..self.discs.len()).find(|&drop| step(self, drop) != step(other, drop))
    }

    /// The fewest corrections by which the columns `played`, and then one of the `endings`, leave a position
    /// that `is_seen`. The `suspected` ones are tried first, all together.
    pub fn explain(
        self: &Arc<Self>,
        played: &[Column],
        endings: &[Option<Column>],
        is_seen: &dyn Fn(&Position) -> bool,
        suspected: &[Correction],
    ) -> Option<Explanation> {
        let (settled, recent) = played.split_at(played.len().saturating_sub(WINDOW));
        let mut start = TracedGame::new(self);
        start.play(settled)?;
        let mut search = CorrectionSearch {
            deal: self,
            start,
            is_seen,
            trials: 0,
        };

        let is_hidden = |own: &Correction| search.start.is_unseen(own.place);
        let suspected = Vec::from_iter(suspected.iter().copied().filter(is_hidden));
        let guesses = [(&[][..], 0), (&suspected, 0)];
        let searches = (1..=MOST_AT_ONCE).map(|more| (&[][..], more));
        guesses
            .into_iter()
            .chain(searches)
            .find_map(|(given, more)| {
                endings.iter().find_map(|&column| {
                    let columns = Vec::from_iter(recent.iter().copied().chain(column));
                    search.trials = 0;
                    let corrections = search.find(&columns, given, more, 0)?;
                    Some(Explanation {
                        corrections,
                        column,
                    })
                })
            })
    }
}

/// A game that knows each disc's place in its deal.
#[derive(Clone)]
struct TracedGame {
    game: Game,
    /// Each column's discs from the floor up.
    stacks: [Vec<Place>; SIZE],
    /// The level under way, from 1.
    level: usize,
}

impl TracedGame {
    fn new(deal: &Arc<Sequence>) -> Self {
        Self {
            game: Game::new(Mode::Sequence.into(), Deal::Known(Arc::clone(deal))),
            stacks: Column::ALL.map(|column| vec![Place::Row(1, column)]),
            level: 1,
        }
    }

    fn place(&self, cell: Cell) -> Option<Place> {
        self.stacks[cell.column().index()]
            .get(cell.floor())
            .copied()
    }

    /// Whether the disc is still to be dropped, or is a gray on the board.
    fn is_unseen(&self, place: Place) -> bool {
        let is_gray = |cell| is_gray(self.game.board().grid()[cell]);
        matches!(place, Place::Drop(drop) if drop > self.game.moves() as usize)
            || Cell::all().any(|cell| is_gray(cell) && self.place(cell) == Some(place))
    }

    /// The same game as if `deal` had been dealt, which may differ only in numbers not yet shown.
    fn redealt(&self, deal: Sequence) -> Self {
        let mut other = self.clone();
        other.game.redeal(deal, |cell| self.place(cell));
        other
    }

    /// Returns the discs whose numbers showed, in order, unless a drop cannot be played.
    fn play(&mut self, columns: &[Column]) -> Option<Vec<Place>> {
        let mut shown = Vec::from_iter(self.number_in_hand());
        for &column in columns {
            let mut before = *self.game.board().grid();
            let turn = self.game.drop_disc(column).ok()?;
            self.stacks[column.index()].push(Place::Drop(self.game.moves() as usize));
            for step in &turn.steps {
                match &step.event {
                    Event::Wave { bursts, .. } => {
                        let opened =
                            |&cell: &Cell| is_gray(before[cell]) && !is_gray(step.grid[cell]);
                        shown.extend(
                            Cell::all()
                                .filter(opened)
                                .filter_map(|cell| self.place(cell)),
                        );
                        // Bursts are in reading order, so each column's highest goes first.
                        for cell in bursts {
                            self.stacks[cell.column().index()].remove(cell.floor());
                        }
                    }
                    Event::Rise => {
                        self.level += 1;
                        for (stack, column) in self.stacks.iter_mut().zip(Column::ALL) {
                            stack.insert(0, Place::Row(self.level, column));
                        }
                    }
                    _ => {}
                }
                before = step.grid;
            }
            shown.extend(self.number_in_hand());
        }
        Some(shown)
    }

    fn number_in_hand(&self) -> Option<Place> {
        let disc = self.game.position()?.disc();
        (disc != Disc::Solid).then_some(Place::Drop(self.game.moves() as usize + 1))
    }
}

fn is_gray(disc: Option<Disc>) -> bool {
    matches!(disc, Some(Disc::Solid | Disc::Cracked))
}

struct CorrectionSearch<'a> {
    deal: &'a Sequence,
    start: TracedGame,
    is_seen: &'a dyn Fn(&Position) -> bool,
    trials: usize,
}

impl CorrectionSearch<'_> {
    /// The `given` corrections and up to `more`, with which `columns` lead to what was seen. The
    /// `first` numbers to show are right.
    fn find(
        &mut self,
        columns: &[Column],
        given: &[Correction],
        more: usize,
        first: usize,
    ) -> Option<Vec<Correction>> {
        self.trials += 1;
        if self.trials > MOST_TRIALS {
            return None;
        }
        let mut traced = self.start.redealt(self.deal.corrected(given)?);
        let shown = traced.play(columns)?;
        if traced.game.position().is_some_and(self.is_seen) {
            return Some(given.to_vec());
        }
        let more = more.checked_sub(1)?;
        let deal = self.deal;
        (first..shown.len()).rev().find_map(|at| {
            let place = shown[at];
            let mut others = Number::ALL
                .into_iter()
                .filter(|&number| Some(number) != deal.number_at(place));
            others.find_map(|number| {
                let corrections = [given, &[Correction { place, number }]].concat();
                self.find(columns, &corrections, more, at + 1)
            })
        })
    }
}
