//! A picture at several sizes, from which any square can be cut cheaply.

use image::{RgbImage, imageops};

pub(crate) type Colour = [f32; 3];

/// One size of the picture.
pub(crate) struct Raster {
    pub(crate) width: usize,
    pub(crate) height: usize,
    image: RgbImage,
}

impl Raster {
    fn new(image: RgbImage) -> Self {
        Self {
            width: image.width() as usize,
            height: image.height() as usize,
            image,
        }
    }

    /// Row by row.
    pub(crate) fn pixels(&self) -> &[[u8; 3]] {
        self.image.as_raw().as_chunks().0
    }

    fn halved(&self) -> Self {
        let [width, height] = [self.image.width() / 2, self.image.height() / 2];
        let even = imageops::crop_imm(&self.image, 0, 0, 2 * width, 2 * height);
        Self::new(imageops::thumbnail(&*even, width, height))
    }

    /// Interpolates between pixels, whose middles are at the halves. The edge goes on for ever.
    pub(crate) fn at(&self, x: f32, y: f32) -> [u8; 3] {
        let inside = |at: f32, len: usize| (at - 0.5).clamp(0.0, (len - 1) as f32);
        let pixel = imageops::interpolate_bilinear(
            &self.image,
            inside(x, self.width),
            inside(y, self.height),
        );
        pixel.map_or([0; 3], |pixel| pixel.0)
    }
}

/// The picture, then half its size, and so on.
pub(crate) struct Pyramid(pub(crate) Vec<Raster>);

impl Pyramid {
    pub(crate) fn new(whole: RgbImage) -> Self {
        let halve = |last: &Raster| (last.width.min(last.height) >= 32).then(|| last.halved());
        Self(std::iter::successors(Some(Raster::new(whole)), halve).collect())
    }

    /// The colour of a square of side `side`, about its `middle`.
    pub(crate) fn spot(&self, middle: [f32; 2], side: f32) -> Colour {
        self.cut(middle.map(|at| at - side / 2.0), side, [1, 1])[0]
    }

    /// The colours of `columns` by `rows` squares of side `step`, from the `corner` at top left.
    pub(crate) fn cut(
        &self,
        corner: [f32; 2],
        step: f32,
        [columns, rows]: [usize; 2],
    ) -> Vec<Colour> {
        let level = (((1.3 * step) as usize).max(1).ilog2() as usize).min(self.0.len() - 1);
        let place =
            |start: f32, at: usize| (start + (at as f32 + 0.5) * step) / (1 << level) as f32;
        let colour = |at: usize| {
            self.0[level]
                .at(
                    place(corner[0], at % columns),
                    place(corner[1], at / columns),
                )
                .map(f32::from)
        };
        (0..columns * rows).map(colour).collect()
    }
}

/// The largest difference in any channel.
pub(crate) fn difference(first: Colour, second: Colour) -> f32 {
    (first[0] - second[0])
        .abs()
        .max((first[1] - second[1]).abs())
        .max((first[2] - second[2]).abs())
}

/// The median of each channel. There must be a colour.
pub(crate) fn median(colours: impl IntoIterator<Item = Colour>) -> Colour {
    let mut colours = Vec::from_iter(colours);
    let middle = colours.len() / 2;
    [0, 1, 2].map(|at| {
        colours
            .select_nth_unstable_by(middle, |a, b| a[at].total_cmp(&b[at]))
            .1[at]
    })
}
