//! Reads the colour of each cell of a lattice.

use image::{Rgb, RgbImage};

use super::BadScreenshot;
use super::blobs::distance;
use super::lattice::Lattice;
use crate::tiles::Board;

pub(super) const SIDE: usize = 10;
const MAX_COLOURS: usize = 6;
/// Colours closer than this are one.
const SAME: f32 = 42.0;
/// The gap between the spots that cover a brick's face, in cells.
const FACE_STEP: f32 = 0.13;
/// Of a cell's 25 spots, this many agree if nothing covers it…
const FLAT: usize = 18;
/// …and this many show a brick past the edge of what does.
const GLIMPSE: usize = 4;

pub(super) fn chroma(Rgb([red, green, blue]): Rgb<u8>) -> u8 {
    red.max(green).max(blue) - red.min(green).min(blue)
}

fn is_black_or_white(colour: Rgb<u8>) -> bool {
    chroma(colour) < 16 && !(32..240).contains(&colour[1])
}

/// The colours of 25 spots in a cell, `step` cells apart, but for those outside the picture.
fn spots(image: &RgbImage, lattice: &Lattice, column: f32, row: f32, step: f32) -> Vec<Rgb<u8>> {
    let places = (0..25).map(|spot| {
        lattice.pixel(
            column + step * (spot % 5 - 2) as f32,
            row + step * (spot / 5 - 2) as f32,
        )
    });
    places
        .filter_map(|[x, y]| {
            image
                .get_pixel_checked(x as i32 as u32, y as i32 as u32)
                .copied()
        })
        .collect()
}

/// The colour at a place on the grid, unless it lies outside the picture.
pub(super) fn colour_at(
    image: &RgbImage,
    lattice: &Lattice,
    column: f32,
    row: f32,
) -> Option<Rgb<u8>> {
    spots(image, lattice, column, row, 0.0).pop()
}

/// The colour of most of a cell's face, unless it lies outside the picture.
pub(super) fn face_colour(
    image: &RgbImage,
    lattice: &Lattice,
    column: f32,
    row: f32,
) -> Option<Rgb<u8>> {
    median(spots(image, lattice, column, row, FACE_STEP))
}

/// Whether the picture's edge passes through the cell, or comes before it.
pub(super) fn is_cut(image: &RgbImage, lattice: &Lattice, column: f32, row: f32) -> bool {
    spots(image, lattice, column, row, 0.2).len() < 25
}

pub(super) fn read_cells(image: &RgbImage, lattice: &Lattice) -> Result<Board, BadScreenshot> {
    let spots_at = |column, row, step| spots(image, lattice, column, row, step);
    // The background shows where four bricks meet.
    let corners = (0..81).filter_map(|corner| {
        colour_at(
            image,
            lattice,
            (corner % 9) as f32 + 0.5,
            (corner / 9) as f32 + 0.5,
        )
    });
    let background = median(corners.collect()).ok_or(BadScreenshot::NoBoard)?;
    let brick_at = |column: f32, row: f32| {
        median(spots_at(column, row, 0.07))
            .filter(|&colour| distance(colour, background) > SAME * 1.5)
    };

    // Cells of one flat colour show which colours there are. The others vote among those.
    let cells = || (0..SIDE).flat_map(|floor| (0..SIDE).map(move |column| (floor, column)));
    let face = |floor: usize, column: usize| spots_at(column as f32, floor as f32, FACE_STEP);
    let votes = |spots: &[Rgb<u8>], colour| {
        spots
            .iter()
            .filter(|&&spot| distance(spot, colour) < SAME)
            .count()
    };
    let mut palette: Vec<(Rgb<u8>, char)> = Vec::new();
    for (floor, column) in cells() {
        let Some(colour) = brick_at(column as f32, floor as f32) else {
            continue;
        };
        let is_new = palette
            .iter()
            .all(|(known, _)| distance(*known, colour) >= SAME);
        if is_new && votes(&face(floor, column), colour) >= FLAT {
            palette.push((colour, letter_for(colour, &palette)));
        }
    }
    // One cell of black or white is a pointer, and no colour.
    palette.retain(|&(colour, _)| {
        let flat = cells().filter(|&(floor, column)| votes(&face(floor, column), colour) >= FLAT);
        !is_black_or_white(colour) || flat.count() > 1
    });
    let mut rows = vec![vec!['.'; SIDE]; SIDE];
    for (floor, column) in cells() {
        let spots = face(floor, column);
        let mut shown = palette
            .iter()
            .filter(|&&(colour, _)| votes(&spots, colour) >= GLIMPSE);
        let is_empty = spots
            .iter()
            .filter(|&&spot| distance(spot, background) <= SAME * 1.5)
            .count()
            * 2
            >= spots.len();
        rows[SIDE - 1 - floor][column] = match (shown.next(), shown.next()) {
            (Some(&(_, letter)), None) => letter,
            (None, _) if is_empty => '.',
            _ if palette.is_empty() || palette.len() > MAX_COLOURS => {
                return Err(BadScreenshot::NoBoard);
            }
            _ => return Err(hidden(floor, column)),
        };
    }
    let bricks = rows.iter().flatten().filter(|&&sign| sign != '.').count();
    if palette.len() > MAX_COLOURS || bricks < lattice.blobs || bricks > 2 * lattice.blobs {
        return Err(BadScreenshot::NoBoard);
    }
    // A brick past the frame's edge means that the grid was found in part, so rows would be lost.
    let is_brick = |column, row| {
        brick_at(column, row).is_some_and(|colour| {
            palette
                .iter()
                .any(|(known, _)| distance(*known, colour) < SAME)
        })
    };
    for (column, row) in [(-1.0, 0.0), (0.0, -1.0)] {
        if is_brick(column, row) {
            return Err(match is_cut(image, lattice, column, row) {
                true => BadScreenshot::Cropped,
                false => BadScreenshot::Unclear("some are too blurred to place".into()),
            });
        }
    }
    // A pointer on the only brick of the first column would move every other column left.
    let beside = spots_at(-1.0, 0.0, FACE_STEP);
    if palette
        .iter()
        .any(|&(colour, _)| votes(&beside, colour) >= 2 * GLIMPSE)
    {
        return Err(match is_cut(image, lattice, -1.0, 0.0) {
            true => BadScreenshot::Cropped,
            false => hidden(0, 0),
        });
    }
    Board::from_signs(&rows).map_err(|slip| BadScreenshot::Unclear(slip.to_string()))
}

fn hidden(floor: usize, column: usize) -> BadScreenshot {
    BadScreenshot::Unclear(format!(
        "something hides row {}, column {}",
        SIDE - floor,
        column + 1
    ))
}

pub(super) fn median(mut colours: Vec<Rgb<u8>>) -> Option<Rgb<u8>> {
    let middle = colours.len() / 2;
    let mut channel = |at: usize| {
        colours
            .select_nth_unstable_by_key(middle, |colour| colour[at])
            .1[at]
    };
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
    let unused = NAMED
        .into_iter()
        .filter(|(letter, _)| palette.iter().all(|(_, used)| used != letter));
    unused
        .min_by(|a, b| distance(Rgb(a.1), colour).total_cmp(&distance(Rgb(b.1), colour)))
        .map_or('?', |(letter, _)| letter)
}
