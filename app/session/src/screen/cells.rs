//! Says what each cell of a lattice holds, by the classifier and by the cells' likeness.

use drop7_core::{Disc, SIZE};

use crate::screen::classifier::{Guess, PATCH, classify};
use crate::screen::lattice::Lattice;
use crate::screen::look::{Example, Views};
use crate::screen::raster::{Colour, Pyramid, difference};

/// The classifier is believed at this chance or more.
const SURE: f32 = 0.95;
/// Grays whose middles are this far apart in colour, with none between, are of two shades.
const SHADE_GAP: f32 = 18.0;

/// Discs of one kind differ in colour by less than this, wherever they lie.
const SAME_FACE: f32 = 60.0;
/// A numeral makes more contrast than this in the middle of its cell.
const BLANK_CONTRAST: u8 = 28;

/// One cell, as it was seen.
pub(crate) struct Sight {
    guess: Guess,
    pub(crate) views: Views,
    pub(crate) is_taught: bool,
}

impl Guess {
    fn certain(content: Option<Disc>) -> Self {
        Self {
            content: Some(content),
            chance: 1.0,
        }
    }

    fn is_disc(self) -> bool {
        self.content.flatten().is_some() && self.chance >= SURE
    }
}

impl Sight {
    pub(crate) fn is_disc(&self) -> bool {
        self.guess.is_disc()
    }

    /// The colour of a disc's face.
    pub(crate) fn face(&self) -> Colour {
        match self.guess.content {
            Some(Some(Disc::Numbered(_))) => self.views.thumbnail().ring_colour(),
            _ => self.views.thumbnail().middle_colour(),
        }
    }

    pub(crate) fn has_face_of(&self, other: &Self) -> bool {
        difference(self.face(), other.face()) < SAME_FACE
    }

    /// Whether nothing is written in its middle.
    fn is_blank(&self) -> bool {
        self.views.thumbnail().middle_contrast() < BLANK_CONTRAST
            || self.guess.content == Some(None)
    }

    pub(crate) fn seems(&self, disc: Disc) -> bool {
        self.guess.content == Some(Some(disc))
    }

    fn is_empty(&self) -> bool {
        self.guess.content == Some(None) && self.guess.chance >= SURE
    }

    /// Whether both are blank, with one shade and roughly one outline. A thin ring's thumbnail
    /// varies much with where the pixels fall.
    fn is_blank_like(&self, other: &Self) -> bool {
        let own = self.views.thumbnail();
        let theirs = other.views.thumbnail();
        let is_twin = self.guess.chance < SURE && self.views.distance(theirs).is_some();
        (self.is_blank() || is_twin)
            && difference(own.middle_colour(), theirs.middle_colour()) < SHADE_GAP
            && self.views.distance_within(theirs, 0.8).is_some()
    }

    /// A cell's content is certain if the classifier is sure of it or of a cell that looks the
    /// same, and is sure of nothing else for any such cell.
    pub(crate) fn content(&self, cells: &[Self]) -> Option<Option<Disc>> {
        let is_like = |other: &Self| self.views.distance(other.views.thumbnail()).is_some();
        let is_like_an_empty_one = || cells.iter().any(|other| other.is_empty() && is_like(other));
        // A thick ring that marks an empty cell may pass for a gray, but not for a number.
        let is_number = self.is_disc() && !self.seems(Disc::Solid) && !self.seems(Disc::Cracked);
        if self.is_empty() || (!is_number && !self.is_taught && is_like_an_empty_one()) {
            return Some(None);
        }
        let own = self.guess.content?;
        let sure = cells
            .iter()
            .chain([self])
            .filter(|other| other.guess.chance >= SURE);
        let alike = sure.filter(|other| {
            self.views
                .distance(other.views.thumbnail())
                .is_some_and(|far| far < 0.15)
        });
        let contents = Vec::from_iter(alike.map(|other| other.guess.content));
        (!contents.is_empty() && contents.iter().all(|&other| other == Some(own))).then_some(own)
    }
}

pub(crate) struct Reader<'a> {
    pub(crate) picture: &'a Pyramid,
    pub(crate) examples: &'a [Example],
}

impl Reader<'_> {
    fn guess(&self, lattice: &Lattice, right: f32, down: f32) -> Guess {
        let corner = lattice.point(right, down);
        let step = lattice.pitch / PATCH as f32;
        classify(&self.picture.cut(corner, step, [PATCH, PATCH]))
    }

    /// An example that the cell is like overrules the classifier.
    pub(crate) fn look(&self, lattice: &Lattice, right: f32, down: f32) -> Sight {
        let views = Views::new(self.picture, lattice.point(right, down), lattice.pitch);
        let alike = self
            .examples
            .iter()
            .filter_map(|own| Some((views.distance(&own.thumbnail)?, own.digit)));
        let taught = alike.min_by(|a, b| a.0.total_cmp(&b.0));
        let guess = match taught {
            Some((_, digit)) => Guess::certain(Disc::from_digit(digit)),
            None => self.guess(lattice, right, down),
        };
        Sight {
            guess,
            views,
            is_taught: taught.is_some(),
        }
    }

    /// In reading order.
    pub(crate) fn cells(&self, lattice: &Lattice) -> Vec<Sight> {
        let look = |at: usize| self.look(lattice, (at % SIZE) as f32, (at / SIZE) as f32);
        let mut cells = Vec::from_iter((0..SIZE * SIZE).map(look));
        for at in sockets(&cells) {
            cells[at].guess = Guess::certain(None);
        }
        cells
    }

    /// A quick test, on a few of the lower cells.
    pub(crate) fn shows_discs(&self, lattice: &Lattice) -> bool {
        let rows = [6.0, 5.0, 3.0].into_iter();
        let mut probes = rows.flat_map(|down| [3.0, 1.0, 5.0].map(|right| (right, down)));
        probes.any(|(right, down)| self.look(lattice, right, down).is_disc())
    }

    /// Where no level lines fix the rows, rings in empty cells may pull a lattice off them. Moves it
    /// down until most of its lower cells hold discs, and a row further, to leave its floor open.
    /// `None` if it is on them already.
    pub(crate) fn lowered_onto_discs(&self, lattice: &Lattice) -> Option<Lattice> {
        let discs_at = |&shift: &f32| {
            let probes = [5.0, 6.0]
                .into_iter()
                .flat_map(|down| [1.0, 3.0, 5.0].map(|right| (right, down + shift)));
            probes
                .map(|(right, down)| self.guess(lattice, right, down))
                .filter(|guess| guess.is_disc())
                .count()
        };
        let counts = Vec::from_iter(
            (-4..8)
                .map(|eighths| eighths as f32 / 8.0)
                .map(|shift| (discs_at(&shift), shift)),
        );
        let most = counts
            .iter()
            .map(|&(discs, _)| discs)
            .max()
            .filter(|&discs| discs > 1)?;
        // A disc is known a little to each side of its place too.
        let run = counts
            .chunk_by(|a, b| a.0 == b.0)
            .find(|run| run[0].0 == most)?;
        let shift = (run[0].1 + run[run.len() - 1].1) / 2.0;
        let is_off = (shift - shift.round()).abs() > 0.1 || shift.round() != 0.0;
        is_off.then(|| Lattice {
            corner: lattice.point(0.0, shift + 1.0),
            has_floor: false,
            ..*lattice
        })
    }

    /// Whether discs go on past the board's foot or sides, which puts the lattice out by a cell.
    pub(crate) fn spills(&self, lattice: &Lattice) -> bool {
        let is_disc = |right, down| self.guess(lattice, right, down).is_disc();
        is_disc(-1.0, 6.0)
            || is_disc(7.0, 6.0)
            || (0..SIZE).filter(|&x| is_disc(x as f32, 7.0)).count() > 1
    }
}

/// The empty cells, where a ring or a hollow marks them and so passes for a disc. They share a
/// look that hangs from the top row, that no cell under a disc has, and no other cell is empty.
fn sockets(cells: &[Sight]) -> Vec<usize> {
    let hanging = |model: &Sight| {
        let mut found = Vec::new();
        for column in 0..SIZE {
            let mut above = model;
            for at in (column..cells.len()).step_by(SIZE) {
                if !cells[at].is_blank_like(above) {
                    break;
                }
                above = &cells[at];
                found.push(at);
            }
        }
        let mut others = (0..cells.len())
            .filter(|at| !found.contains(at))
            .map(|at| &cells[at]);
        let is_alone = others.all(|other| !other.is_empty() && !other.is_blank_like(model));
        (found.len() >= 3 && is_alone).then_some(found)
    };
    let models = cells[..SIZE]
        .iter()
        .filter(|sight| sight.is_blank() && !sight.is_taught);
    models
        .filter_map(hanging)
        .max_by_key(Vec::len)
        .unwrap_or_default()
}

/// The solid grays that may be cracked. Where none is cracked by its shape and they come in two
/// shades, the shade tells them apart, and only the player knows which is which.
pub(crate) fn grays_in_doubt(cells: &[Sight]) -> Vec<usize> {
    let solid = Vec::from_iter((0..cells.len()).filter(|&at| cells[at].seems(Disc::Solid)));

    let shade = |at: usize| cells[at].views.thumbnail().middle_colour();
    let mut distances = Vec::from_iter(
        solid
            .iter()
            .map(|&at| difference(shade(at), shade(solid[0]))),
    );
    distances.sort_by(f32::total_cmp);
    let has_two_shades = distances
        .windows(2)
        .any(|pair| pair[1] - pair[0] > SHADE_GAP);
    let has_cracks = cells
        .iter()
        .any(|sight| sight.is_disc() && sight.seems(Disc::Cracked));
    solid
        .into_iter()
        .filter(|&at| has_two_shades && !has_cracks && !cells[at].is_taught)
        .collect()
}
