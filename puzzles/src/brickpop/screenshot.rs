//! Reads a board from a picture, with no fixed place, size or palette.

use serde::Serialize;

use super::blobs;
use super::bricks::{SIDE, read_cells};
use super::decode::{MAX_PIXEL_BYTES, decode, is_gray};
use super::lattice::Lattice;
use crate::tiles::{Board, Move};

/// The largest picture file.
pub const MAX_FILE_BYTES: usize = 32 << 20;

/// Why a picture gives no board.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BadScreenshot {
    /// It cannot be decoded.
    #[error("the picture is damaged: {0}")]
    Damaged(String),
    /// It is over the limit.
    #[error("the picture is {0} by {1} pixels, over the limit of 40 million; shrink it")]
    TooLarge(u32, u32),
    /// Decoding it would pass the limit on memory.
    #[error("the picture would take {0} MB to decode, over the limit of {limit}; shrink it", limit = MAX_PIXEL_BYTES / 1_000_000)]
    TooMuchMemory(u64),
    /// It has no colour, so different bricks may look alike.
    #[error("the picture is grayscale, in which different bricks look alike; use one in colour")]
    Grayscale,
    /// Nothing in it looks like bricks on a grid.
    #[error(
        "found no Brick Pop board in the picture; use a plain screenshot in colour, or type the board"
    )]
    NoBoard,
    /// The bricks make no board at rest.
    #[error(
        "the bricks in the picture make no board ({0}); take it again once nothing moves or covers them"
    )]
    Unclear(String),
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
}

impl Screenshot {
    /// Whether `bytes` start as a PNG or a JPEG does.
    pub fn is_picture(bytes: &[u8]) -> bool {
        image::guess_format(bytes).is_ok_and(|format| format.reading_enabled())
    }

    /// Reads a PNG or a JPEG, turned as its EXIF data says. Its size is checked before it is decoded.
    pub fn read(bytes: &[u8]) -> Result<Self, BadScreenshot> {
        let (image, scale) = decode(bytes)?;
        let lattice = Lattice::find(&blobs::find(&image))
            .filter(|lattice| lattice.span <= SIDE as i32)
            .ok_or(BadScreenshot::NoBoard)?;
        match read_cells(&image, &lattice) {
            Ok(_) | Err(BadScreenshot::Unclear(_)) if is_gray(&image) => {
                Err(BadScreenshot::Grayscale)
            }
            board => Ok(Self { board: board?, lattice, scale }),
        }
    }

    /// The board, in a frame of 10 by 10.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The middle of `cell`.
    pub fn tap(&self, cell: Move) -> Tap {
        let [x, y] = self.lattice.pixel(cell.column as f32 - 1.0, SIDE as f32 - cell.row as f32);
        Tap { x: (x * self.scale) as u32, y: (y * self.scale) as u32 }
    }
}
