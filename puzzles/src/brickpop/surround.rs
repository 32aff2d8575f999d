//! Checks that no bricks may lie unseen beside those that were read.

use image::{Rgb, RgbImage};

use super::BadScreenshot;
use super::blobs::distance;
use super::bricks::{SIDE, colour_at, face_colour, is_cut, median};
use super::lattice::Lattice;
use crate::tiles::Board;

/// A white window on a cream ground is about twice this far from it.
const SAME_GROUND: f32 = 14.0;
const FRAME: i32 = SIDE as i32;

/// A column and a row, from the bottom left brick.
type Place = (i32, i32);

struct Surround<'a> {
    image: &'a RgbImage,
    lattice: &'a Lattice,
    ground: Option<Rgb<u8>>,
}

impl Surround<'_> {
    fn is_bare(&self, (column, row): Place) -> bool {
        let colour = face_colour(self.image, self.lattice, column as f32, row as f32);
        colour
            .zip(self.ground)
            .is_some_and(|(own, ground)| distance(own, ground) < SAME_GROUND)
    }

    fn fault_at(&self, (column, row): Place) -> BadScreenshot {
        match is_cut(self.image, self.lattice, column as f32, row as f32) {
            true => BadScreenshot::Cropped,
            false => BadScreenshot::Covered,
        }
    }

    /// Whether the bare ground ends with the frame, along a line that has `bricks` at its start.
    /// The board then cannot begin any earlier.
    fn just_fits(&self, bricks: i32, place: impl Fn(i32) -> Place) -> bool {
        (bricks..FRAME).all(|at| self.is_bare(place(at))) && !self.is_bare(place(FRAME))
    }
}

/// The colour of the `gap` between bricks, if a cell with no brick has it. In a small picture the
/// gaps are blurred, and then it is the colour of most such `cells`.
fn ground(cells: Vec<Rgb<u8>>, gap: Option<Rgb<u8>>) -> Option<Rgb<u8>> {
    let is_shown = |&gap: &Rgb<u8>| {
        cells
            .iter()
            .any(|&cell| distance(cell, gap) < SAME_GROUND / 2.0)
    };
    gap.filter(is_shown).or_else(|| median(cells))
}

/// Wherever the bricks stop short of the frame, bare ground must show beyond them.
pub(super) fn check(
    image: &RgbImage,
    lattice: &Lattice,
    board: &Board,
) -> Result<(), BadScreenshot> {
    let rows = board.rows();
    let heights: [i32; SIDE] = std::array::from_fn(|column| {
        let signs = rows.iter().filter_map(|row| row.chars().nth(column));
        signs.filter(|&sign| sign != '.').count() as i32
    });
    let width = heights.iter().filter(|&&height| height > 0).count() as i32;
    let tallest = heights.into_iter().max().unwrap_or(0);
    let is_brick = |&(column, row): &Place| {
        (0..width).contains(&column) && (0..heights[column as usize]).contains(&row)
    };
    let places = (-1..=FRAME).flat_map(|column| (-1..=FRAME).map(move |row| (column, row)));
    let (bricks, others): (Vec<Place>, Vec<Place>) = places.partition(is_brick);
    let bare = others
        .into_iter()
        .filter_map(|(column, row)| face_colour(image, lattice, column as f32, row as f32));
    let inner = bricks
        .into_iter()
        .filter(|&(column, row)| is_brick(&(column + 1, row + 1)));
    let gaps = inner.filter_map(|(column, row)| {
        colour_at(image, lattice, column as f32 + 0.5, row as f32 + 0.5)
    });
    let surround = Surround {
        image,
        lattice,
        ground: ground(bare.collect(), median(gaps.collect())),
    };

    // The first empty column has a top too, on the floor.
    let mut tops = (0..=width)
        .zip(heights)
        .filter(|&(_, height)| height < FRAME);
    if let Some(top) = tops.find(|&top| !surround.is_bare(top)) {
        return Err(surround.fault_at(top));
    }
    if width < FRAME
        && !surround.is_bare((-1, 0))
        && !surround.just_fits(width, |column| (column, 0))
    {
        return Err(surround.fault_at((-1, 0)));
    }
    // A label or a button may lie under a part of the floor.
    let bare_floor = (0..width)
        .filter(|&column| surround.is_bare((column, -1)))
        .count() as i32;
    if tallest < FRAME && 2 * bare_floor < width && !surround.just_fits(heights[0], |row| (0, row))
    {
        return Err(surround.fault_at((0, -1)));
    }
    Ok(())
}
