//! One move, played plainly on an array. This is the rules as written; the kernel must agree.

use serde::Serialize;

use crate::rules::{CLEAR_BONUS, WAVE_POINTS};
use crate::{Board, Cell, Column, Disc, Grid, Number, Position, SIZE};

/// The numbers under the gray discs, where they are known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hidden {
    /// Under the board's grays, in reading order.
    pub board: [Option<Number>; SIZE * SIZE],
    /// Under the disc in hand, if that is gray.
    pub in_hand: Option<Number>,
    /// Under the next row to rise, left to right.
    pub rising: [Option<Number>; SIZE],
}

impl Hidden {
    /// Nothing is known, as when following a game on a phone.
    pub const UNKNOWN: Self = Self {
        board: [None; SIZE * SIZE],
        in_hand: None,
        rising: [None; SIZE],
    };

    /// Like [`Turn::play`], but a gray whose number is known shows that. Follows the discs.
    pub fn play(
        &mut self,
        position: &Position,
        column: Column,
        shown: &[Number],
    ) -> Result<Turn, FullColumn> {
        let grid = *position.board().grid();
        let cell = grid.landing(column).ok_or(FullColumn(column))?;
        let mut play = Play {
            grid,
            hidden: self,
            shown: shown.iter(),
            steps: Vec::new(),
            wave: 0,
        };
        let ending = play.drop(position, cell).unwrap_or_else(Ending::Waiting);
        Ok(Turn {
            steps: play.steps,
            ending,
        })
    }
}

/// One thing that happens in a move, with the grid just after it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// What happens.
    #[serde(flatten)]
    pub event: Event,
    /// What it pays.
    pub points: u32,
    /// The grid afterwards.
    pub grid: Grid,
}

/// The kinds of [`Step`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum Event {
    /// The disc lands.
    Drop {
        /// Where it lands.
        cell: Cell,
    },
    /// Discs burst, and crack or open their neighbours. Nothing has fallen yet.
    Wave {
        /// The wave's place in the move, from 1.
        wave: usize,
        /// The discs that burst.
        bursts: Vec<Cell>,
    },
    /// Discs fall into the gaps.
    Fall,
    /// The board is empty.
    Clear,
    /// A gray row rises.
    Rise,
}

/// How a move ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// The game goes on from this board.
    Settled(Board),
    /// The game ends on this board.
    GameOver(Board),
    /// The gray in this cell opens, and nobody has said what it shows.
    Waiting(Cell),
}

/// A move, step by step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// Each event, with its points and the grid after it.
    pub steps: Vec<Step>,
    /// How it ended.
    pub ending: Ending,
}

/// The column has no room.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("column {0} is full")]
pub struct FullColumn(pub Column);

impl Turn {
    /// Works out a drop from what the player can see. Each gray that opens shows the next number
    /// of `shown`, those of one wave in reading order; when they run out, the turn is
    /// [waiting](Ending::Waiting).
    ///
    /// ```
    /// use drop7_core::{Clock, Column, Mode, Position, Turn};
    ///
    /// let (board, mode) = ("XXXXXXX".parse()?, Mode::Hardcore);
    /// let position = Position::new(board, "2".parse()?, Clock::start(mode), mode.into())?;
    /// assert_eq!(Turn::play(&position, Column::ALL[0], &[])?.points(), 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn play(position: &Position, column: Column, shown: &[Number]) -> Result<Self, FullColumn> {
        Hidden::UNKNOWN.clone().play(position, column, shown)
    }

    /// What happened, in order.
    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.steps.iter().map(|step| &step.event)
    }

    /// Everything the move paid.
    pub fn points(&self) -> u32 {
        self.steps.iter().map(|step| step.points).sum()
    }
}

struct Play<'a> {
    grid: Grid,
    hidden: &'a mut Hidden,
    shown: std::slice::Iter<'a, Number>,
    steps: Vec<Step>,
    wave: usize,
}

impl Play<'_> {
    /// Fails with the cell of a gray whose number is needed.
    fn drop(&mut self, position: &Position, cell: Cell) -> Result<Ending, Cell> {
        self.put(cell, Some(position.disc()), self.hidden.in_hand);
        self.record(Event::Drop { cell }, 0);
        self.cascade()?;
        if position.clock().rise_is_due() {
            let board = Board(self.grid);
            if board.open_columns().count() < SIZE {
                return Ok(Ending::GameOver(board));
            }
            self.rise();
            self.record(Event::Rise, position.rules().mode().level_bonus());
            self.cascade()?;
        }
        let board = Board(self.grid);
        let has_room = board.open_columns().next().is_some();
        Ok(if has_room {
            Ending::Settled(board)
        } else {
            Ending::GameOver(board)
        })
    }

    fn cascade(&mut self) -> Result<(), Cell> {
        loop {
            let bursts = self.grid.bursts();
            if bursts.is_empty() {
                break;
            }
            self.wave += 1;
            let opened = self.burst(&bursts);
            let points = bursts.len() as u32 * WAVE_POINTS[self.wave];
            self.record(
                Event::Wave {
                    wave: self.wave,
                    bursts,
                },
                points,
            );
            opened?;
            self.fall();
        }
        if self.grid == Grid::EMPTY {
            self.record(Event::Clear, CLEAR_BONUS);
        }
        Ok(())
    }

    fn burst(&mut self, bursts: &[Cell]) -> Result<(), Cell> {
        for &cell in bursts {
            self.put(cell, None, None);
        }
        let mut hits = [0; SIZE * SIZE];
        for neighbour in bursts.iter().flat_map(|burst| burst.neighbours()) {
            hits[neighbour.index()] += 1;
        }
        let mut opened = Vec::new();
        for cell in Cell::all() {
            match (self.grid[cell], hits[cell.index()]) {
                (Some(Disc::Solid), 2..) | (Some(Disc::Cracked), 1..) => opened.push(cell),
                (Some(Disc::Solid), 1) => self.grid[cell] = Some(Disc::Cracked),
                _ => {}
            }
        }
        for cell in opened {
            let number = self.hidden.board[cell.index()].or_else(|| self.shown.next().copied());
            self.put(cell, Some(Disc::Numbered(number.ok_or(cell)?)), None);
        }
        Ok(())
    }

    fn fall(&mut self) {
        let before = self.grid;
        for column in Column::ALL {
            let cells = (0..SIZE).filter_map(|floor| Cell::new(column, floor));
            for (to, from) in cells
                .clone()
                .zip(cells.filter(|&cell| before[cell].is_some()))
            {
                self.shift(from, to);
            }
        }
        if self.grid != before {
            self.record(Event::Fall, 0);
        }
    }

    fn rise(&mut self) {
        for cell in Cell::all() {
            match cell.step(0, -1) {
                Some(under) => self.shift(under, cell),
                None => self.put(
                    cell,
                    Some(Disc::Solid),
                    self.hidden.rising[cell.column().index()],
                ),
            }
        }
    }

    fn shift(&mut self, from: Cell, to: Cell) {
        let disc = self.grid[from].take();
        let hidden = self.hidden.board[from.index()].take();
        self.put(to, disc, hidden);
    }

    fn put(&mut self, cell: Cell, disc: Option<Disc>, hidden: Option<Number>) {
        self.grid[cell] = disc;
        self.hidden.board[cell.index()] = hidden;
    }

    fn record(&mut self, event: Event, points: u32) {
        self.steps.push(Step {
            event,
            points,
            grid: self.grid,
        });
    }
}
