//! From a picture to what it shows.

use drop7_core::{Board, Cell, Clock, Column, Disc, Grid, Mode, SIZE, Unsettled};
use drop7_picture::{BadPicture, decode};

use crate::classifier::{PATCH, Verdict, classify};
use crate::lattice::{Lattice, candidates};
use crate::look::{Example, Thumbnail, Views};
use crate::pips::{self, Pips};
use crate::raster::Pyramid;

/// The classifier is believed at this chance or more.
const SURE: f32 = 0.95;
/// With more cells in doubt than this, it is not a board in an unknown look, but no board.
const MOST_DOUBTS: usize = 28;
/// How far over the board the disc in hand may hang, in cells.
const HAND_LIFTS: [f32; 4] = [0.03, 0.15, 0.3, 0.45];

/// Why a picture gives no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Unreadable {
    /// It cannot be decoded.
    #[error(transparent)]
    Picture(#[from] BadPicture),
    /// Nothing in it is a board.
    #[error(
        "found no Drop7 board in the picture; use a screenshot that shows all of it, or type the board"
    )]
    NoBoard,
    /// These cells are in doubt.
    #[error("cannot tell what is at {}; take the picture again once nothing moves or covers the board, or type it", named(.0))]
    Doubtful(Vec<Cell>),
    /// The board was read, and no disc over it.
    #[error("no disc in hand shows over the board")]
    NoDisc,
    /// The rules do not allow what was read.
    #[error("the board in the picture is not at rest, or was misread: {0}")]
    Unsettled(#[from] Unsettled),
}

fn named(cells: &[Cell]) -> String {
    let more =
        cells.len().checked_sub(3).filter(|&more| more > 0).map(|more| format!("{more} more"));
    Vec::from_iter(cells.iter().take(3).map(Cell::to_string).chain(more)).join(" and ")
}

/// What a picture shows.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The discs. A doubtful cell is empty here.
    pub grid: Grid,
    /// The cells that could not be read, in reading order.
    pub doubts: Vec<Cell>,
    /// The disc in hand, if one hangs over the board.
    pub disc: Option<Disc>,
    /// The level's drops, if their pips were found.
    pub pips: Option<Pips>,
    /// Each cell as it looked, in reading order, to make an [`Example`] of.
    pub thumbnails: Vec<Thumbnail>,
    lattice: Lattice,
    /// The picture's pixels for each of the lattice's.
    scale: f32,
}

struct Sight {
    verdict: Verdict,
    views: Views,
}

struct Reader<'a> {
    picture: Pyramid,
    examples: &'a [Example],
}

impl Reader<'_> {
    fn verdict(&self, lattice: &Lattice, right: f32, down: f32) -> Verdict {
        classify(&self.picture.cut(
            lattice.point(right, down),
            lattice.pitch / PATCH as f32,
            [PATCH, PATCH],
        ))
    }

    /// An example that the cell is like overrules the classifier.
    fn look(&self, lattice: &Lattice, right: f32, down: f32) -> Sight {
        let views = Views::new(&self.picture, lattice.point(right, down), lattice.pitch);
        let alike = self
            .examples
            .iter()
            .filter_map(|own| Some((views.distance(&own.thumbnail)?, own.digit)));
        let verdict = match alike.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, digit)) => Verdict { content: Some(Disc::from_digit(digit)), chance: 1.0 },
            None => self.verdict(lattice, right, down),
        };
        Sight { verdict, views }
    }

    fn cells(&self, lattice: &Lattice) -> Vec<Sight> {
        (0..SIZE * SIZE)
            .map(|at| self.look(lattice, (at % SIZE) as f32, (at / SIZE) as f32))
            .collect()
    }

    fn hand(&self, lattice: &Lattice, cells: &[Sight]) -> Option<Disc> {
        HAND_LIFTS.into_iter().find_map(|lift| {
            let mut sights = Column::CENTRE_FIRST.map(|column| column.index() as f32).into_iter();
            sights
                .find_map(|right| content(&self.look(lattice, right, -1.0 - lift), cells).flatten())
        })
    }

    /// Whether discs go on past the board's foot or sides, which puts the lattice out by a cell.
    fn spills(&self, lattice: &Lattice) -> bool {
        let is_disc = |right, down| {
            let verdict = self.verdict(lattice, right, down);
            verdict.content.flatten().is_some() && verdict.chance >= SURE
        };
        is_disc(-1.0, 6.0)
            || is_disc(7.0, 6.0)
            || (0..SIZE).filter(|&x| is_disc(x as f32, 7.0)).count() > 1
    }

    fn read(&self, mut lattice: Lattice, scale: f32) -> Option<Reading> {
        let mut cells = self.cells(&lattice);
        let is_disc = |sight: &Sight| {
            sight.verdict.content.flatten().is_some() && sight.verdict.chance >= SURE
        };
        if !lattice.is_ruled {
            // With no lines to go by, the board stands on its lowest discs, which must span it.
            let rows =
                cells.chunks(SIZE).rposition(|row| is_disc(&row[0]) && is_disc(&row[SIZE - 1]))?;
            lattice.corner = lattice.point(0.0, rows as f32 - 6.0);
            let is_whole = lattice.point(0.0, 7.5)[1] < self.picture.0[0].height as f32;
            cells = (is_whole && lattice.point(0.0, 0.2)[1] > 0.0).then(|| self.cells(&lattice))?;
        }
        let (mut grid, mut doubts) = (Grid::EMPTY, Vec::new());
        for (cell, sight) in Cell::all().zip(&cells) {
            match content(sight, &cells) {
                Some(disc) => grid[cell] = disc,
                None => doubts.push(cell),
            }
        }
        let (disc, discs) =
            (self.hand(&lattice, &cells), cells.iter().filter(|sight| is_disc(sight)).count());
        // An empty grid is a game only if a disc hangs over it.
        let is_game =
            doubts.len() <= MOST_DOUBTS && (discs > 1 || (disc.is_some() && doubts.len() < 2));
        (is_game && !self.spills(&lattice)).then(|| Reading {
            grid,
            doubts,
            disc,
            pips: pips::read(&self.picture, &lattice),
            thumbnails: cells.iter().map(|sight| sight.views.thumbnail().clone()).collect(),
            lattice,
            scale,
        })
    }
}

/// A cell's content is certain if the classifier is sure of it or of a cell that looks the same,
/// and is sure of nothing else for any such cell.
fn content(sight: &Sight, cells: &[Sight]) -> Option<Option<Disc>> {
    let own = sight.verdict.content?;
    if own.is_none() && sight.verdict.chance >= SURE {
        return Some(None);
    }
    let sure = cells.iter().chain([sight]).filter(|other| other.verdict.chance >= SURE);
    let alike = sure.filter(|other| {
        sight.views.distance(other.views.thumbnail()).is_some_and(|far| far < 0.15)
    });
    let contents = Vec::from_iter(alike.map(|other| other.verdict.content));
    (!contents.is_empty() && contents.iter().all(|&other| other == Some(own))).then_some(own)
}

impl Reading {
    /// Reads a PNG, a JPEG or a WebP. A cell that looks like one of `examples` is taken to be the same.
    pub fn new(file: &[u8], examples: &[Example]) -> Result<Self, Unreadable> {
        let (image, scale) = decode(file, 3e6)?;
        let reader = Reader {
            picture: Pyramid::new(&image),
            examples: &examples[..examples.len().min(Example::MOST)],
        };
        let mut best: Option<Self> = None;
        for reading in candidates(&reader.picture).filter_map(|lattice| reader.read(lattice, scale))
        {
            if reading.board().is_ok() {
                return Ok(reading);
            }
            best = best.filter(|best| best.lattice.score > reading.lattice.score).or(Some(reading));
        }
        best.ok_or(Unreadable::NoBoard)
    }

    /// The board, if every cell was read and the rules allow it.
    pub fn board(&self) -> Result<Board, Unreadable> {
        if !self.doubts.is_empty() {
            return Err(Unreadable::Doubtful(self.doubts.clone()));
        }
        Ok(Board::try_from(self.grid)?)
    }

    /// The mode, as far as the picture tells. Sequence looks like Normal, and so do Normal's late
    /// levels like Hardcore.
    pub fn mode(&self) -> Option<Mode> {
        let is_long = self.pips.map(|pips| pips.all > Mode::Hardcore.drops_in(1));
        match (is_long, self.disc) {
            (Some(true), _) | (_, Some(Disc::Solid)) => Some(Mode::Normal),
            _ => is_long.map(|_| Mode::Hardcore),
        }
    }

    /// The drops left, in the first level of `mode` that has as many drops as there are pips.
    pub fn clock(&self, mode: Mode) -> Option<Clock> {
        let Pips { left, all } = self.pips?;
        Clock::new(mode, (1..=30).find(|&level| mode.drops_in(level) == all)?, Some(left)).ok()
    }

    /// The middle of `column`, in the picture's pixels.
    pub fn middle_of(&self, column: Column) -> [u32; 2] {
        self.lattice.point(column.index() as f32 + 0.5, 3.5).map(|at| (at * self.scale) as u32)
    }
}
