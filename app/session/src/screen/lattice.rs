//! Finds the board: eight evenly spaced edges across, and eight down. Grid lines make them, and so
//! do the sides of discs.

use drop7_core::SIZE;

use crate::screen::raster::{Pyramid, Raster, difference};

/// Each size of the picture is searched for cells from this many pixels wide to twice that.
const LEAST_PITCH: usize = 14;
/// The largest size searched goes down to this, if it is not the picture's own.
const LEAST_SHRUNK_PITCH: usize = 10;
/// Larger sizes would find only boards too small to read, and slowly.
const MOST_PIXELS: usize = 1_200_000;
/// On a desktop the board may be a small part of the picture.
const MOST_DESKTOP_PIXELS: usize = 2_400_000;
/// The most lattices taken from one size.
const MOST_PEAKS: usize = 16;
/// Room around the picture for the outer edges of a tight crop.
const MARGIN: usize = 4;
/// An edge of this contrast counts in full, so that a faint line is as good as a bold one.
const FULL_CONTRAST: f32 = 6.0;
const LEAST_SCORE: f32 = 0.015;

/// Where the board is, in the picture's pixels.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lattice {
    /// The top left.
    pub(crate) corner: [f32; 2],
    /// A cell's side.
    pub(crate) pitch: f32,
    /// Whether lines run through every column, which fixes the board's sides.
    pub(crate) has_sides: bool,
    /// Whether lines run through every row, which fixes its top and its floor.
    pub(crate) has_floor: bool,
    /// How much of the edges was there, from 0 to 1.
    pub(crate) score: f32,
}

impl Lattice {
    /// The point that many cells right of the corner, and down from it.
    pub(crate) fn point(&self, right: f32, down: f32) -> [f32; 2] {
        [
            self.corner[0] + right * self.pitch,
            self.corner[1] + down * self.pitch,
        ]
    }

    /// Whether the two share more than their rims.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        let own = self.point(3.5, 3.5);
        let theirs = other.point(3.5, 3.5);
        (0..2).all(|axis| (own[axis] - theirs[axis]).abs() < 3.2 * (self.pitch + other.pitch))
    }
}

/// How much each pixel is on an edge that runs along one axis, summed along that axis.
struct Edges {
    /// `sums[along * breadth + across]` covers all that lies before `along`.
    sums: Vec<f32>,
    breadth: usize,
}

impl Edges {
    /// `pixel` takes a place across the edges, and one along them.
    fn new(breadth: usize, length: usize, pixel: impl Fn(usize, usize) -> [u8; 3]) -> Self {
        /// Edges are judged against those this near, so that text and noise count for nothing.
        const NEAR: usize = 6;
        let padded = breadth + 2 * MARGIN;
        let mut sums = vec![0.0; padded * (length + 2 * MARGIN + 1)];
        let mut strengths = vec![0.0_f32; padded + 2];
        let mut thick = vec![0.0; padded + 2 * NEAR];
        let change = |a: [u8; 3], b: [u8; 3]| {
            a[0].abs_diff(b[0])
                .max(a[1].abs_diff(b[1]))
                .max(a[2].abs_diff(b[2]))
        };
        for row in 0..length + 2 * MARGIN {
            strengths.fill(0.0);
            if let Some(along) = row.checked_sub(MARGIN).filter(|&along| along + 1 < length) {
                for across in 1..breadth {
                    let before = pixel(across - 1, along);
                    let own = pixel(across, along);
                    let slant = change(own, pixel(across, along + 1))
                        .max(change(before, pixel(across - 1, along + 1)));
                    let contrast = f32::from(change(before, own).saturating_sub(slant)) - 1.0;
                    strengths[MARGIN + across + 1] = (contrast / FULL_CONTRAST).clamp(0.0, 1.0);
                }
            }
            for (thick, three) in thick[NEAR..].iter_mut().zip(strengths.windows(3)) {
                *thick = three[0].max(three[1]).max(three[2]);
            }
            let (before, after) = sums[row * padded..].split_at_mut(padded);
            let mut near: f32 = thick[..2 * NEAR].iter().sum();
            for across in 0..padded {
                near += thick[across + 2 * NEAR];
                after[across] =
                    before[across] + thick[across + NEAR] - near / (2 * NEAR + 1) as f32;
                near -= thick[across];
            }
        }
        Self {
            sums,
            breadth: padded,
        }
    }

    fn row(&self, along: usize) -> &[f32] {
        &self.sums[along * self.breadth..][..self.breadth]
    }

    /// For each place across, the sum over `lines` from there of the edges from `start` to `end`.
    fn comb(&self, lines: &[usize], start: usize, end: usize, scores: &mut [f32]) {
        scores.fill(0.0);
        for &line in lines {
            let spans = self.row(end)[line..].iter().zip(&self.row(start)[line..]);
            scores
                .iter_mut()
                .zip(spans)
                .for_each(|(score, (end, start))| *score += end - start);
        }
    }

    /// Whether the inner lines are about as clear beside each of the seven cells.
    fn is_even(&self, lines: &[usize; SIZE + 1], across: usize, along: usize) -> bool {
        let inner = Vec::from_iter(lines[1..SIZE].iter().map(|line| across + line));
        let beside = |cell: &[usize]| {
            let mut score = [0.0];
            self.comb(&inner, along + cell[0], along + cell[1], &mut score);
            score[0] / (6 * (cell[1] - cell[0])) as f32
        };
        let parts = Vec::from_iter(lines.windows(2).map(beside));
        let most = parts.iter().copied().fold(0.0, f32::max);
        parts.iter().all(|&part| part > (0.2 * most).max(0.06))
    }
}

/// Where a lattice fits best within one tile of the picture.
#[derive(Clone, Copy, Default)]
struct Peak {
    score: f32,
    pitch: f32,
    lines: [usize; SIZE + 1],
    corner: [usize; 2],
}

/// The likeliest lattices that lie apart in one size of the picture, best first.
fn peaks_in(raster: &Raster, least_pitch: usize) -> Vec<Lattice> {
    /// No two boards have their corners within a square of this side.
    const TILE: usize = 64;
    let Raster { width, height, .. } = raster;
    let pixels = raster.pixels();
    let upright = Edges::new(*width, *height, |x, y| pixels[y * width + x]);
    let level = Edges::new(*height, *width, |y, x| pixels[y * width + x]);
    let tiles_across = upright.breadth.div_ceil(TILE);
    let no_peak = Peak {
        score: LEAST_SCORE,
        ..Peak::default()
    };
    let mut peaks = vec![no_peak; tiles_across * level.breadth.div_ceil(TILE)];
    let mut across = Vec::new();
    let mut down = Vec::new();
    for pitch in (3 * least_pitch..=6 * LEAST_PITCH).map(|thirds| thirds as f32 / 3.0) {
        let lines: [usize; SIZE + 1] =
            std::array::from_fn(|at| (at as f32 * pitch).round() as usize);
        let side = lines[SIZE];
        let columns = upright.breadth.saturating_sub(side);
        let rows = level.breadth.saturating_sub(side);
        if columns == 0 || rows == 0 {
            break;
        }
        across.resize(columns, 0.0);
        down.resize(columns * rows, 0.0);
        for (x, scores) in down.chunks_exact_mut(rows).enumerate() {
            level.comb(&lines, x, x + side, scores);
        }
        let whole = (lines.len() * side) as f32;
        for y in 0..rows {
            upright.comb(&lines, y, y + side, &mut across);
            let tiles = across
                .chunks(TILE)
                .zip(&mut peaks[y / TILE * tiles_across..]);
            for (tile, (scores, peak)) in tiles.enumerate() {
                let mut bar = whole * peak.score;
                for (x, &own) in (tile * TILE..).zip(scores) {
                    // The weaker direction counts for most, so that stripes are no lattice.
                    if 4.0 * own > bar {
                        let other = down[x * rows + y];
                        let score = 0.75 * own.min(other) + 0.25 * own.max(other);
                        if score > bar && 4.0 * own.min(other) > own.max(other) {
                            bar = score;
                            *peak = Peak {
                                score: score / whole,
                                pitch,
                                lines,
                                corner: [x, y],
                            };
                        }
                    }
                }
            }
        }
    }
    peaks.retain(|peak| peak.score > LEAST_SCORE);
    peaks.sort_by(|a, b| b.score.total_cmp(&a.score));
    let mut apart: Vec<Lattice> = Vec::new();
    for Peak {
        score,
        pitch,
        lines,
        corner: [x, y],
    } in peaks
    {
        let lattice = Lattice {
            corner: [x, y].map(|at| at as f32 - MARGIN as f32),
            pitch,
            has_sides: level.is_even(&lines, y, x),
            has_floor: upright.is_even(&lines, x, y),
            score,
        };
        if apart.len() < MOST_PEAKS && !apart.iter().any(|better| better.overlaps(&lattice)) {
            apart.push(lattice);
        }
    }
    apart
}

/// Moves and scales the lattice by a little, to where its inner lines are strongest.
pub(crate) fn refined(picture: &Pyramid, rough: Lattice) -> Lattice {
    /// Samples a cell, and beyond each side of the board.
    const FINE: usize = 32;
    const SPARE: usize = 8;
    const SIDE: usize = SIZE * FINE + 2 * SPARE;

    let step = rough.pitch / FINE as f32;
    let colours = picture.cut(
        rough.corner.map(|at| at - SPARE as f32 * step),
        step,
        [SIDE, SIDE],
    );
    let profiles = [(1, SIDE), (SIDE, 1)].map(|(across, along)| {
        let strength = |line: usize, at: usize| {
            let own = line * across + at * along;
            let slant = difference(colours[own], colours[own - along]);
            (difference(colours[own], colours[own - across]) - slant)
                .clamp(0.0, 2.0 * FULL_CONTRAST)
        };
        let line = |line| {
            if line == 0 {
                0.0
            } else {
                (1..SIDE).map(|at| strength(line, at)).sum()
            }
        };
        Vec::<f32>::from_iter((0..SIDE).map(line))
    });
    // The best middle for the board on one axis. A wide window finds the middle of a thick line.
    let fit = |profile: &[f32], pitch: f32| {
        let near = |line: f32| {
            let weight =
                |at: usize| profile[at] * (1.0 - ((at as f32 - line) / 4.0).powi(2)).max(0.0);
            (line as usize - 4..=line as usize + 4)
                .map(weight)
                .sum::<f32>()
        };
        let score = |middle: f32| {
            (0..6)
                .map(|line| near(middle + (line as f32 - 2.5) * pitch))
                .sum::<f32>()
        };
        let middles = (-8..=8).map(|halves| (SIDE as f32 + halves as f32) / 2.0);
        middles
            .map(|middle| (score(middle), middle))
            .max_by(|a, b| a.0.total_cmp(&b.0))
            .unwrap_or_default()
    };
    let pitches = (-8..=8).map(|eighths| FINE as f32 + eighths as f32 / 8.0);
    let fits = pitches.map(|pitch| {
        (
            pitch,
            profiles.each_ref().map(|profile| fit(profile, pitch)),
        )
    });
    let (pitch, fits) = fits
        .max_by(|(_, a), (_, b)| (a[0].0 + a[1].0).total_cmp(&(b[0].0 + b[1].0)))
        .expect("some pitches are tried");
    let corner =
        [0, 1].map(|axis| rough.corner[axis] + (fits[axis].1 - 3.5 * pitch - SPARE as f32) * step);
    Lattice {
        corner,
        pitch: pitch * step,
        ..rough
    }
}

/// For each size of the picture, its likeliest lattices, best first. Large lattices come first.
pub(crate) fn candidates(picture: &Pyramid) -> impl Iterator<Item = Vec<Lattice>> {
    let sizes = &picture.0;
    let most = if sizes[0].width > sizes[0].height {
        MOST_DESKTOP_PIXELS
    } else {
        MOST_PIXELS
    };
    let finest = sizes
        .iter()
        .take_while(|raster| raster.pixels().len() > most)
        .count();
    (finest..sizes.len()).rev().map(move |level| {
        let is_last_shrunk = level == finest && level > 0;
        let least_pitch = if is_last_shrunk {
            LEAST_SHRUNK_PITCH
        } else {
            LEAST_PITCH
        };
        let scale = (1 << level) as f32;
        let mut lattices = peaks_in(&sizes[level], least_pitch);
        for lattice in &mut lattices {
            lattice.corner = lattice.corner.map(|at| at * scale);
            lattice.pitch *= scale;
        }
        lattices
    })
}
