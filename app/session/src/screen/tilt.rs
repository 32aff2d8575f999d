//! Straightens a picture that leans by a few degrees.

use image::{Rgb, RgbImage};

use crate::screen::raster::{Pyramid, Raster};

/// The angles tried, in fifths of a degree to each side.
const STEPS: i32 = 30;
/// A lean of fewer steps than this does not hinder reading.
const LEAST_STEPS: i32 = 2;
/// The tilt is measured on a size of at most this many pixels.
const MOST_PIXELS: usize = 500_000;

/// A turn about the picture's middle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tilt {
    sine: f32,
    cosine: f32,
    middle: [f32; 2],
}

impl Tilt {
    /// The angle along which the picture's edges line up best, if it is not upright.
    pub(crate) fn of(picture: &Pyramid) -> Option<Self> {
        let raster = picture
            .0
            .iter()
            .find(|raster| raster.pixels().len() <= MOST_PIXELS)?;
        let &Raster { width, height, .. } = raster;
        let pixels = raster.pixels();
        // Each edge's place across its own direction, its place along it, and its signed strength.
        let mut edges: [Vec<[f32; 3]>; 2] = Default::default();
        let brightness = |at: usize| {
            pixels[at]
                .iter()
                .map(|&level| f32::from(level))
                .sum::<f32>()
        };
        for (x, y) in (1..height).flat_map(|y| (1..width).map(move |x| (x, y))) {
            let at = y * width + x;
            let x = x as f32;
            let y = y as f32;
            for (edges, (before, across, along)) in
                edges.iter_mut().zip([(1, x, y), (width, y, -x)])
            {
                let step = (brightness(at) - brightness(at - before)).clamp(-60.0, 60.0);
                if step.abs() > 6.0 {
                    edges.push([across, along, step]);
                }
            }
        }
        let reach = width + height;
        let sharpness = |slope: f32, edges: &[[f32; 3]]| {
            let mut lines = vec![0.0_f32; 3 * reach];
            for [across, along, step] in edges {
                lines[(across + along * slope + reach as f32 + 0.5) as usize] += step;
            }
            lines.iter().map(|line| line * line).sum::<f32>()
        };
        let angle = |steps: i32| (steps as f32 / 5.0).to_radians();
        let scores = (-STEPS..=STEPS).map(|steps| {
            (
                steps,
                edges
                    .iter()
                    .map(|edges| sharpness(angle(steps).tan(), edges))
                    .sum::<f32>(),
            )
        });
        let (steps, score) = scores.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let (sine, cosine) = angle(steps).sin_cos();
        let middle = [picture.0[0].width, picture.0[0].height].map(|side| side as f32 / 2.0);
        (steps.abs() >= LEAST_STEPS && score > 0.0).then_some(Self {
            sine,
            cosine,
            middle,
        })
    }

    /// Where a point of the straightened picture is in the leaning one.
    pub(crate) fn source(self, point: [f32; 2]) -> [f32; 2] {
        let [x, y] = [0, 1].map(|axis| point[axis] - self.middle[axis]);
        [
            self.middle[0] + x * self.cosine - y * self.sine,
            self.middle[1] + x * self.sine + y * self.cosine,
        ]
    }

    pub(crate) fn straightened(self, picture: &Pyramid) -> Pyramid {
        let leaning = &picture.0[0];
        let pixel = |x: u32, y: u32| {
            let [x, y] = self.source([x, y].map(|place| place as f32 + 0.5));
            Rgb(leaning.at(x, y))
        };
        Pyramid::new(RgbImage::from_fn(
            leaning.width as u32,
            leaning.height as u32,
            pixel,
        ))
    }
}
