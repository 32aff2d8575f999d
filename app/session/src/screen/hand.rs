//! Finds the disc in hand: over a column, or drawn smaller somewhere above the board.

use drop7_core::{Column, Disc};

use crate::screen::cells::{Reader, Sight};
use crate::screen::lattice::Lattice;
use crate::screen::patches::{Bounds, patches};
use crate::screen::raster::{Colour, difference, median};

/// How far over the board a disc of full size may hang, in cells.
const LIFTS: [f32; 6] = [0.03, 0.15, 0.3, 0.45, 0.6, 0.75];
/// A small one is looked for this many cells up, with this many samples a cell.
const BAND: f32 = 2.0;
const FINE: usize = 24;
/// The band reaches half a cell past each side of the board.
const WIDTH: usize = 8 * FINE;
const HEIGHT: usize = (BAND * FINE as f32) as usize;
/// Its diameter, in samples. Pips are smaller.
const DIAMETERS: std::ops::RangeInclusive<usize> = 8..=26;
/// The part of its cell that a disc spans.
const SPAN: f32 = 0.9;
const LEAST_CONTRAST: f32 = 30.0;

/// The disc, if it can be one in hand. Scenery or a badge may pass for one, but not in the colour
/// that the board gives it.
fn held(sight: &Sight, cells: &[Sight]) -> Option<Disc> {
    let disc = sight
        .content(cells)
        .flatten()
        .filter(|&disc| disc != Disc::Cracked)?;
    let mut kind = cells.iter().filter(|own| own.seems(disc)).peekable();
    (kind.peek().is_none() || kind.any(|own| sight.has_face_of(own))).then_some(disc)
}

pub(crate) fn over_a_column(reader: &Reader, lattice: &Lattice, cells: &[Sight]) -> Option<Disc> {
    LIFTS.into_iter().find_map(|lift| {
        Column::CENTRE_FIRST.into_iter().find_map(|column| {
            let sight = reader.look(lattice, column.index() as f32, -1.0 - lift);
            held(&sight, cells)
        })
    })
}

/// The only disc above the board, whatever its size. Two may be this one and the next.
pub(crate) fn anywhere_above(reader: &Reader, lattice: &Lattice, cells: &[Sight]) -> Option<Disc> {
    let corner = lattice.point(-0.5, -BAND);
    let step = lattice.pitch / FINE as f32;
    let band = reader.picture.cut(corner, step, [WIDTH, HEIGHT]);
    let mut discs = round_patches(&band)
        .into_iter()
        .filter_map(|(middle, diameter)| {
            let pitch = diameter * step / SPAN;
            let corner = [0, 1].map(|axis| corner[axis] + middle[axis] * step - pitch / 2.0);
            let sight = reader.look(
                &Lattice {
                    corner,
                    pitch,
                    ..*lattice
                },
                0.0,
                0.0,
            );
            Some((held(&sight, cells)?, middle))
        });
    let (disc, middle) = discs.next()?;
    // A gray's core is a patch inside its ring.
    let is_same =
        |(_, other): (Disc, [f32; 2])| (other[0] - middle[0]).hypot(other[1] - middle[1]) < 2.0;
    discs.all(is_same).then_some(disc)
}

/// The middle and the diameter of each patch that stands out from the band, and is as high as wide.
fn round_patches(band: &[Colour]) -> Vec<([f32; 2], f32)> {
    let grounds = Vec::from_iter(band.chunks(WIDTH).map(|row| median(row.iter().copied())));
    let stands_out = |at: usize| difference(band[at], grounds[at / WIDTH]) > LEAST_CONTRAST;
    let if_round = |[left, top, right, bottom]: Bounds| {
        let (width, height) = (right - left, bottom - top);
        let middle = [left + right, top + bottom].map(|ends| ends as f32 / 2.0);
        let is_round = DIAMETERS.contains(&width) && width.abs_diff(height) <= 1;
        is_round.then_some((middle, (width + height) as f32 / 2.0))
    };
    let mask = (0..band.len()).map(stands_out).collect();
    patches(mask, WIDTH, 1)
        .into_iter()
        .filter_map(if_round)
        .collect()
}
