//! Finds the patches of one flat colour that are about as wide as they are tall.

use image::{Rgb, RgbImage};

/// Wide enough for JPEG noise, and narrower than the step from a brick's face to its rim.
const TOLERANCE: f32 = 26.0;
const LEAST_SIDE: u32 = 6;
const MOST_BLOBS: usize = 1500;

#[derive(Clone, Copy, Debug)]
pub(super) struct Blob {
    pub(super) centre: [f32; 2],
    pub(super) side: f32,
}

pub(super) fn distance(a: Rgb<u8>, b: Rgb<u8>) -> f32 {
    a.0.iter()
        .zip(b.0)
        .map(|(&a, b)| (f32::from(a) - f32::from(b)).powi(2))
        .sum::<f32>()
        .sqrt()
}

/// Largest first.
pub(super) fn find(image: &RgbImage) -> Vec<Blob> {
    let (width, height) = image.dimensions();
    let mut taken = vec![false; (width * height) as usize];
    let mut blobs = Vec::new();
    for (x, y, &colour) in image.enumerate_pixels() {
        // Starting only well inside a patch keeps a blurred edge from setting its colour.
        let is_flat = |(x, y)| {
            image
                .get_pixel_checked(x, y)
                .is_some_and(|&near| distance(near, colour) < TOLERANCE / 2.0)
        };
        if !taken[(y * width + x) as usize] && around(x, y, 2).into_iter().all(is_flat) {
            blobs.extend(grow(image, x, y, &mut taken));
        }
    }
    blobs.sort_by(|a: &Blob, b| b.side.total_cmp(&a.side));
    blobs.truncate(MOST_BLOBS);
    blobs
}

fn around(x: u32, y: u32, step: u32) -> [(u32, u32); 4] {
    [
        (x.wrapping_sub(step), y),
        (x + step, y),
        (x, y.wrapping_sub(step)),
        (x, y + step),
    ]
}

fn grow(image: &RgbImage, x: u32, y: u32, taken: &mut [bool]) -> Option<Blob> {
    let colour = image[(x, y)];
    let mut pending = vec![(x, y)];
    let mut area = 0;
    let mut low = [x, y];
    let mut high = [x, y];
    while let Some((x, y)) = pending.pop() {
        let is_alike = image
            .get_pixel_checked(x, y)
            .is_some_and(|&near| distance(near, colour) < TOLERANCE);
        if is_alike && !std::mem::replace(&mut taken[(y * image.width() + x) as usize], true) {
            area += 1;
            low = [low[0].min(x), low[1].min(y)];
            high = [high[0].max(x), high[1].max(y)];
            pending.extend(around(x, y, 1));
        }
    }
    let [across, down] = [0, 1].map(|axis| high[axis] - low[axis] + 1);
    let is_round_or_square =
        4 * across.max(down) <= 5 * across.min(down) && 5 * area >= 3 * across * down;
    (is_round_or_square && across.min(down) >= LEAST_SIDE).then(|| Blob {
        centre: [0, 1].map(|axis| (low[axis] + high[axis] + 1) as f32 / 2.0),
        side: (across + down) as f32 / 2.0,
    })
}
