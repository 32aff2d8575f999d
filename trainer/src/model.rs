//! The network in floats: the form that learns.

use bytemuck::{Pod, Zeroable};
use drop7_core::internal::{ACTIVATION_BITS, Afterstate, NARROW, PairWeights, ROWS};
use drop7_core::internal::{WEIGHT_BITS, WIDTH};
use drop7_core::network::Network;
use drop7_core::{Mode, SIZE};
use fearless_simd::Simd;

use crate::row::Row;

/// The points that an estimate of 1 stands for: above any board's expected score.
pub(crate) const CEILING: u32 = 1 << 20;

/// One float for each weight of [`drop7_core::internal::Weights`].
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Model {
    pub(crate) embedding: [Row<WIDTH>; ROWS],
    pub(crate) dense: Dense,
}

/// The weights that every board uses.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Dense {
    pub(crate) hidden: [[Row<WIDTH>; WIDTH]; SIZE],
    pub(crate) narrow: [Row<NARROW>; WIDTH],
    pub(crate) narrow_bias: Row<NARROW>,
    pub(crate) output: Row<NARROW>,
    /// Only the first is used; the rest keep the struct a whole number of vectors.
    pub(crate) output_bias: Row<16>,
}

/// What each layer computed for one board, before rectifying.
pub(crate) struct Activations {
    /// The embedding rows of each column, and how many there are.
    pub(crate) rows: [([u16; 32], usize); SIZE],
    pub(crate) columns: [Row<WIDTH>; SIZE],
    pub(crate) hidden: Row<WIDTH>,
    pub(crate) narrow: Row<NARROW>,
}

impl Activations {
    pub(crate) const ZERO: Self = Self {
        rows: [([0; 32], 0); SIZE],
        columns: [Row::ZERO; SIZE],
        hidden: Row::ZERO,
        narrow: Row::ZERO,
    };
}

impl Model {
    pub(crate) fn zero() -> Box<Self> {
        bytemuck::zeroed_box()
    }

    pub(crate) fn random(seed: u64) -> Box<Self> {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut scatter = |weights: &mut [f32], deviation: f32| {
            weights.fill_with(|| (random.f32() - 0.5) * deviation * 12_f32.sqrt());
        };
        // He initialisation keeps the activations' size from layer to layer.
        let he = |inputs: usize| (2.0 / inputs as f32).sqrt();
        let mut model = Self::zero();
        scatter(bytemuck::cast_slice_mut(&mut model.embedding), 0.02);
        scatter(bytemuck::cast_slice_mut(&mut model.dense.hidden), he(SIZE * WIDTH));
        scatter(bytemuck::cast_slice_mut(&mut model.dense.narrow), he(WIDTH));
        scatter(&mut model.dense.output.0, 0.1);
        // Untrained play scores a small part of the ceiling.
        model.dense.output_bias.0[0] = -2.0;
        model
    }

    /// The estimate for `board`, from 0 to 1.
    #[inline(always)]
    pub(crate) fn forward<S: Simd>(
        &self,
        simd: S,
        board: &Afterstate,
        seen: &mut Activations,
    ) -> f32 {
        for (view, (rows, count)) in board.columns().iter().zip(&mut seen.rows) {
            *count = 0;
            view.for_each_row(
                #[inline(always)]
                |row| {
                    rows[*count] = row as u16;
                    *count += 1;
                },
            );
        }
        for (column, (rows, count)) in seen.columns.iter_mut().zip(&seen.rows) {
            let mut sum = Row::ZERO;
            for &row in &rows[..*count] {
                sum.add_scaled(simd, &self.embedding[usize::from(row)], 1.0);
            }
            *column = sum;
        }
        let mut hidden = Row::ZERO;
        for row in board.clock_rows() {
            hidden.add_scaled(simd, &self.embedding[row], 1.0);
        }
        for (column, weights) in seen.columns.iter().zip(&self.dense.hidden) {
            for input in column.positive(simd) {
                hidden.add_scaled(simd, &weights[input], column.0[input]);
            }
        }
        seen.hidden = hidden;
        let mut narrow = self.dense.narrow_bias;
        for input in seen.hidden.positive(simd) {
            narrow.add_scaled(simd, &self.dense.narrow[input], seen.hidden.0[input]);
        }
        seen.narrow = narrow;
        let rectified = Row(narrow.0.map(|input| input.max(0.0)));
        let logit = rectified.dot(simd, &self.dense.output) + self.dense.output_bias.0[0];
        1.0 / (1.0 + (-logit).exp())
    }

    /// The floats that [`quantise`](Self::quantise) would round to `network`.
    pub(crate) fn of(network: &Network) -> Box<Self> {
        let (weights, mut model) = (network.weights(), Self::zero());
        for (to, from) in model.embedding.iter_mut().zip(&weights.embedding) {
            *to = floats(from, ACTIVATION_BITS);
        }
        model.dense.hidden = weights.hidden.each_ref().map(unpaired);
        model.dense.narrow = unpaired(&weights.narrow);
        model.dense.narrow_bias = floats(&weights.narrow_bias, ACTIVATION_BITS);
        model.dense.output = floats(&weights.output, WEIGHT_BITS);
        model.dense.output_bias.0[0] = floats(&weights.output_bias, ACTIVATION_BITS).0.iter().sum();
        model
    }

    /// Rounds to the integer network that plays.
    pub(crate) fn quantise(&self, mode: Mode) -> Network {
        Network::new(mode, CEILING, |weights| {
            for (to, from) in weights.embedding.iter_mut().zip(&self.embedding) {
                *to = from.0.map(|weight| fixed(weight, ACTIVATION_BITS));
            }
            for (to, from) in weights.hidden.iter_mut().zip(&self.dense.hidden) {
                *to = paired(from);
            }
            weights.narrow = paired(&self.dense.narrow);
            weights.narrow_bias = self.dense.narrow_bias.0.map(|bias| fixed(bias, ACTIVATION_BITS));
            weights.output = self.dense.output.0.map(|weight| fixed(weight, WEIGHT_BITS));
            weights.output_bias[0] = fixed(self.dense.output_bias.0[0], ACTIVATION_BITS);
        })
    }
}

fn fixed(weight: f32, bits: u32) -> i16 {
    // Adding 1.5·2²³ leaves the rounded integer in the low bits, and vectorises where `round` does not.
    ((weight * (1 << bits) as f32).clamp(-32767.0, 32767.0) + 12_582_912.0).to_bits() as i16
}

fn floats<const N: usize>(weights: &[i16; N], bits: u32) -> Row<N> {
    Row(weights.map(|weight| f32::from(weight) / (1 << bits) as f32))
}

fn unpaired<const N: usize>(pairs: &[PairWeights<N>; WIDTH / 2]) -> [Row<N>; WIDTH] {
    std::array::from_fn(|input| floats(&pairs[input / 2].map(|pair| pair[input % 2]), WEIGHT_BITS))
}

fn paired<const N: usize>(rows: &[Row<N>; WIDTH]) -> [PairWeights<N>; WIDTH / 2] {
    std::array::from_fn(|pair| {
        std::array::from_fn(|output| {
            [0, 1].map(|half| fixed(rows[2 * pair + half].0[output], WEIGHT_BITS))
        })
    })
}

#[cfg(test)]
mod tests {
    use drop7_core::Kernel;
    use drop7_core::internal::Evaluator;

    use super::*;
    use crate::self_play::SelfPlay;

    #[test]
    fn floats_and_integers_are_the_same_network() {
        let network = Network::embedded(Mode::Hardcore);
        let model = Model::of(&network);
        assert!(
            model.quantise(Mode::Hardcore).with_gain(network.gain()).as_bytes()
                == network.as_bytes()
        );

        let samples =
            SelfPlay::new(Kernel::best()).play(&network, Mode::Hardcore.into(), 1).samples;
        let boards: Vec<Afterstate> = samples.iter().map(|sample| sample.afterstate).collect();
        let (mut integers, mut seen) = (Vec::new(), Activations::ZERO);
        Evaluator::new(Kernel::best()).evaluate(&network, &boards, &mut integers);
        for (board, integer) in boards.iter().zip(integers) {
            let float =
                model.forward(fearless_simd::Fallback::new(), board, &mut seen) * CEILING as f32;
            assert!((f64::from(float) - integer).abs() < 2500.0, "{float} against {integer}");
        }
    }
}
