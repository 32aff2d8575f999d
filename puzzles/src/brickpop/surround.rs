//! Checks that no bricks may lie unseen beside those that were read.

use image::{Rgb, RgbImage};

use super::BadScreenshot;
use super::blobs::distance;
use super::bricks::{SIDE, colour_at, face_colour, is_cut, median};
use super::lattice::Lattice;
use crate::tiles::Board;

/// A pale gray window on a cream ground is little further from it than this.
const SAME_GROUND: f32 = 9.0;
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

    /// Whether the cell's colour runs on to one of its corners, as a window's does and no brick's.
    fn has_no_gap(&self, (column, row): Place) -> bool {
        let (column, row) = (column as f32, row as f32);
        let corners = [(-0.5, -0.5), (-0.5, 0.5), (0.5, -0.5), (0.5, 0.5)].into_iter();
        let mut colours = corners.filter_map(|(right, up)| {
            colour_at(self.image, self.lattice, column + right, row + up)
        });
        face_colour(self.image, self.lattice, column, row)
            .is_some_and(|face| colours.any(|own| distance(own, face) < SAME_GROUND))
    }

    /// Whether the bare ground ends with the frame, along a line that has `bricks` at its start.
    /// The board then cannot begin any earlier.
    fn just_fits(&self, bricks: i32, place: impl Fn(i32) -> Place) -> bool {
        (bricks..FRAME).all(|at| self.is_bare(place(at))) && !self.is_bare(place(FRAME))
    }
}

/// The colour of those `bare` cells that are like the `gap` between bricks. In a small picture the
/// gaps are blurred, and then it is the colour of most cells, if the picture goes past the frame.
fn ground(bare: &[(Place, Rgb<u8>)], gap: Option<Rgb<u8>>) -> Option<Rgb<u8>> {
    let colours = || bare.iter().map(|&(_, colour)| colour);
    let is_like_gap =
        |&own: &Rgb<u8>| gap.is_some_and(|gap| distance(own, gap) < SAME_GROUND / 2.0);
    let shows_surround = bare
        .iter()
        .any(|&((column, row), _)| !(0..FRAME).contains(&column) || !(0..FRAME).contains(&row));
    let likeliest = if shows_surround {
        median(colours().collect())
    } else {
        gap
    };
    median(colours().filter(is_like_gap).collect()).or(likeliest)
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
    let bare = others.into_iter().filter_map(|place| {
        Some((
            place,
            face_colour(image, lattice, place.0 as f32, place.1 as f32)?,
        ))
    });
    let inner = bricks
        .iter()
        .filter(|(column, row)| is_brick(&(column + 1, row + 1)));
    let gaps = inner.filter_map(|&(column, row)| {
        colour_at(image, lattice, column as f32 + 0.5, row as f32 + 0.5)
    });
    let surround = Surround {
        image,
        lattice,
        ground: ground(&Vec::from_iter(bare), median(gaps.collect())),
    };

    if bricks.into_iter().any(|brick| surround.has_no_gap(brick)) {
        return Err(BadScreenshot::Covered);
    }
    // The first empty column has a top too, on the floor.
    let tops = (0..=width)
        .zip(heights)
        .filter(|&(_, height)| height < FRAME);
    let mut unseen = Vec::from_iter(tops.filter(|&top| !surround.is_bare(top)));
    if width < FRAME
        && !surround.is_bare((-1, 0))
        && !surround.just_fits(width, |column| (column, 0))
    {
        unseen.push((-1, 0));
    }
    // A label or a button may lie under a part of the floor.
    let bare_floor = (0..width)
        .filter(|&column| surround.is_bare((column, -1)))
        .count() as i32;
    if tallest < FRAME && 2 * bare_floor < width && !surround.just_fits(heights[0], |row| (0, row))
    {
        unseen.push((0, -1));
    }
    if unseen.is_empty() {
        Ok(())
    } else if unseen
        .iter()
        .all(|&(column, row)| is_cut(image, lattice, column as f32, row as f32))
    {
        Err(BadScreenshot::Cropped)
    } else {
        Err(BadScreenshot::Covered)
    }
}
