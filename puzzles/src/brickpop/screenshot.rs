//! Reads a board from a picture, with no fixed place, size or palette.

use drop7_picture::{BadPicture, Filter, decode};
use image::RgbImage;
use serde::Serialize;

use super::bricks::{SIDE, read_cells};
use super::lattice::Lattice;
use super::{blobs, surround};
use crate::tiles::{Board, Move};

/// The largest picture file.
pub const MAX_FILE_BYTES: usize = drop7_picture::MAX_FILE_BYTES;
/// Larger pictures are shrunk to about this many pixels, which also smooths their noise.
const WORKING_PIXELS: f32 = 2e6;

/// Why a picture gives no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadScreenshot {
    /// It cannot be decoded.
    #[error("{}", BadPicture::Damaged(.0.clone()))]
    Damaged(String),
    /// It is in the format named, which is not read.
    #[error("{}", BadPicture::Unsupported(.0))]
    Unsupported(&'static str),
    /// It is over the limit.
    #[error("{}", BadPicture::TooLarge(*.0, *.1))]
    TooLarge(u32, u32),
    /// Decoding it would pass the limit on memory.
    #[error("{}", BadPicture::TooMuchMemory(*.0))]
    TooMuchMemory(u64),
    /// It has no colour, so different bricks may look alike.
    #[error("the picture is grayscale, in which different bricks look alike; use one in colour")]
    Grayscale,
    /// It is so dim or tinted that different bricks may look alike.
    #[error(
        "the picture is dim or tinted, so that different bricks look alike; turn off the night filter, and take it again"
    )]
    Filtered,
    /// It shows more than one board.
    #[error("the picture shows two boards; crop it to one")]
    TwoBoards,
    /// Nothing in it looks like bricks on a grid.
    #[error(
        "found no Brick Pop board in the picture; use a plain screenshot in colour, or type the board"
    )]
    NoBoard,
    /// Bricks may lie beyond its edge.
    #[error("the picture's edge may cut through the board; use one that is not cropped so close")]
    Cropped,
    /// Bricks may lie under something else.
    #[error(
        "something may cover some of the bricks, such as a floating window; move it, and take the picture again"
    )]
    Covered,
    /// The bricks make no board at rest.
    #[error(
        "the bricks in the picture make no board ({0}); take it again once nothing moves or covers them"
    )]
    Unclear(String),
}

impl From<BadPicture> for BadScreenshot {
    fn from(error: BadPicture) -> Self {
        match error {
            BadPicture::Damaged(why) => Self::Damaged(why),
            BadPicture::Unsupported(format) => Self::Unsupported(format),
            BadPicture::TooLarge(width, height) => Self::TooLarge(width, height),
            BadPicture::TooMuchMemory(megabytes) => Self::TooMuchMemory(megabytes),
        }
    }
}

/// Where to touch the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Tap {
    /// Pixels from the left.
    pub x: u32,
    /// Pixels from the top.
    pub y: u32,
}

/// A board, and where its cells are in the picture.
#[derive(Clone, Debug)]
pub struct Screenshot {
    board: Board,
    lattice: Lattice,
    /// The picture's pixels for each of the lattice's.
    scale: f32,
    filter: Option<Filter>,
}

impl Screenshot {
    /// Whether `bytes` were meant as a picture, even one that cannot be read.
    pub fn is_picture(bytes: &[u8]) -> bool {
        drop7_picture::is_picture(bytes)
    }

    /// Reads a PNG, a JPEG or a WebP, turned as its EXIF data says. Its size is checked before it is decoded.
    pub fn read(bytes: &[u8]) -> Result<Self, BadScreenshot> {
        let (image, scale) = decode(bytes, WORKING_PIXELS)?;
        let filter = Filter::of(&image);
        let restored = filter.map(|filter| filter.removed_from(&image));
        match find_board(restored.as_ref().unwrap_or(&image)) {
            Ok(_) | Err(BadScreenshot::Unclear(_)) if is_gray(&image) => {
                Err(BadScreenshot::Grayscale)
            }
            Ok(_) if filter.is_some_and(|filter| !filter.is_reversible()) => {
                Err(BadScreenshot::Filtered)
            }
            Err(BadScreenshot::Unclear(why)) if filter.is_some() => Err(BadScreenshot::Unclear(
                format!("{why}; the picture is also dim or tinted"),
            )),
            found => found.map(|(board, lattice)| Self {
                board,
                lattice,
                scale,
                filter,
            }),
        }
    }

    /// Whether a later picture shows `board` in this one's place, whatever its colours are called.
    /// That can be told even of two bricks, which are too few to find a board by.
    pub fn is_followed_by(&self, bytes: &[u8], board: &Board) -> Result<bool, BadScreenshot> {
        let bricks = board.counts().sum();
        let (image, _) = decode(bytes, WORKING_PIXELS)?;
        let image = self
            .filter
            .map(|filter| filter.removed_from(&image))
            .unwrap_or(image);
        Ok(read_cells(&image, &self.lattice.holding(bricks))?.has_pattern_of(board))
    }

    /// The board, in a frame of 10 by 10.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The middle of `cell`.
    pub fn tap(&self, cell: Move) -> Tap {
        let [x, y] = self
            .lattice
            .pixel(cell.column as f32 - 1.0, SIDE as f32 - cell.row as f32);
        Tap {
            x: (x * self.scale) as u32,
            y: (y * self.scale) as u32,
        }
    }
}

/// The board on the largest lattice that holds one. Other windows may show grids of their own.
fn find_board(image: &RgbImage) -> Result<(Board, Lattice), BadScreenshot> {
    let blobs = blobs::find(image);
    let lattices = Lattice::all(&blobs).into_iter();
    let mut found: Option<(Board, Lattice)> = None;
    let mut plain = None;
    for lattice in lattices.filter(|lattice| lattice.span <= SIDE as i32) {
        match (read_cells(image, &lattice), &found) {
            (Ok(board), _) if is_plain_grid(&board) => plain = plain.or(Some((board, lattice))),
            (Ok(board), None) if lattice.has_bricks_apart(&blobs, SIDE - board.stacks.len()) => {
                return Err(BadScreenshot::Unclear(
                    "an empty column has not closed".into(),
                ));
            }
            (Ok(board), None) => found = Some((board, lattice)),
            (Ok(board), Some((first, _))) if !board.has_pattern_of(first) => {
                return Err(BadScreenshot::TwoBoards);
            }
            (Err(fault @ (BadScreenshot::Unclear(_) | BadScreenshot::Cropped)), None) => {
                return Err(fault);
            }
            _ => {}
        }
    }
    let plain = plain
        .filter(|(board, lattice)| !lattice.has_bricks_apart(&blobs, SIDE - board.stacks.len()));
    let (board, lattice) = found.or(plain).ok_or(BadScreenshot::NoBoard)?;
    surround::check(image, &lattice, &board)?;
    Ok((board, lattice))
}

/// Whether it is a rectangle of one colour, as a table or a calendar is.
fn is_plain_grid(board: &Board) -> bool {
    board.colours().len() == 1 && board.stacks.iter().all(|stack| *stack == board.stacks[0])
}

/// Whether hardly a pixel has any colour.
fn is_gray(image: &RgbImage) -> bool {
    let coloured = image
        .pixels()
        .filter(|pixel| super::bricks::chroma(**pixel) > 6)
        .count();
    coloured * 1000 < image.pixels().len()
}
