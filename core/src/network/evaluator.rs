//! Integer inference. Wrapping and saturating arithmetic make it equal on every processor.

use fearless_simd::prelude::*;
use fearless_simd::{i16x32, i32x16};

use super::weights::{ACTIVATION_BITS, NARROW, PairWeights, WEIGHT_BITS, WIDTH, Weights};
use super::{Afterstate, ColumnView, Network};
use crate::hash::{below, hash_words};
use crate::kernel::{Kernel, Lanes, Routine};

/// Small enough to share the second-level cache with the hot embedding rows.
const CACHED_COLUMNS: usize = 2048;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Contribution([i16; WIDTH]);

/// Evaluates boards. Sibling moves leave most columns alone, so it remembers what each column
/// adds to the hidden layer.
pub struct Evaluator {
    kernel: Kernel,
    keys: Vec<u64>,
    contributions: Vec<Contribution>,
}

impl Evaluator {
    /// An evaluator that remembers nothing yet.
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, keys: Vec::new(), contributions: Vec::new() }
    }

    /// Replaces `points` with the points that `network` expects after each of `boards`.
    pub fn evaluate(&mut self, network: &Network, boards: &[Afterstate], points: &mut Vec<f64>) {
        self.keys.resize(CACHED_COLUMNS, 0);
        self.contributions.resize(CACHED_COLUMNS, Contribution([0; WIDTH]));
        points.clear();
        self.kernel.run(Inference { evaluator: self, network, boards, points });
    }
}

struct Inference<'a> {
    evaluator: &'a mut Evaluator,
    network: &'a Network,
    boards: &'a [Afterstate],
    points: &'a mut Vec<f64>,
}

impl Routine for Inference<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) {
        let Evaluator { keys, contributions, .. } = self.evaluator;
        let weights = self.network.weights();
        let salt = u64::from(self.network.checksum());
        for board in self.boards {
            let [drops, level] = board.clock_rows();
            let mut hidden = load(simd, &weights.embedding[drops]);
            accumulate(&mut hidden, &weights.embedding[level]);
            for (x, view) in board.columns().iter().enumerate() {
                let key = hash_words(view.words) ^ salt;
                let slot = below(key, CACHED_COLUMNS);
                if keys[slot] != key {
                    keys[slot] = key;
                    contributions[slot].0 = contribution(simd, weights, x, view);
                }
                accumulate(&mut hidden, &contributions[slot].0);
            }
            self.points.push(self.network.points(logit(simd, weights, hidden)));
        }
    }
}

type Wide<S> = [i16x32<S>; 2];

#[inline(always)]
fn load<S: Simd>(simd: S, row: &[i16; WIDTH]) -> Wide<S> {
    [i16x32::from_slice(simd, &row[..32]), i16x32::from_slice(simd, &row[32..])]
}

#[inline(always)]
fn accumulate<S: Simd>(sum: &mut Wide<S>, row: &[i16; WIDTH]) {
    let row = load(sum[0].simd, row);
    *sum = [sum[0].saturating_add(row[0]), sum[1].saturating_add(row[1])];
}

#[inline(always)]
fn contribution<S: Simd>(simd: S, weights: &Weights, x: usize, view: &ColumnView) -> [i16; WIDTH] {
    let mut sum = [i16x32::splat(simd, 0); 2];
    view.for_each_row(
        #[inline(always)]
        |row| accumulate(&mut sum, &weights.embedding[row]),
    );
    let [a, b, c, d] = dense(sum, &weights.hidden[x]);
    let mut row = [0; WIDTH];
    a.saturating_narrow(b).store_slice(&mut row[..32]);
    c.saturating_narrow(d).store_slice(&mut row[32..]);
    row
}

/// Rectifies `input` and multiplies it by `weights`, skipping the pairs that are both zero.
#[inline(always)]
fn dense<S: Simd, const OUTPUTS: usize, const VECTORS: usize>(
    input: Wide<S>,
    weights: &[PairWeights<OUTPUTS>; WIDTH / 2],
) -> [i32x16<S>; VECTORS] {
    let simd = input[0].simd;
    let (mut pairs, mut live) = ([0; WIDTH / 2], 0_u32);
    for (half, vector) in input.into_iter().enumerate() {
        let rectified: i32x16<S> = vector.max(0).bitcast();
        rectified.store_slice(&mut pairs[16 * half..][..16]);
        live |= (rectified.simd_gt(0).to_bitmask() as u32) << (16 * half);
    }
    let mut sums = [i32x16::splat(simd, 1 << (WEIGHT_BITS - 1)); VECTORS];
    while live != 0 {
        let pair = live.trailing_zeros() as usize % pairs.len();
        live &= live - 1;
        let both: i16x32<S> = i32x16::splat(simd, pairs[pair]).bitcast();
        for (sum, row) in sums.iter_mut().zip(weights[pair].as_flattened().chunks_exact(32)) {
            *sum += both.pairwise_dot_product(i16x32::from_slice(simd, row));
        }
    }
    for sum in &mut sums {
        *sum >>= WEIGHT_BITS;
    }
    sums
}

#[inline(always)]
fn logit<S: Simd>(simd: S, weights: &Weights, hidden: Wide<S>) -> f64 {
    let [low, high] = dense::<S, NARROW, 2>(hidden, &weights.narrow);
    let bias = i16x32::from_slice(simd, &weights.narrow_bias);
    let narrow = low.saturating_narrow(high).saturating_add(bias).max(0);
    let output = narrow.pairwise_dot_product(i16x32::from_slice(simd, &weights.output))
        + (i16x32::from_slice(simd, &weights.output_bias).pairwise_widening_add() << WEIGHT_BITS);
    f64::from(output.reduce_sum()) / f64::from(1 << (ACTIVATION_BITS + WEIGHT_BITS))
}
