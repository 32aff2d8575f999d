//! Undoes a night tint or a dimmed screen, each of which scales the colour channels down.

use image::RgbImage;

/// A screen has something nearly white on it. Where a channel stays under this, it was scaled.
const LEAST_WHITE: u8 = 190;
/// Under this, too little of a channel is left to restore.
const LEAST_TRACE: u8 = 24;

/// What a filter made of white.
#[derive(Clone, Copy, Debug)]
pub struct Filter([u8; 3]);

impl Filter {
    /// The filter that `image` was seen through, if any.
    pub fn of(image: &RgbImage) -> Option<Self> {
        /// Pixels apart, and prime so that the samples follow no column.
        const STRIDE: usize = 7;
        let mut counts = [[0; 256]; 3];
        for pixel in image.as_raw().as_chunks::<3>().0.iter().step_by(STRIDE) {
            for (counts, &level) in counts.iter_mut().zip(pixel) {
                counts[usize::from(level)] += 1;
            }
        }
        // The brightest few may be a JPEG's ringing, or a pointer.
        let strays = image.pixels().len() / STRIDE / 2000;
        let white = counts.map(|counts: [usize; 256]| {
            let mut brighter = 0;
            let mut levels = (0..=u8::MAX).rev();
            let level = levels.find(|&level| {
                brighter += counts[usize::from(level)];
                brighter > strays
            });
            level.unwrap_or_default()
        });
        white
            .iter()
            .any(|&level| level < LEAST_WHITE)
            .then_some(Self(white))
    }

    /// Whether enough of every channel is left to tell colours apart.
    pub fn is_reversible(self) -> bool {
        self.0.iter().all(|&level| level >= LEAST_TRACE)
    }

    /// `image` as it would be without the filter.
    pub fn removed_from(self, image: &RgbImage) -> RgbImage {
        let gains = self
            .0
            .map(|white| 245.0 / f32::from(white.max(LEAST_TRACE)));
        let mut restored = image.clone();
        for pixel in restored.as_chunks_mut::<3>().0 {
            *pixel = [0, 1, 2].map(|at| (f32::from(pixel[at]) * gains[at]) as u8);
        }
        restored
    }
}
