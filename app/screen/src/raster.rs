//! A picture at several sizes, from which any square can be cut cheaply.

use image::RgbImage;

pub(crate) type Colour = [f32; 3];

/// One size of the picture.
pub(crate) struct Raster {
    pub(crate) width: usize,
    pub(crate) height: usize,
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Raster {
    fn halved(&self) -> Self {
        let (width, height) = (self.width / 2, self.height / 2);
        let mut pixels = Vec::with_capacity(width * height);
        for rows in self.pixels.chunks_exact(2 * self.width) {
            let (upper, lower) = rows.split_at(self.width);
            pixels.extend(upper.as_chunks().0.iter().zip(lower.as_chunks().0).map(
                |([a, b], [c, d])| {
                    [0, 1, 2].map(|at| {
                        ([a, b, c, d].map(|own| u16::from(own[at])).iter().sum::<u16>() / 4) as u8
                    })
                },
            ));
        }
        Self { width, height, pixels }
    }

    /// Interpolates between pixels, whose middles are at the halves. The edge goes on for ever.
    pub(crate) fn at(&self, x: f32, y: f32) -> Colour {
        let split = |at: f32, len: usize| {
            let at = (at - 0.5).clamp(0.0, (len - 1) as f32);
            (at as usize, (at as usize + 1).min(len - 1), at - at as usize as f32)
        };
        let ((left, right, across), (top, bottom, down)) =
            (split(x, self.width), split(y, self.height));
        let [a, b, c, d] = [(left, top), (right, top), (left, bottom), (right, bottom)]
            .map(|(x, y)| self.pixels[y * self.width + x].map(f32::from));
        [0, 1, 2].map(|at| {
            let (upper, lower) =
                (a[at] + across * (b[at] - a[at]), c[at] + across * (d[at] - c[at]));
            upper + down * (lower - upper)
        })
    }
}

/// The picture, then half its size, and so on.
pub(crate) struct Pyramid(pub(crate) Vec<Raster>);

impl Pyramid {
    pub(crate) fn new(image: &RgbImage) -> Self {
        let (width, height) = (image.width() as usize, image.height() as usize);
        Self::over(Raster { width, height, pixels: image.as_raw().as_chunks().0.to_vec() })
    }

    pub(crate) fn over(whole: Raster) -> Self {
        let halve = |last: &Raster| (last.width.min(last.height) >= 32).then(|| last.halved());
        Self(std::iter::successors(Some(whole), halve).collect())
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
            self.0[level].at(place(corner[0], at % columns), place(corner[1], at / columns))
        };
        (0..columns * rows).map(colour).collect()
    }
}

/// The largest difference in any channel.
pub(crate) fn difference(first: Colour, second: Colour) -> f32 {
    (first[0] - second[0]).abs().max((first[1] - second[1]).abs()).max((first[2] - second[2]).abs())
}
