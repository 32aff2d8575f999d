//! From a picture to what it shows.

use drop7_core::{Board, Cell, Column, Disc, Grid, SIZE, Unsettled};
use drop7_picture::{BadPicture, Filter, decode};

use crate::screen::cells::{Reader, Sight, grays_in_doubt};
use crate::screen::covers::Covers;
use crate::screen::lattice::{Lattice, candidates, refined};
use crate::screen::look::{Example, Thumbnail};
use crate::screen::raster::Pyramid;
use crate::screen::tilt::Tilt;
use crate::screen::{Shown, hand, pips};

/// A 4K desktop is read at its full size.
const WORKING_PIXELS: f32 = 9e6;
/// With more cells in doubt than this, it is not a board in an unknown look, but no board.
const MOST_DOUBTS: usize = 28;
/// Beside a board, a reading with more doubts than this is taken for some other grid.
const MOST_DOUBTS_BESIDE: usize = 4;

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
    /// It shows more than one game.
    #[error("the picture shows two boards; crop it to one, or share the game's window alone")]
    TwoBoards,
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
    let more = (cells.len() > 3).then(|| format!("{} more", cells.len() - 3));
    Vec::from_iter(cells.iter().take(3).map(Cell::to_string).chain(more)).join(" and ")
}

/// A picture that has been read.
#[derive(Clone, Debug)]
pub struct Reading {
    /// The game.
    pub shown: Shown,
    /// Each cell as it looked, in reading order, to make an [`Example`] of.
    pub thumbnails: Vec<Thumbnail>,
    /// The doubtful cells that something covers. How they look is no example of what they hold.
    pub hidden: Vec<Cell>,
    lattice: Lattice,
    /// The picture's pixels for each of the lattice's.
    scale: f32,
    tilt: Option<Tilt>,
}

/// Moves a lattice that lines do not fix down to the board's floor, which its lowest discs stand
/// on. If no lines fix its sides either, those discs must span it.
fn floored(mut lattice: Lattice, cells: &[Sight], picture: &Pyramid) -> Option<Lattice> {
    let is_floor = |row: &[Sight]| match lattice.has_sides {
        true => row.iter().any(Sight::is_disc),
        false => row[0].is_disc() && row[SIZE - 1].is_disc(),
    };
    let floor = cells.chunks(SIZE).rposition(is_floor)?;
    lattice.corner = lattice.point(0.0, floor as f32 - 6.0);
    let is_whole = lattice.point(0.0, 7.5)[1] < picture.0[0].height as f32;
    (is_whole && lattice.point(0.0, 0.2)[1] > 0.0).then_some(lattice)
}

/// Whether a smaller board could lie beside this one, as it cannot on a phone's screen.
fn leaves_room(lattice: &Lattice, picture: &Pyramid) -> bool {
    let side = lattice.pitch * SIZE as f32;
    picture.0[0].width as f32 > 1.4 * side || picture.0[0].height as f32 > 2.8 * side
}

impl Reading {
    /// Reads a PNG, a JPEG or a WebP. A cell that looks like one of `examples` is taken to be the same.
    pub fn new(file: &[u8], examples: &[Example]) -> Result<Self, Unreadable> {
        let (image, scale) = decode(file, WORKING_PIXELS)?;
        let examples = &examples[..examples.len().min(Example::MOST)];
        let restored = Filter::of(&image).map(|filter| filter.removed_from(&image));
        let mut readings = Vec::new();
        for image in restored.into_iter().chain([image]) {
            let picture = Pyramid::new(image);
            readings.extend(Self::search(&picture, examples)?);
            if !readings.iter().any(Self::is_whole)
                && let Some(tilt) = Tilt::of(&picture)
            {
                let found = Self::search(&tilt.straightened(&picture), examples)?;
                readings.extend(found.map(|found| Self {
                    tilt: Some(tilt),
                    ..found
                }));
            }
            if readings.iter().any(Self::is_whole) {
                break;
            }
        }
        let best = Self::best(&readings).ok_or(Unreadable::NoBoard)?;
        Ok(Self { scale, ..best })
    }

    fn has_board(&self) -> bool {
        self.shown.board().is_ok()
    }

    fn is_whole(&self) -> bool {
        self.has_board() && self.shown.disc.is_some()
    }

    fn has_discs(&self) -> bool {
        self.shown.grid != Grid::EMPTY
    }

    /// The one with discs, then with a board, then with a disc in hand, then with the clearer lattice.
    fn best(readings: &[Self]) -> Option<Self> {
        let merit = |own: &Self| {
            (
                own.has_discs(),
                own.has_board(),
                own.is_whole(),
                own.lattice.score,
            )
        };
        let better = |best, own| if merit(own) > merit(best) { own } else { best };
        readings.iter().reduce(better).cloned()
    }

    /// The best reading of any lattice in the picture.
    fn search(picture: &Pyramid, examples: &[Example]) -> Result<Option<Self>, Unreadable> {
        let reader = &Reader { picture, examples };
        let mut readings = Vec::new();
        for lattices in candidates(picture) {
            let had_board = readings.iter().any(Self::has_board);
            for (rank, rough) in lattices.into_iter().enumerate() {
                let is_taken = |read: &Self| read.has_board() && read.lattice.overlaps(&rough);
                if !readings.iter().any(is_taken) && (rank == 0 || reader.shows_discs(&rough)) {
                    let lattice = refined(picture, rough);
                    let mut reading = Self::at(lattice, reader);
                    if rank == 0
                        && lattice.has_sides
                        && !reading.as_ref().is_some_and(Self::has_board)
                        && let Some(lowered) = reader.lowered_onto_discs(&lattice)
                    {
                        reading = Self::at(lowered, reader).or(reading);
                    }
                    readings.extend(reading);
                }
            }
            // A second board is looked for down to half the first one's size.
            let board = readings.iter().find(|reading| reading.has_board());
            if board.is_some_and(|board| had_board || !leaves_room(&board.lattice, picture)) {
                break;
            }
        }
        let Some(best) = Self::best(&readings) else {
            return Ok(None);
        };
        let game = |shown: &Shown| (shown.grid, shown.disc, shown.pips);
        let is_another = |other: &Self| {
            !other.lattice.overlaps(&best.lattice)
                && other.shown.doubts.len() <= MOST_DOUBTS_BESIDE
                && Board::try_from(other.shown.grid).is_ok()
                && game(&other.shown) != game(&best.shown)
        };
        if readings.iter().any(is_another) {
            Err(Unreadable::TwoBoards)
        } else {
            Ok(Some(best))
        }
    }

    fn at(mut lattice: Lattice, reader: &Reader) -> Option<Self> {
        let mut cells = reader.cells(&lattice);
        if !(lattice.has_sides && lattice.has_floor) {
            lattice = floored(lattice, &cells, reader.picture)?;
            cells = reader.cells(&lattice);
        }
        let mut contents = Vec::from_iter(cells.iter().map(|sight| sight.content(&cells)));
        let unread = contents.iter().filter(|content| content.is_none()).count();
        if unread > MOST_DOUBTS {
            return None;
        }
        let discs = cells.iter().filter(|sight| sight.is_disc()).count();
        let disc = hand::over_a_column(reader, &lattice, &cells)
            .or_else(|| hand::anywhere_above(reader, &lattice, &cells));
        let pips = || pips::read(reader.picture, &lattice);
        // An empty grid is a game only if a disc hangs over it. Much else can pass for a gray.
        let is_plain = |disc| disc != Disc::Solid || pips().is_some();
        let is_game = discs > 1 || (unread < 2 && disc.is_some_and(is_plain));
        if !is_game || reader.spills(&lattice) {
            return None;
        }
        let covers = Covers::new(reader.picture, &lattice, &cells, &contents);
        let hidden = covers.hidden();
        for at in [grays_in_doubt(&cells), covers.odd_discs(), hidden.clone()].concat() {
            contents[at] = None;
        }
        let mut grid = Grid::EMPTY;
        let mut doubts = Vec::new();
        for (cell, content) in Cell::all().zip(contents) {
            match content {
                Some(disc) => grid[cell] = disc,
                None => doubts.push(cell),
            }
        }
        Some(Self {
            shown: Shown {
                grid,
                doubts,
                disc,
                pips: pips(),
            },
            hidden: Cell::all()
                .filter(|cell| hidden.contains(&cell.index()))
                .collect(),
            thumbnails: cells
                .iter()
                .map(|sight| sight.views.thumbnail().clone())
                .collect(),
            lattice,
            scale: 1.0,
            tilt: None,
        })
    }

    /// The middle of `column`, in the picture's pixels.
    pub fn middle_of(&self, column: Column) -> [u32; 2] {
        let middle = self.lattice.point(column.index() as f32 + 0.5, 3.5);
        self.tilt
            .map_or(middle, |tilt| tilt.source(middle))
            .map(|at| (at * self.scale) as u32)
    }
}
