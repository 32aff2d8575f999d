//! Finds the cells that something lies over, such as a floating window or button. Those look like
//! neither the board's ground nor its other discs.

use drop7_core::{Disc, SIZE};

use crate::screen::cells::Sight;
use crate::screen::lattice::Lattice;
use crate::screen::raster::{Colour, Pyramid, difference, median};

/// Two cells of one ground differ by less than this from the nearest in colour.
const SAME_GROUND: f32 = 14.0;
/// A disc's face is at least this far from a ground that shows in its cell's corners.
const FACE_CONTRAST: f32 = 20.0;
/// A grid line is plain to see at this contrast, and is hidden at this part of the usual.
const PLAIN_LINE: f32 = 6.0;
const HIDDEN_LINE: f32 = 0.3;
/// How unlike two discs of one kind may be. Cracks may run any way.
const UNLIKE_SOLID: f32 = 0.35;
const UNLIKE_CRACKED: f32 = 0.7;

/// What a cell has besides its content.
struct Surface {
    /// Its corners, which a round disc leaves bare.
    ground: Colour,
    /// The contrast of the grid lines at its left and right.
    lines: f32,
}

impl Surface {
    fn at(picture: &Pyramid, lattice: &Lattice, at: usize) -> Self {
        let (column, row) = ((at % SIZE) as f32, (at / SIZE) as f32);
        let spot = |right: f32, down: f32| {
            picture.spot(
                lattice.point(column + right, row + down),
                lattice.pitch / 20.0,
            )
        };
        let corners = [(0.11, 0.11), (0.89, 0.11), (0.11, 0.89), (0.89, 0.89)];
        let line = |side: f32, down: f32| {
            let inside = spot(side + if side == 0.0 { 0.11 } else { -0.11 }, down);
            let across =
                (-3..=3).map(|step| difference(spot(side + 0.02 * step as f32, down), inside));
            across.fold(0.0, f32::max)
        };
        // The board's outer sides may have no line, and have another ground beyond them.
        let sides = [0.0, 1.0]
            .into_iter()
            .filter(|side| (1.0..SIZE as f32).contains(&(column + side)));
        Self {
            ground: median(corners.map(|(right, down)| spot(right, down))),
            lines: sides
                .map(|side| median_of_three([0.12, 0.5, 0.88].map(|down| line(side, down))))
                .fold(0.0, f32::max),
        }
    }
}

fn median_of_three([first, second, third]: [f32; 3]) -> f32 {
    third.clamp(first.min(second), first.max(second))
}

/// A board's cells, in reading order.
pub(crate) struct Covers<'a> {
    cells: &'a [Sight],
    /// `None` for a cell in doubt, and `Some(None)` for an empty one.
    contents: &'a [Option<Option<Disc>>],
    surfaces: Vec<Surface>,
}

impl<'a> Covers<'a> {
    pub(crate) fn new(
        picture: &Pyramid,
        lattice: &Lattice,
        cells: &'a [Sight],
        contents: &'a [Option<Option<Disc>>],
    ) -> Self {
        let surfaces = (0..cells.len())
            .map(|at| Surface::at(picture, lattice, at))
            .collect();
        Self {
            cells,
            contents,
            surfaces,
        }
    }

    fn is_empty(&self, at: usize) -> bool {
        self.contents[at] == Some(None)
    }

    fn disc(&self, at: usize) -> Option<Disc> {
        self.contents[at].flatten()
    }

    fn places(&self) -> std::ops::Range<usize> {
        0..self.cells.len()
    }

    /// Whether each cell's ground is that of one of `seeds`, or shades into it from cell to cell.
    fn grounds_like(&self, mut seeds: Vec<usize>) -> Vec<bool> {
        let mut is_like = vec![false; self.cells.len()];
        while let Some(seed) = seeds.pop() {
            if !std::mem::replace(&mut is_like[seed], true) {
                let is_near = |&at: &usize| {
                    difference(self.surfaces[at].ground, self.surfaces[seed].ground) < SAME_GROUND
                };
                seeds.extend(self.places().filter(is_near));
            }
        }
        is_like
    }

    /// The cells that seem empty, but may hide a disc: from the top of a column's discs, for as far
    /// up as the board's ground does not show.
    pub(crate) fn hidden(&self) -> Vec<usize> {
        let discs = Vec::from_iter(self.places().filter(|&at| self.disc(at).is_some()));
        let shows_ground = |at: &usize| {
            difference(self.surfaces[*at].ground, self.cells[*at].face()) > FACE_CONTRAST
        };
        let round = Vec::from_iter(discs.iter().copied().filter(shows_ground));
        let empty = Vec::from_iter(self.places().filter(|&at| self.is_empty(at)));
        let are_round = 2 * round.len() > discs.len();
        let is_ground = if are_round {
            self.grounds_like(round)
        } else {
            // Tiles fill their cells, so the ground is what most of the empty ones show.
            let grounds = empty.iter().map(|&at| self.grounds_like(vec![at]));
            let most =
                grounds.max_by_key(|is_like| empty.iter().filter(|&&at| is_like[at]).count());
            most.unwrap_or_default()
        };
        let mut lines = Vec::from_iter(empty.iter().map(|&at| self.surfaces[at].lines));
        lines.sort_by(f32::total_cmp);
        let usual_line = lines.get(lines.len() * 3 / 4).copied().unwrap_or(0.0);
        // A grid may fade across the board, so a line counts as hidden only if it shows in that column.
        let hides_lines = |at: usize| {
            let column = self.places().skip(at % SIZE).step_by(SIZE);
            let expected = column
                .map(|own| self.surfaces[own].lines)
                .fold(0.0, f32::max)
                .min(usual_line);
            are_round && expected > PLAIN_LINE && self.surfaces[at].lines < HIDDEN_LINE * expected
        };
        // Where the lattice is a little out, an outer cell's corners are off the board.
        let has_bare_middle = |at: usize| {
            let mut grounds = self.places().filter(|&own| is_ground[own]);
            grounds.any(|own| {
                difference(self.cells[at].face(), self.surfaces[own].ground) < SAME_GROUND
            })
        };
        let is_hidden = |&at: &usize| {
            self.is_empty(at)
                && !self.cells[at].is_taught
                && (!(is_ground[at] || has_bare_middle(at)) || hides_lines(at))
        };
        let in_column = |column: usize| {
            let upward = self.places().skip(column).step_by(SIZE).rev();
            upward
                .skip_while(|&at| !self.is_empty(at))
                .take_while(is_hidden)
        };
        (0..SIZE).flat_map(in_column).collect()
    }

    /// The discs that are unlike all the others of their kind.
    pub(crate) fn odd_discs(&self) -> Vec<usize> {
        let are_alike = |disc: Disc, own: usize, other: usize| {
            let is_within = |limit| {
                self.cells[own]
                    .views
                    .is_mostly_like(self.cells[other].views.thumbnail(), limit)
            };
            match disc {
                Disc::Solid => is_within(UNLIKE_SOLID),
                Disc::Cracked => is_within(UNLIKE_CRACKED),
                Disc::Numbered(_) => self.cells[own].has_face_of(&self.cells[other]),
            }
        };
        let is_odd = |&at: &usize| {
            self.disc(at)
                .filter(|_| !self.cells[at].is_taught)
                .is_some_and(|disc| {
                    let mut kind = self
                        .places()
                        .filter(|&other| other != at && self.disc(other) == Some(disc))
                        .peekable();
                    kind.peek().is_some() && !kind.any(|other| are_alike(disc, at, other))
                })
        };
        self.places().filter(is_odd).collect()
    }
}
