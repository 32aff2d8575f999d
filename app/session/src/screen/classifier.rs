//! Says what one cell shows, by its shape: a small convolutional network, which
//! `training/train.py` makes from cells that it draws.

use std::sync::LazyLock;

use drop7_core::Disc;

use crate::screen::raster::Colour;

/// The side of a patch.
pub(crate) const PATCH: usize = 32;
/// Empty, the seven numbers, solid, cracked, and anything else.
const CLASSES: usize = 11;

/// What a patch shows.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guess {
    /// `None` if it is no cell of a board, and `Some(None)` if it is an empty one.
    pub(crate) content: Option<Option<Disc>>,
    pub(crate) chance: f32,
}

/// For each layer, its biases and then its weights by `[row][column][input][output]`.
static WEIGHTS: LazyLock<Vec<f32>> = LazyLock::new(|| {
    include_bytes!("../../data/classifier.f32")
        .as_chunks()
        .0
        .iter()
        .map(|&bytes| f32::from_le_bytes(bytes))
        .collect()
});

/// A square of places, each with `channels` numbers.
struct Map {
    side: usize,
    channels: usize,
    numbers: Vec<f32>,
}

impl Map {
    /// Takes its weights off the front of `weights`.
    fn convolved<const OUT: usize>(
        &self,
        weights: &mut &[f32],
        kernel: usize,
        stride: usize,
    ) -> Self {
        let count = (1 + kernel * kernel * self.channels) * OUT;
        let rows = weights
            .split_off(..count)
            .expect("the file has every layer")
            .as_chunks::<OUT>()
            .0;
        let side = self.side / stride;
        let padding = (kernel - stride) / 2;
        let mut numbers = Vec::with_capacity(side * side * OUT);
        for place in 0..side * side {
            let mut sums = rows[0];
            for (tap, rows) in rows[1..].chunks_exact(self.channels).enumerate() {
                let x = (place % side * stride + tap % kernel).wrapping_sub(padding);
                let y = (place / side * stride + tap / kernel).wrapping_sub(padding);
                if x < self.side && y < self.side {
                    let inputs = &self.numbers[(y * self.side + x) * self.channels..];
                    for (row, input) in rows.iter().zip(inputs) {
                        sums.iter_mut()
                            .zip(row)
                            .for_each(|(sum, weight)| *sum += weight * input);
                    }
                }
            }
            numbers.extend(sums);
        }
        Self {
            side,
            channels: OUT,
            numbers,
        }
    }

    fn rectified(mut self) -> Self {
        for number in &mut self.numbers {
            *number = number.max(0.0);
        }
        self
    }
}

fn normalised(patch: &[Colour]) -> Map {
    let means =
        [0, 1, 2].map(|at| patch.iter().map(|colour| colour[at]).sum::<f32>() / patch.len() as f32);
    let mut numbers = Vec::from_iter(
        patch
            .iter()
            .flat_map(|colour| [0, 1, 2].map(|at| colour[at] - means[at])),
    );
    let spread =
        (numbers.iter().map(|number| number * number).sum::<f32>() / numbers.len() as f32).sqrt();
    // The constant keeps an empty cell's noise small.
    for number in &mut numbers {
        *number /= spread + 12.0;
    }
    Map {
        side: PATCH,
        channels: 3,
        numbers,
    }
}

pub(crate) fn classify(patch: &[Colour]) -> Guess {
    let weights = &mut &WEIGHTS[..];
    let logits = normalised(patch)
        .convolved::<16>(weights, 4, 2)
        .rectified()
        .convolved::<32>(weights, 4, 2)
        .rectified()
        .convolved::<48>(weights, 4, 2)
        .rectified()
        .convolved::<64>(weights, 4, 4)
        .rectified()
        .convolved::<CLASSES>(weights, 1, 1)
        .numbers;
    let class = (0..CLASSES)
        .max_by(|&a, &b| logits[a].total_cmp(&logits[b]))
        .unwrap_or_default();
    let chance = 1.0
        / logits
            .iter()
            .map(|logit| (logit - logits[class]).exp())
            .sum::<f32>();
    Guess {
        content: (class + 1 < CLASSES).then(|| Disc::from_digit(class as u32)),
        chance,
    }
}
