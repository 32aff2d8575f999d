//! Knows a cell by its likeness to one whose content is certain.

use serde::{Deserialize, Serialize};

use crate::screen::raster::{Colour, Pyramid, median};

/// A thumbnail's side. It covers the middle of the cell, away from the grid lines.
const SIDE: usize = 14;
const COVER: f32 = 0.875;
/// Thumbnails of one disc differ by less than this part of their contrast.
const ALIKE: f32 = 0.3;
/// A mouse pointer changes about this many of a thumbnail's pixels.
const POINTER_PIXELS: usize = 20;

/// A cell in few pixels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Thumbnail(Vec<[u8; 3]>);

impl Thumbnail {
    /// Each channel's levels in the middle of the cell, in order.
    fn middle(&self) -> [Vec<u8>; 3] {
        let middle = 4..SIDE - 4;
        [0, 1, 2].map(|channel| {
            let rows = self.0.chunks(SIDE).take(middle.end).skip(middle.start);
            let pixels = rows.flat_map(|row| &row[middle.clone()]);
            let mut levels = Vec::from_iter(pixels.map(|pixel| pixel[channel]));
            levels.sort_unstable();
            levels
        })
    }

    /// A median, which a pointer does not move.
    pub(crate) fn middle_colour(&self) -> Colour {
        self.middle()
            .map(|levels| f32::from(levels[levels.len() / 2]))
    }

    /// The colour of the ring between a disc's numeral and its rim.
    pub(crate) fn ring_colour(&self) -> Colour {
        let from_middle = |at: usize| at as f32 + 0.5 - SIDE as f32 / 2.0;
        let is_in_ring =
            |at: usize| (4.5..6.0).contains(&from_middle(at % SIDE).hypot(from_middle(at / SIDE)));
        let ring = self.0.iter().enumerate().filter(|&(at, _)| is_in_ring(at));
        median(ring.map(|(_, pixel)| pixel.map(f32::from)))
    }

    pub(crate) fn middle_contrast(&self) -> u8 {
        let ranges = self
            .middle()
            .map(|levels| levels[levels.len() - 1] - levels[0]);
        ranges.into_iter().max().unwrap_or_default()
    }
}

/// A cell whose content a person has given.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Example {
    /// How it looks.
    pub thumbnail: Thumbnail,
    /// 0 for empty, a number, 8 for solid or 9 for cracked.
    pub digit: u32,
}

impl Example {
    /// The most that one reading takes.
    pub const MOST: usize = 100;
}

/// A cell's thumbnail, and the same from a little to each side.
pub(crate) struct Views(Vec<Thumbnail>);

impl Views {
    pub(crate) fn new(picture: &Pyramid, corner: [f32; 2], pitch: f32) -> Self {
        let view = |shift: [f32; 2]| {
            let corner =
                [0, 1].map(|axis| corner[axis] + pitch * ((1.0 - COVER) / 2.0 + shift[axis]));
            let colours = picture.cut(corner, pitch * COVER / SIDE as f32, [SIDE, SIDE]);
            Thumbnail(
                colours
                    .into_iter()
                    .map(|colour| colour.map(|channel| channel as u8))
                    .collect(),
            )
        };
        let shifts = [0.0, -0.025, 0.025];
        Self(
            shifts
                .iter()
                .flat_map(|&x| shifts.map(|y| view([x, y])))
                .collect(),
        )
    }

    pub(crate) fn thumbnail(&self) -> &Thumbnail {
        &self.0[0]
    }

    /// How unlike `other` it is, if it is alike at all.
    pub(crate) fn distance(&self, other: &Thumbnail) -> Option<f32> {
        self.distance_within(other, ALIKE)
    }

    /// How unlike `other` it is, as a part of that one's contrast, if that is under `limit`.
    pub(crate) fn distance_within(&self, other: &Thumbnail, limit: f32) -> Option<f32> {
        self.distance_sparing(other, 0)
            .filter(|&distance| distance < limit)
    }

    /// Whether it is within `limit` of `other`, but for as much as a pointer covers.
    pub(crate) fn is_mostly_like(&self, other: &Thumbnail, limit: f32) -> bool {
        self.distance_sparing(other, POINTER_PIXELS)
            .is_some_and(|distance| distance < limit)
    }

    /// Leaves out the `spared` pixels that differ most. `None` if `other` is of another size.
    fn distance_sparing(&self, other: &Thumbnail, spared: usize) -> Option<f32> {
        const COUNT: usize = SIDE * SIDE;
        let theirs: &[[u8; 3]; COUNT] = other.0.as_array()?;
        let square = |first: [u8; 3], second: [u8; 3]| -> u32 {
            (0..3)
                .map(|at| u32::from(first[at].abs_diff(second[at])).pow(2))
                .sum()
        };
        let mean = [0, 1, 2].map(|at| {
            (theirs
                .iter()
                .map(|pixel| usize::from(pixel[at]))
                .sum::<usize>()
                / COUNT) as u8
        });
        let spread: u32 = theirs.iter().map(|&pixel| square(pixel, mean)).sum();
        let contrast = spread as f32 + (3 * COUNT * 20 * 20) as f32;
        let unlike = self.0.iter().map(|own| {
            let mut squares: [u32; COUNT] = std::array::from_fn(|at| square(own.0[at], theirs[at]));
            if spared > 0 {
                squares.select_nth_unstable(COUNT - spared);
            }
            squares[..COUNT - spared].iter().sum::<u32>()
        });
        Some((unlike.min()? as f32 / contrast).sqrt())
    }
}
