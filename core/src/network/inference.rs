//! The layers, in integers. Wrapping and saturating arithmetic make them equal on every processor.

use super::features::{Features, ROW_GROUP, RowGroups};
use super::packing::{self, LOW_BIAS};
use super::shape::{ACTIVATION_BITS, CacheLine, Layers, WEIGHT_BITS};
use super::{Chains, Network};
use crate::SIZE;
use crate::kernel::{SHORTS, Shorts};

/// The inputs whose live pairs fit in one mask.
const LINES_A_MASK: usize = 4;

/// The outputs for one board, in fixed point.
#[derive(Clone, Copy, Default)]
pub(super) struct Outputs {
    /// The logit of the part of the ceiling that is expected.
    logit: i32,
    /// The sum of each stake times the part of it that counts.
    staked: i64,
}

/// A network, taken apart once for many boards. Sizes are in lines.
#[derive(Clone, Copy)]
pub(super) struct Weights<'a> {
    pub(super) layers: Layers<&'a [CacheLine]>,
    /// What one of each embedding unit's bytes stands for.
    pub(super) steps: &'a [CacheLine],
    pub(super) gray_row: usize,
    pub(super) features: Features,
    pub(super) width: usize,
    pub(super) hidden: usize,
    pub(super) narrow: usize,
    pub(super) checksum: u64,
    pub(super) ceiling: f64,
}

impl<'a> Weights<'a> {
    pub(super) fn of(network: &'a Network) -> Self {
        let shape = network.shape;
        let [steps, embedding, dense] = packing::split(shape, SHORTS, &network.lines()[1..]);
        let first = shape.layers().embedding.end;
        let layers = shape.layers().map(|layer| match layer.start {
            0 => embedding,
            _ => &dense[(layer.start - first) / SHORTS..(layer.end - first) / SHORTS],
        });
        Self {
            layers,
            steps,
            gray_row: network.gray.row(),
            features: shape.features(),
            width: shape.width() / SHORTS,
            hidden: shape.hidden() / SHORTS,
            narrow: shape.narrow() / SHORTS,
            checksum: network.checksum().into(),
            ceiling: network.ceiling().into(),
        }
    }

    /// The same weights, which have these sizes and one narrow line. As constants, the sizes let
    /// the compiler unroll the loops over them.
    #[inline(always)]
    pub(super) fn sized<const WIDTH: usize, const HIDDEN: usize>(&self) -> Self {
        Self {
            width: WIDTH,
            hidden: HIDDEN,
            narrow: 1,
            ..*self
        }
    }

    /// Sums each listed column's embedding rows in `columns`, and rectifies them.
    #[inline(always)]
    pub(super) fn embed<V: Shorts>(
        &self,
        simd: V::Simd,
        groups: &RowGroups,
        columns: &mut [CacheLine],
    ) {
        // Four lines at a time is as many as AVX2's registers hold.
        match self.width % 4 {
            0 => self.add_rows::<V, 2>(simd, groups, columns),
            _ => self.add_rows::<V, 1>(simd, groups, columns),
        }
        let minus_256 = V::load(simd, &[-256; SHORTS]);
        for column in columns.chunks_exact_mut(self.width) {
            for ([low, high], steps) in column
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(self.steps.as_chunks::<2>().0)
            {
                let highs = V::load(simd, &high.0);
                let lows = V::load(simd, &low.0).wrapping_plus(highs.wrapping_times(minus_256));
                low.0 = lows
                    .wrapping_times(V::load(simd, &steps[0].0))
                    .rectified()
                    .to_array();
                high.0 = highs
                    .wrapping_times(V::load(simd, &steps[1].0))
                    .rectified()
                    .to_array();
            }
        }
    }

    /// Leaves two lines for each [packed](packing) one, `N` at a time: the sums of its words, and
    /// those of their high bytes.
    #[inline(always)]
    fn add_rows<V: Shorts, const N: usize>(
        &self,
        simd: V::Simd,
        groups: &RowGroups,
        columns: &mut [CacheLine],
    ) {
        bytemuck::fill_zeroes(columns);
        let columns = columns.as_chunks_mut::<2>().0.as_chunks_mut::<N>().0;
        let table = self.layers.embedding.as_chunks::<N>().0;
        let tiles = self.width / (2 * N);
        let less_bias = V::load(simd, &[-LOW_BIAS * ROW_GROUP as i16; SHORTS]);
        for (column, rows) in groups.iter() {
            for tile in 0..tiles {
                let sums = &mut columns[column * tiles + tile];
                let mut lines = [&table[0]; ROW_GROUP];
                for row in 0..ROW_GROUP {
                    lines[row] = &table[rows[row] as usize * tiles + tile];
                }
                for at in 0..N {
                    let mut words = V::load(simd, &sums[at][0].0).wrapping_plus(less_bias);
                    let mut highs = V::load(simd, &sums[at][1].0);
                    for row in 0..ROW_GROUP {
                        let packed = V::load(simd, &lines[row][at].0);
                        words = words.wrapping_plus(packed);
                        highs = highs.wrapping_plus(packed.high_bytes());
                    }
                    sums[at] = [CacheLine(words.to_array()), CacheLine(highs.to_array())];
                }
            }
        }
    }

    /// Writes what `column`, at `x`, adds to the hidden layer.
    #[inline(always)]
    pub(super) fn contribute<V: Shorts>(
        &self,
        simd: V::Simd,
        x: usize,
        column: &[CacheLine],
        contribution: &mut [CacheLine],
    ) {
        let lines = self.width * SHORTS * self.hidden;
        let matrix = &self.layers.hidden[x * lines..][..lines];
        for (tile, [low, high]) in contribution.as_chunks_mut().0.iter_mut().enumerate() {
            let [a, b, c, d] = dense::<V, 4>(simd, column, &matrix[4 * tile..], 2 * self.hidden);
            low.0 = V::narrowed([a, b], WEIGHT_BITS).to_array();
            high.0 = V::narrowed([c, d], WEIGHT_BITS).to_array();
        }
    }

    /// Writes a board's `hidden` layer, from its clock, its chains and its columns' `places` in `contributions`.
    #[inline(always)]
    pub(super) fn join<V: Shorts>(
        &self,
        simd: V::Simd,
        [drops, level]: [usize; 2],
        chains: Option<&Chains>,
        places: &[usize; SIZE],
        contributions: &[CacheLine],
        hidden: &mut [CacheLine],
    ) {
        let clock = self.layers.clock;
        let lines = self.hidden;
        for (at, line) in hidden.iter_mut().enumerate() {
            let mut sum = V::load(simd, &clock[drops * lines + at].0)
                .saturating_plus(V::load(simd, &clock[level * lines + at].0))
                .saturating_plus(V::load(simd, &clock[self.gray_row * lines + at].0));
            if let Some(chains) = chains {
                for row in chains.rows() {
                    sum =
                        sum.saturating_plus(V::load(simd, &self.layers.chains[row * lines + at].0));
                }
            }
            for place in places {
                sum = sum.saturating_plus(V::load(simd, &contributions[place * lines + at].0));
            }
            line.0 = sum.rectified().to_array();
        }
    }

    /// Runs the layers after the `hidden` one.
    #[inline(always)]
    pub(super) fn outputs<V: Shorts>(
        &self,
        simd: V::Simd,
        hidden: &[CacheLine],
        chains: Option<&Chains>,
    ) -> Outputs {
        let Layers {
            narrow,
            narrow_bias,
            output,
            output_bias,
            stakes,
            ..
        } = self.layers;
        let zeros = V::fill_sums(simd, 0);
        let one = V::load(simd, &[1 << WEIGHT_BITS; SHORTS]);
        let mut logit = one.add_products(V::load(simd, &output_bias[0].0), zeros);
        let mut staked = 0;
        let tiles = self.narrow;
        for tile in 0..tiles {
            let sums = dense::<V, 2>(simd, hidden, &narrow[2 * tile..], 2 * tiles);
            let units = V::narrowed(sums, WEIGHT_BITS)
                .saturating_plus(V::load(simd, &narrow_bias[tile].0))
                .rectified();
            logit = units.add_products(V::load(simd, &output[tile].0), logit);
            if let Some(chains) = chains {
                for at in 0..Chains::STAKES {
                    let weights = V::load(simd, &stakes[at * tiles + tile].0);
                    let part = V::total(units.add_products(weights, zeros));
                    staked += i64::from(part) * i64::from(chains.stakes[at]);
                }
            }
        }
        Outputs {
            logit: V::total(logit),
            staked,
        }
    }

    /// The points that `outputs` stand for.
    #[inline(always)]
    pub(super) fn points(&self, outputs: Outputs) -> f64 {
        const ONE: f64 = (1 << (ACTIVATION_BITS + WEIGHT_BITS)) as f64;
        let expected = self.ceiling / (1.0 + odds(f64::from(outputs.logit) / ONE));
        (expected + outputs.staked as f64 / ONE)
            .max(0.0)
            .min(self.ceiling)
    }
}

/// Multiplies rectified `inputs` by `N` lines of each pair's weights, which are `stride` apart.
/// Pairs that are both zero are skipped.
#[inline(always)]
fn dense<V: Shorts, const N: usize>(
    simd: V::Simd,
    inputs: &[CacheLine],
    weights: &[CacheLine],
    stride: usize,
) -> [V::Sums; N] {
    const PAIRS: usize = SHORTS / 2;
    let mut sums = [V::fill_sums(simd, 1 << (WEIGHT_BITS - 1)); N];
    for (chunk, lines) in inputs.chunks(LINES_A_MASK).enumerate() {
        let pairs: &[i32] = bytemuck::cast_slice(lines);
        let mut live = 0;
        for (at, line) in lines.iter().enumerate() {
            live |= u64::from(V::load(simd, &line.0).live_pairs()) << (at * PAIRS);
        }
        let weights = &weights[chunk * LINES_A_MASK * PAIRS * stride..];
        while live != 0 {
            let pair = live.trailing_zeros() as usize;
            live &= live - 1;
            let both = V::fill_pairs(simd, pairs[pair]);
            let row = &weights[pair * stride..][..N];
            for at in 0..N {
                sums[at] = both.add_products(V::load(simd, &row[at].0), sums[at]);
            }
        }
    }
    sums
}

/// e^-x, without `exp`, which differs between platforms.
#[inline(always)]
fn odds(logit: f64) -> f64 {
    // It is the 64th power of e^(-x/64), where a short series is close enough.
    let x = logit.clamp(-20.0, 20.0) * (-1.0 / 64.0);
    let mut odds = (1.0 + x) + x * x * (0.5 + x * (1.0 / 6.0));
    for _ in 0..6 {
        odds *= odds;
    }
    odds
}
