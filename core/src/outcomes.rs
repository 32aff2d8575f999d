//! The ways that a drop can end, for someone who cannot see under the grays.
//!
//! An opened gray often bursts before anyone can read it. So its number is left open, and the drop
//! branches only on whether it bursts.

use std::collections::BinaryHeap;

use crate::rules::{CLEAR_BONUS, WAVE_POINTS};
use crate::{Cell, Column, Disc, Grid, Number, Position, SIZE};

/// Bit n is set if the number may be n.
type Numbers = u8;
const ANY_NUMBER: Numbers = 0xfe;
/// The most branches followed for one drop, likeliest first.
const MOST_BRANCHES: usize = 20_000;

#[derive(Clone, Copy, Debug)]
enum Face {
    Known(Disc),
    /// The gray that opened in this place of the order.
    Opened(usize),
}

#[derive(Clone, Copy, Debug)]
struct Piece {
    face: Face,
    /// Where it was before the drop, or where it landed. A risen gray was nowhere.
    origin: Option<Cell>,
}

/// One way that a drop can end.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How likely it is.
    pub chance: f64,
    /// What it pays.
    pub points: u32,
    /// How many discs burst.
    pub cleared: u32,
    /// Where the discs that burst were at first.
    pub bursts: Vec<Cell>,
    /// Where the grays that are hit were at first.
    pub hits: Vec<Cell>,
    columns: [Vec<Piece>; SIZE],
    opened: Vec<Numbers>,
    wave: usize,
    rise_is_due: bool,
    is_fatal: bool,
}

fn bit(number: usize) -> Numbers {
    1 << number
}

/// Every way that a drop in `column` can end, likeliest first, until `most` have been found.
/// With a `target`, only those that can leave that grid. A full column has none.
pub fn outcomes(
    position: &Position,
    column: Column,
    target: Option<&Grid>,
    most: usize,
) -> Vec<Outcome> {
    let bonus = position.rules().mode().level_bonus();
    let mut found = Vec::new();
    let mut branches = Vec::from_iter(Outcome::landed(position, column).map(Some));
    // Positive floats sort as their bits do.
    let mut queue = BinaryHeap::from_iter((0..branches.len()).map(|at| (0, at)));
    while let Some((_, at)) = queue.pop().filter(|_| found.len() < most) {
        let mut outcome = branches[at].take().expect("each is queued once");
        match outcome.play_on(bonus, target) {
            Resolution::Over => found.push(outcome),
            Resolution::Fork(gray, bursting) if branches.len() < MOST_BRANCHES => {
                for side in [bursting, !bursting] {
                    let mut branch = outcome.clone();
                    branch.opened[gray] &= side;
                    let before = outcome.opened[gray].count_ones();
                    let after = branch.opened[gray].count_ones();
                    branch.chance *= f64::from(after) / f64::from(before);
                    queue.push((branch.chance.to_bits(), branches.len()));
                    branches.push(Some(branch));
                }
            }
            Resolution::Fork(..) | Resolution::OffTarget => {}
        }
    }
    found
}

enum Resolution {
    Over,
    /// This opened gray bursts if it is one of these numbers, and it may be another.
    Fork(usize, Numbers),
    OffTarget,
}

impl Outcome {
    fn landed(position: &Position, column: Column) -> Option<Self> {
        let mut grid = *position.board().grid();
        let landing = grid.landing(column)?;
        grid[landing] = Some(position.disc());
        let piece = |cell: Cell| {
            Some(Piece {
                face: Face::Known(grid[cell]?),
                origin: Some(cell),
            })
        };
        let stack = |column| {
            (0..SIZE)
                .map_while(|floor| piece(Cell::new(column, floor)?))
                .collect()
        };
        Some(Self {
            chance: 1.0,
            points: 0,
            cleared: 0,
            bursts: Vec::new(),
            hits: Vec::new(),
            columns: Column::ALL.map(stack),
            opened: Vec::new(),
            wave: 0,
            rise_is_due: position.clock().rise_is_due(),
            is_fatal: false,
        })
    }

    fn piece(&self, cell: Cell) -> Option<Piece> {
        self.columns[cell.column().index()]
            .get(cell.floor())
            .copied()
    }

    fn numbers(&self, face: Face) -> Numbers {
        match face {
            Face::Known(Disc::Numbered(number)) => bit(number.get()),
            Face::Known(_) => 0,
            Face::Opened(gray) => self.opened[gray],
        }
    }

    /// The numbers that would burst in `cell`.
    fn bursting(&self, cell: Cell) -> Numbers {
        let is_filled = |column: &&Vec<Piece>| column.len() > cell.floor();
        let (left, right) = self.columns.split_at(cell.column().index());
        let run = left.iter().rev().take_while(is_filled).count()
            + right.iter().take_while(is_filled).count();
        bit(run) | bit(right[0].len())
    }

    fn play_on(&mut self, level_bonus: u32, target: Option<&Grid>) -> Resolution {
        while target.is_none_or(|target| self.may_reach(target)) {
            let mut bursts = Vec::new();
            for (cell, piece) in Cell::all().filter_map(|cell| Some((cell, self.piece(cell)?))) {
                let numbers = self.numbers(piece.face);
                let bursting = self.bursting(cell);
                match piece.face {
                    _ if numbers & bursting == 0 => {}
                    Face::Opened(gray) if numbers & !bursting != 0 => {
                        return Resolution::Fork(gray, bursting);
                    }
                    _ => bursts.push(cell),
                }
            }
            if !bursts.is_empty() {
                self.burst(&bursts);
            } else if self.rise_is_due && self.columns.iter().all(|column| column.len() < SIZE) {
                let gray = Piece {
                    face: Face::Known(Disc::Solid),
                    origin: None,
                };
                for column in &mut self.columns {
                    column.insert(0, gray);
                }
                self.points += level_bonus;
                self.rise_is_due = false;
            } else {
                self.is_fatal =
                    self.rise_is_due || self.columns.iter().all(|column| column.len() == SIZE);
                if target.is_none_or(|target| self.numbers_for(target).is_some()) {
                    return Resolution::Over;
                }
                break;
            }
        }
        Resolution::OffTarget
    }

    fn burst(&mut self, bursts: &[Cell]) {
        self.wave += 1;
        self.cleared += bursts.len() as u32;
        self.points += bursts.len() as u32 * WAVE_POINTS[self.wave];
        for cell in Cell::all() {
            let Some(piece) = self.columns[cell.column().index()].get_mut(cell.floor()) else {
                continue;
            };
            piece.face = match (piece.face, cell.hits(bursts)) {
                (Face::Known(Disc::Solid), 1) => Face::Known(Disc::Cracked),
                (Face::Known(Disc::Solid | Disc::Cracked), 1..) => {
                    self.opened.push(ANY_NUMBER);
                    Face::Opened(self.opened.len() - 1)
                }
                _ => continue,
            };
            self.hits
                .extend(piece.origin.filter(|origin| !self.hits.contains(origin)));
        }
        // Reading order is top first, so no removal moves a later one.
        for cell in bursts {
            self.bursts.extend(
                self.columns[cell.column().index()]
                    .remove(cell.floor())
                    .origin,
            );
        }
        if self.columns.iter().all(Vec::is_empty) {
            self.points += CLEAR_BONUS;
        }
    }

    /// Discs only leave a column or lose their cover, so each of the target's columns must be
    /// found, in order, in the present one.
    fn may_reach(&self, target: &Grid) -> bool {
        Column::ALL
            .into_iter()
            .zip(&self.columns)
            .all(|(column, pieces)| {
                let rising = self.rise_is_due.then_some(Face::Known(Disc::Solid));
                let mut faces = rising
                    .into_iter()
                    .chain(pieces.iter().map(|piece| piece.face));
                (0..SIZE)
                    .filter_map(|floor| target[Cell::new(column, floor)?])
                    .all(|wanted| {
                        faces.any(|face| match (face, wanted) {
                            (Face::Known(Disc::Solid), _)
                            | (Face::Known(Disc::Cracked), Disc::Cracked | Disc::Numbered(_)) => {
                                true
                            }
                            (_, Disc::Numbered(number)) => {
                                self.numbers(face) & bit(number.get()) != 0
                            }
                            _ => false,
                        })
                    })
            })
    }

    /// How many grays open.
    pub fn opened(&self) -> usize {
        self.opened.len()
    }

    /// Whether the game ends.
    pub fn is_fatal(&self) -> bool {
        self.is_fatal
    }

    /// What may be in `cell` afterwards: nothing, one disc, or any of several numbers.
    pub fn discs_in(&self, cell: Cell) -> Vec<Disc> {
        match self.piece(cell).map(|piece| piece.face) {
            None => Vec::new(),
            Some(Face::Known(disc)) => vec![disc],
            Some(face) => {
                let may_be = |number: &Number| self.numbers(face) & bit(number.get()) != 0;
                Number::ALL
                    .into_iter()
                    .filter(may_be)
                    .map(Disc::Numbered)
                    .collect()
            }
        }
    }

    /// One of the grids that it can leave.
    pub fn example(&self) -> Grid {
        let mut grid = Grid::EMPTY;
        Cell::all().for_each(|cell| grid[cell] = self.discs_in(cell).pop());
        grid
    }

    /// Numbers for [`Turn::play`](crate::Turn::play) that make this outcome leave `grid`, if any do.
    pub fn numbers_for(&self, grid: &Grid) -> Option<Vec<Number>> {
        let mut opened = self.opened.clone();
        for cell in Cell::all() {
            match (self.piece(cell).map(|piece| piece.face), grid[cell]) {
                (None, None) => {}
                (Some(Face::Known(own)), Some(disc)) if own == disc => {}
                (Some(Face::Opened(gray)), Some(Disc::Numbered(number))) => {
                    opened[gray] &= bit(number.get())
                }
                _ => return None,
            }
        }
        opened
            .iter()
            .map(|numbers| Number::try_from(numbers.trailing_zeros() as u8).ok())
            .collect()
    }
}
