//! Reads a board from a picture, with no fixed place, size or palette.

use std::io::Cursor;

use image::{ImageReader, Rgb, RgbImage};
use serde::Serialize;

use super::blobs::{self, distance};
use super::lattice::Lattice;
use crate::tiles::{Board, Move};

/// The largest picture file.
pub const MAX_FILE_BYTES: usize = 32 << 20;
const MAX_PIXELS: u64 = 40_000_000;
/// Larger pictures are shrunk to about this many pixels, which also smooths their noise.
const WORKING_PIXELS: f32 = 2e6;
const SIDE: usize = 10;
const MAX_COLOURS: usize = 6;
/// Colours closer than this are one.
const SAME: f32 = 42.0;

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
    /// Nothing in it looks like bricks on a grid.
    #[error("found no Brick Pop board in the picture; use a plain screenshot, or type the board")]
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

    /// Reads a PNG or a JPEG. Its size is checked before it is decoded.
    pub fn read(bytes: &[u8]) -> Result<Self, BadScreenshot> {
        let damaged = |error: image::ImageError| BadScreenshot::Damaged(error.to_string());
        let reader = || {
            image::guess_format(bytes)
                .map(|format| ImageReader::with_format(Cursor::new(bytes), format))
        };
        let (width, height) = reader().and_then(ImageReader::into_dimensions).map_err(damaged)?;
        if u64::from(width) * u64::from(height) > MAX_PIXELS {
            return Err(BadScreenshot::TooLarge(width, height));
        }
        let mut image = reader().and_then(ImageReader::decode).map_err(damaged)?.into_rgb8();
        let scale = (width as f32 * height as f32 / WORKING_PIXELS).sqrt().ceil().max(1.0);
        if scale > 1.0 {
            image = image::imageops::thumbnail(
                &image,
                width.div_ceil(scale as u32),
                height.div_ceil(scale as u32),
            );
        }
        let lattice = Lattice::find(&blobs::find(&image))
            .filter(|lattice| lattice.span <= SIDE as i32)
            .ok_or(BadScreenshot::NoBoard)?;
        Ok(Self { board: read_cells(&image, &lattice)?, lattice, scale })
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

fn read_cells(image: &RgbImage, lattice: &Lattice) -> Result<Board, BadScreenshot> {
    let colour_at = |column: f32, row: f32, reach: f32| {
        let spots = (0..25).map(|spot| {
            lattice
                .pixel(column + reach * (spot % 5 - 2) as f32, row + reach * (spot / 5 - 2) as f32)
        });
        median(
            spots
                .filter_map(|[x, y]| {
                    image.get_pixel_checked(x as i32 as u32, y as i32 as u32).copied()
                })
                .collect(),
        )
    };
    // The background shows where four bricks meet.
    let corners = (0..81)
        .filter_map(|corner| colour_at((corner % 9) as f32 + 0.5, (corner / 9) as f32 + 0.5, 0.0));
    let background = median(corners.collect()).ok_or(BadScreenshot::NoBoard)?;
    let brick_at = |column: f32, row: f32| {
        colour_at(column, row, 0.07).filter(|&colour| distance(colour, background) > SAME * 1.5)
    };

    let mut palette: Vec<(Rgb<u8>, char)> = Vec::new();
    let mut rows = vec![vec!['.'; SIDE]; SIDE];
    for (floor, column) in (0..SIDE).flat_map(|floor| (0..SIDE).map(move |column| (floor, column)))
    {
        let Some(colour) = brick_at(column as f32, floor as f32) else { continue };
        let known = palette
            .iter()
            .find(|(known, _)| distance(*known, colour) < SAME)
            .map(|&(_, letter)| letter);
        let letter = known.unwrap_or_else(|| letter_for(colour, &palette));
        palette.extend(known.is_none().then_some((colour, letter)));
        rows[SIDE - 1 - floor][column] = letter;
    }
    let bricks = rows.iter().flatten().filter(|&&sign| sign != '.').count();
    if palette.len() > MAX_COLOURS || bricks < lattice.blobs || bricks > 2 * lattice.blobs {
        return Err(BadScreenshot::NoBoard);
    }
    // A brick past the frame's edge means that the grid was found in part, so rows would be lost.
    let is_brick = |column, row| {
        brick_at(column, row)
            .is_some_and(|colour| palette.iter().any(|(known, _)| distance(*known, colour) < SAME))
    };
    if is_brick(-1.0, 0.0) || is_brick(0.0, -1.0) {
        return Err(BadScreenshot::Unclear("some are too blurred to place".into()));
    }
    Board::from_signs(&rows).map_err(|slip| BadScreenshot::Unclear(slip.to_string()))
}

fn median(mut colours: Vec<Rgb<u8>>) -> Option<Rgb<u8>> {
    let middle = colours.len() / 2;
    let mut channel =
        |at: usize| colours.select_nth_unstable_by_key(middle, |colour| colour[at]).1[at];
    (middle > 0).then(|| Rgb([channel(0), channel(1), channel(2)]))
}

/// The letters that name colours, and how each is drawn. They label what was read, and no more.
pub(super) const NAMED: [(char, [u8; 3]); 8] = [
    ('R', [240, 90, 90]),
    ('Y', [250, 190, 50]),
    ('T', [20, 175, 160]),
    ('B', [70, 140, 240]),
    ('P', [175, 110, 235]),
    ('G', [140, 135, 125]),
    ('L', [110, 200, 60]),
    ('K', [50, 50, 50]),
];

fn letter_for(colour: Rgb<u8>, palette: &[(Rgb<u8>, char)]) -> char {
    let unused =
        NAMED.into_iter().filter(|(letter, _)| palette.iter().all(|(_, used)| used != letter));
    unused
        .min_by(|a, b| distance(Rgb(a.1), colour).total_cmp(&distance(Rgb(b.1), colour)))
        .map_or('?', |(letter, _)| letter)
}
