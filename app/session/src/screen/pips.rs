//! Reads the row of pips that counts a level's drops. It lies above the board or below it, and a
//! spent pip is hollow, or has another colour.

use crate::screen::lattice::Lattice;
use crate::screen::patches::{Bounds, patches};
use crate::screen::raster::{Colour, Pyramid, difference, median};

/// Samples a cell.
const FINE: usize = 56;
/// The bands searched, in cells down from the board's top.
const BANDS: [(f32, f32); 2] = [(-3.6, -0.05), (7.04, 8.7)];
/// They reach this many cells past each side of the board.
const SPARE: f32 = 0.2;
const WIDTH: usize = (7.4 * FINE as f32) as usize;
/// A pip's height, in samples.
const HEIGHTS: std::ops::RangeInclusive<usize> = 6..=26;
const COUNTS: std::ops::RangeInclusive<usize> = 5..=30;
const LEAST_CONTRAST: f32 = 22.0;
/// How well each pip must match its shape, and by how much better than the gap beside it does.
const LEAST_FIT: f32 = 0.55;
const LEAST_RELIEF: f32 = 0.12;

/// A level's drops.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Pips {
    /// The drops still to play, the disc in hand included.
    pub left: u32,
    /// All of them.
    pub all: u32,
}

struct Band {
    colours: Vec<Colour>,
    /// How far each sample is from the background.
    ink: Vec<f32>,
    height: usize,
}

impl Band {
    fn new(picture: &Pyramid, lattice: &Lattice, (top, bottom): (f32, f32)) -> Self {
        /// The background is the median of blocks this large, which follows a gradient.
        const BLOCK: usize = 46;
        let height = ((bottom - top) * FINE as f32) as usize;
        let colours = picture.cut(
            lattice.point(-SPARE, top),
            lattice.pitch / FINE as f32,
            [WIDTH, height],
        );
        let mut ink = vec![0.0; colours.len()];
        for (left, top) in (0..WIDTH)
            .step_by(BLOCK)
            .flat_map(|x| (0..height).step_by(BLOCK / 2).map(move |y| (x, y)))
        {
            let columns = left..(left + BLOCK).min(WIDTH);
            let rows = top..(top + BLOCK / 2).min(height);
            let around = rows.start.saturating_sub(BLOCK / 2)..(rows.end + BLOCK / 2).min(height);
            let sample = around
                .step_by(3)
                .flat_map(|y| columns.clone().step_by(3).map(move |x| y * WIDTH + x));
            let background = median(sample.map(|at| colours[at]));
            for at in rows.flat_map(|y| columns.clone().map(move |x| y * WIDTH + x)) {
                ink[at] = difference(colours[at], background);
            }
        }
        Self {
            colours,
            ink,
            height,
        }
    }

    /// The bounds of each patch of ink. Marks side by side are one patch.
    fn strips(&self, threshold: f32) -> Vec<Bounds> {
        const REACH: usize = 9;
        let is_inked = Vec::from_iter(self.ink.iter().map(|&ink| ink > threshold));
        let mut strips = Vec::new();
        for bounds in patches(is_inked, WIDTH, REACH) {
            strips.push(bounds);
            strips.extend(self.top_line(bounds, threshold));
        }
        strips
    }

    /// The upper part of a patch, down to its thinnest row. A caption may touch the pips over it.
    fn top_line(&self, [left, top, right, bottom]: Bounds, threshold: f32) -> Option<Bounds> {
        let inked = |y: usize| (left..right).filter(move |x| self.ink[y * WIDTH + x] > threshold);
        let rows = top + HEIGHTS.start()..bottom.saturating_sub(*HEIGHTS.start());
        let bottom = rows
            .take(*HEIGHTS.end())
            .min_by_key(|&y| inked(y).count())?;
        let columns = || (top..bottom).flat_map(inked);
        Some([columns().min()?, top, columns().max()? + 1, bottom])
    }

    /// How well a pip at `middle` matches a spot and a ring, from -1 to 1, and its own colour.
    fn pip(&self, middle: [f32; 2], radius: f32, spacing: f32) -> ([f32; 2], Colour) {
        let span = |middle: f32, reach: f32, len: usize| {
            (middle - reach).round() as usize..((middle + reach).round() as usize).min(len)
        };
        let mut samples = Vec::new();
        let mut core = [0.0; 3];
        let mut cores = 0.0_f32;
        for y in span(middle[1], 1.3 * radius, self.height) {
            for x in span(middle[0], spacing / 2.0, WIDTH) {
                let away = (x as f32 + 0.5 - middle[0]).hypot(y as f32 + 0.5 - middle[1]) / radius;
                let spot = (0.5 + (0.95 - away) * 3.0).clamp(0.0, 1.0);
                samples.push((
                    self.ink[y * WIDTH + x],
                    [spot, (1.0 - (away - 0.85).abs() * 3.0).max(0.0)],
                ));
                if away < 0.45 {
                    core = [0, 1, 2].map(|at| core[at] + self.colours[y * WIDTH + x][at]);
                    cores += 1.0;
                }
            }
        }
        let likeness = [0, 1]
            .map(|shape| correlation(samples.iter().map(|(ink, shapes)| (*ink, shapes[shape]))));
        (likeness, core.map(|sum| sum / cores.max(1.0)))
    }

    /// The pips, if the strip is `count` of them, and how well the worst fits.
    fn read(&self, [left, top, right, bottom]: Bounds, count: usize) -> Option<(f32, Pips)> {
        let width = (right - left) as f32;
        let height = (bottom - top) as f32;
        let spacing = (width - height) / (count - 1) as f32;
        if !(0.85 * height..2.0 * height).contains(&spacing) {
            return None;
        }
        let middle = |at: usize| {
            [
                left as f32 + height / 2.0 + at as f32 * spacing,
                top as f32 + height / 2.0,
            ]
        };
        let mut pips =
            Vec::from_iter((0..count).map(|at| self.pip(middle(at), height / 2.0, spacing)));
        let fit = pips
            .iter()
            .map(|([spot, ring], _)| spot.max(*ring))
            .fold(1.0, f32::min);
        // A plain bar, or a row with another count, fits as well half a pip along.
        let stands_out = |at: usize| {
            let [x, y] = middle(at);
            let [spot, ring] = pips[at].0;
            let along = if at == 0 { spacing } else { -spacing } / 2.0;
            let (between, _) = self.pip([x + along, y], height / 2.0, spacing);
            spot.max(ring) - between[usize::from(ring > spot)] > LEAST_RELIEF
        };
        if !(fit > LEAST_FIT && (0..count).all(stands_out)) {
            return None;
        }
        let is_hollow = |&([spot, ring], _): &([f32; 2], Colour)| ring > spot;
        if is_hollow(&pips[0]) {
            pips.reverse();
        }
        // A drop is always left, so the first pip shows how one looks.
        let changes = Vec::from_iter(pips.iter().map(|pip| difference(pip.1, pips[0].1)));
        let most = changes.iter().copied().fold(0.0, f32::max);
        let is_spent = |at: &usize| most > 1.5 * LEAST_CONTRAST && changes[*at] > most / 2.0;
        let left = (0..count).find(is_spent).unwrap_or(count);
        let is_sound = (left..count).all(|at| is_spent(&at)) && !pips[..left].iter().any(is_hollow);
        // A pip of a third colour has something over it.
        let is_uniform = pips[left..]
            .iter()
            .all(|pip| difference(pip.1, pips[count - 1].1) < most / 2.0);
        (is_sound && is_uniform).then_some((
            fit,
            Pips {
                left: left as u32,
                all: count as u32,
            },
        ))
    }

    /// Whether the row of `count` pips may go on under something: the place of a next pip is not
    /// bare, or another of the `strips` on its line ends in a pip.
    fn is_cut_short(&self, row: Bounds, count: usize, strips: &[Bounds]) -> bool {
        let [left, top, right, bottom] = row.map(|at| at as f32);
        let radius = (bottom - top) / 2.0;
        let level = (top + bottom) / 2.0;
        let spacing = (right - left - 2.0 * radius) / (count - 1) as f32;
        let colour = |x: f32, y: f32| self.colours[y as usize * WIDTH + x as usize];
        let board = SPARE * FINE as f32 + radius..WIDTH as f32 - SPARE * FINE as f32 - radius;
        let is_covered = |(end, step): (f32, f32)| {
            let ground = colour(end - step / 2.0, (top - 1.0).max(0.0));
            board.contains(&(end + step))
                && difference(colour(end + step, level), ground) > LEAST_CONTRAST
        };
        let goes_on = |other: &Bounds| {
            let end = if other[0] >= row[2] {
                other[2] as f32 - radius
            } else {
                other[0] as f32 + radius
            };
            let ([spot, ring], _) = self.pip([end, level], radius, spacing);
            (other[0] >= row[2] || other[2] <= row[0])
                && other[1].abs_diff(row[1]) + other[3].abs_diff(row[3]) <= 2
                && spot.max(ring) > 0.7
        };
        [(left + radius, -spacing), (right - radius, spacing)]
            .into_iter()
            .any(is_covered)
            || strips.iter().any(goes_on)
    }
}

fn correlation(pairs: impl Iterator<Item = (f32, f32)>) -> f32 {
    let add = |sums: [f32; 6], (a, b): (f32, f32)| {
        let terms = [1.0, a, b, a * a, b * b, a * b];
        std::array::from_fn(|at| sums[at] + terms[at])
    };
    let [count, a, b, aa, bb, ab] = pairs.fold([0.0; 6], add);
    (count * ab - a * b)
        / ((count * aa - a * a) * (count * bb - b * b))
            .sqrt()
            .max(1e-3)
}

pub(crate) fn read(picture: &Pyramid, lattice: &Lattice) -> Option<Pips> {
    let mut found = Vec::new();
    for band in BANDS.map(|band| Band::new(picture, lattice, band)) {
        let strips = [1.0, 2.0]
            .map(|times| band.strips(times * LEAST_CONTRAST))
            .concat();
        for &strip in &strips {
            let [left, top, right, bottom] = strip;
            // Pips start at the board's left edge, or are centred on it.
            let is_placed = left < FINE * 3 / 4 || (left + right).abs_diff(WIDTH) < FINE / 4;
            if is_placed && HEIGHTS.contains(&(bottom - top)) {
                for (fit, pips) in COUNTS.filter_map(|count| band.read(strip, count)) {
                    let is_cut_short = band.is_cut_short(strip, pips.all as usize, &strips);
                    found.push((fit, pips, is_cut_short));
                }
            }
        }
    }
    // A higher threshold may miss the spent pips, so the longest row is the true one.
    let (_, pips, is_cut_short) = found
        .into_iter()
        .max_by(|a, b| a.1.all.cmp(&b.1.all).then(a.0.total_cmp(&b.0)))?;
    (!is_cut_short).then_some(pips)
}
