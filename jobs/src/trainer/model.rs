//! The network in floats: the form that learns.

use std::ops::Range;

use drop7_core::network::{ACTIVATION_BITS, Features, Network, Shape, WEIGHT_BITS};
use drop7_core::{Kernel, Mode, SIZE};

use super::floats::{Floats, LINE};

/// A float for each weight of a network, with the layers in the same places.
///
/// Matrices are `[input][output]`. The embedding is cut into *slices* one cache line wide,
/// `[slice][row][unit]`, since the rows of one slice that a batch uses fit in the cache.
#[derive(Clone)]
pub(crate) struct Model {
    pub(crate) shape: Shape,
    /// The points that an estimate of 1 stands for.
    pub(crate) ceiling: u32,
    pub(crate) weights: Floats,
}

impl Model {
    pub(crate) fn zeros(shape: Shape, ceiling: u32) -> Self {
        Self {
            shape,
            ceiling,
            weights: Floats::zeros(shape.weights()),
        }
    }

    pub(crate) fn random(shape: Shape, ceiling: u32, seed: u64) -> Self {
        /// About what untrained play scores.
        const FIRST_GUESS: f32 = 120_000.0;

        let mut model = Self::zeros(shape, ceiling);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scatter = |layer: Range<usize>, deviation: f32| {
            model.weights[layer].fill_with(|| (random.f32() - 0.5) * deviation * 12_f32.sqrt());
        };
        // He initialisation keeps the activations' size from layer to layer.
        let he = |inputs: usize| (2.0 / inputs as f32).sqrt();
        let layers = shape.layers();
        scatter(layers.embedding, 0.02);
        scatter(layers.hidden, he(SIZE * shape.width()));
        scatter(layers.narrow, he(shape.hidden()));
        scatter(layers.output, 0.1);
        model.weights[layers.output_bias.start] = (FIRST_GUESS / ceiling as f32).ln();
        model
    }

    /// The floats that [`quantise`](Self::quantise) would round to `network`.
    pub(crate) fn of(network: &Network) -> Self {
        let (shape, integers) = network.weights();
        let mut model = Self::zeros(shape, network.ceiling());
        for_each_run(shape, |float, integer, stride, bits| {
            for (at, weight) in model.weights[float..][..LINE].iter_mut().enumerate() {
                *weight = f32::from(integers[integer + at * stride]) / (1 << bits) as f32;
            }
        });
        let bias = &mut model.weights[shape.layers().output_bias];
        let total = bias.iter().sum();
        bias.fill(0.0);
        bias[0] = total;
        model
    }

    /// The floats of a format 1 checkpoint, whose embedding is row by row, with later features' rows zero.
    pub(crate) fn of_version_1(floats: &[f32]) -> Self {
        let old = Shape::VERSION_1;
        let mut model = Self::zeros(old.upgraded(), 1 << 20);
        let (embedding, dense) = floats.split_at(old.layers().embedding.end);
        let rows = model.shape.features().rows();
        let slices = old.width() / LINE;
        for (at, line) in embedding.chunks(LINE).enumerate() {
            model.weights[(at % slices * rows + at / slices) * LINE..][..LINE]
                .copy_from_slice(line);
        }
        // Format 1 had one line of floats for the output's bias, and later ones have two.
        let dense = old.padded(&[dense, &[0.0; LINE]].concat());
        model.weights[model.shape.layers().embedding.end..].copy_from_slice(&dense);
        model
    }

    /// Rounds to the integer network that plays.
    pub(crate) fn quantise(&self, mode: Mode, kernel: Kernel) -> Network {
        Network::new(mode, self.shape, self.ceiling, |integers| {
            kernel.compiled_for(
                #[inline(always)]
                || {
                    for_each_run(
                        self.shape,
                        #[inline(always)]
                        |float, integer, stride, bits| {
                            let floats: &[f32; LINE] =
                                self.weights[float..].first_chunk().expect("runs are whole");
                            let to = &mut integers[integer..][..=(LINE - 1) * stride];
                            for at in 0..LINE {
                                to[at * stride] = fixed(floats[at], bits);
                            }
                        },
                    )
                },
            )
        })
    }

    /// Moves each weight that `share` of the way to `other`'s.
    pub(crate) fn move_towards(&mut self, other: &Self, share: f32) {
        for (weight, other) in self.weights.iter_mut().zip(other.weights.iter()) {
            *weight += share * (other - *weight);
        }
    }

    /// Changes the ceiling, keeping the size of typical estimates.
    pub(crate) fn set_ceiling(&mut self, ceiling: u32) {
        let [old, new] = [self.ceiling, ceiling].map(|ceiling| ceiling as f32);
        // The logit becomes a line that has the right value and slope here.
        let typical = 0.4 * old.min(new);
        let slope = (1.0 - typical / old) / (1.0 - typical / new);
        let [old_logit, new_logit] = [old, new].map(|ceiling| (typical / (ceiling - typical)).ln());
        let layers = self.shape.layers();
        for weight in &mut self.weights[layers.output] {
            *weight *= slope;
        }
        let bias = &mut self.weights[layers.output_bias.start];
        *bias = slope * (*bias - old_logit) + new_logit;
        self.ceiling = ceiling;
    }

    /// The same function in a `shape` that is nowhere smaller. New units take random inputs, and
    /// count for nothing until they have learned something. Only a network that begins to see
    /// chains gives other values, since it turns half of its boards round.
    pub(crate) fn grown(&self, shape: Shape, seed: u64) -> Self {
        let old = self.shape;
        let mut grown = Self::random(shape, self.ceiling, seed);
        let from = old.layers().map(|layer| &self.weights[layer]);
        let to = shape.layers();
        // Each old matrix becomes the top left corner of a new one, with zeros under it.
        let mut place = |from: &[f32], columns: usize, to: Range<usize>, new_columns: usize| {
            let mut rows = from.chunks(columns);
            for row in grown.weights[to].chunks_mut(new_columns) {
                match rows.next() {
                    Some(old_row) => row[..columns].copy_from_slice(old_row),
                    None => row[..columns].fill(0.0),
                }
            }
        };
        let part = |layer: &Range<usize>, index: usize, len: usize| {
            layer.start + index * len..layer.start + (index + 1) * len
        };
        let rows = |features: Features| features.rows() * LINE;
        for (index, slice) in from.embedding.chunks(rows(old.features())).enumerate() {
            place(
                slice,
                LINE,
                part(&to.embedding, index, rows(shape.features())),
                LINE,
            );
        }
        for (x, matrix) in from.hidden.chunks(old.width() * old.hidden()).enumerate() {
            let to = part(&to.hidden, x, shape.width() * shape.hidden());
            place(matrix, old.hidden(), to, shape.hidden());
        }
        place(from.clock, old.hidden(), to.clock, shape.hidden());
        place(from.narrow, old.narrow(), to.narrow, shape.narrow());
        place(from.narrow_bias, 1, to.narrow_bias, 1);
        place(from.output, 1, to.output, 1);
        place(from.output_bias, 1, to.output_bias, 1);
        place(from.chains, old.hidden(), to.chains, shape.hidden());
        place(from.stakes, old.narrow(), to.stakes, shape.narrow());
        grown
    }
}

/// Visits each line of floats: its place, the place and stride of the same weights in a network,
/// and their bits after the point.
#[inline(always)]
fn for_each_run(shape: Shape, mut visit: impl FnMut(usize, usize, usize, u32)) {
    let layers = shape.layers();
    let rows = shape.features().rows();
    for row in 0..rows {
        for slice in 0..shape.width() / LINE {
            visit(
                (slice * rows + row) * LINE,
                row * shape.width() + slice * LINE,
                1,
                ACTIVATION_BITS,
            );
        }
    }
    for (layer, outputs) in [
        (layers.hidden, shape.hidden()),
        (layers.narrow, shape.narrow()),
    ] {
        for at in (0..layer.len()).step_by(LINE) {
            let input = at / outputs;
            let output = at % outputs;
            let paired = (input / 2 * outputs + output) * 2 + input % 2;
            visit(layer.start + at, layer.start + paired, 2, WEIGHT_BITS);
        }
    }
    for (layer, bits) in [
        (layers.clock, ACTIVATION_BITS),
        (layers.narrow_bias, ACTIVATION_BITS),
        (layers.output, WEIGHT_BITS),
        (layers.output_bias, ACTIVATION_BITS),
        (layers.chains, ACTIVATION_BITS),
        (layers.stakes, WEIGHT_BITS),
    ] {
        for at in layer.step_by(LINE) {
            visit(at, at, 1, bits);
        }
    }
}

#[inline(always)]
fn fixed(weight: f32, bits: u32) -> i16 {
    // Adding 1.5·2²³ leaves the rounded integer in the low bits, and vectorises where `round` does not.
    ((weight * (1 << bits) as f32).clamp(-32767.0, 32767.0) + 12_582_912.0).to_bits() as i16
}
