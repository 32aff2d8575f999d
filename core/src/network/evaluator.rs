//! Integer inference. Wrapping and saturating arithmetic make it equal on every processor.

use super::weights::{ACTIVATION_BITS, NARROW, PairWeights, WEIGHT_BITS, WIDTH, Weights};
use super::{Afterstate, ColumnView, Network};
use crate::hash::{below, hash_words};
use crate::kernel::{Kernel, Lanes, Routine, SHORTS, Shorts};

/// Small enough to share the second-level cache with the hot embedding rows.
const CACHED_COLUMNS: usize = 2048;
/// More finds few more twins.
const CACHED_BOARDS: usize = 1 << 16;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Contribution([i16; WIDTH]);

/// Evaluates boards. Sibling moves leave most columns alone, so it remembers what each column
/// adds to the hidden layer. Moves in another order often meet, so it remembers boards too.
pub struct Evaluator {
    kernel: Kernel,
    column_keys: Vec<u64>,
    contributions: Vec<Contribution>,
    /// A board's key, and the bits of its points.
    known: Vec<[u64; 2]>,
    board_keys: Vec<u64>,
}

impl Evaluator {
    /// An evaluator that remembers nothing yet.
    pub fn new(kernel: Kernel) -> Self {
        let (column_keys, contributions, known, board_keys) = Default::default();
        Self { kernel, column_keys, contributions, known, board_keys }
    }

    /// Replaces `points` with the points that `network` expects after each of `boards`.
    pub fn evaluate(&mut self, network: &Network, boards: &[Afterstate], points: &mut Vec<f64>) {
        if self.known.is_empty() {
            self.known = vec![[0; 2]; CACHED_BOARDS];
            self.column_keys = vec![0; CACHED_COLUMNS];
            self.contributions = vec![Contribution([0; WIDTH]); CACHED_COLUMNS];
        }
        points.clear();
        self.kernel.run(Inference { evaluator: self, network, boards, points });
    }

    #[inline(always)]
    fn infer<V: Shorts>(&mut self, simd: V::Simd, network: &Network, board: &Afterstate) -> f64 {
        let (weights, salt) = (network.weights(), u64::from(network.checksum()));
        let [drops, level] = board.clock_rows();
        let mut hidden = load::<V>(simd, &weights.embedding[drops]);
        accumulate(simd, &mut hidden, &weights.embedding[level]);
        for (x, view) in board.columns().iter().enumerate() {
            let key = hash_words(view.words) ^ salt;
            let slot = below(key, CACHED_COLUMNS);
            if self.column_keys[slot] != key {
                self.column_keys[slot] = key;
                self.contributions[slot].0 = contribution::<V>(simd, weights, x, view);
            }
            accumulate(simd, &mut hidden, &self.contributions[slot].0);
        }
        network.points(logit(simd, weights, hidden))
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
        let Self { evaluator, network, boards, points } = self;
        evaluator.board_keys.clear();
        for board in boards {
            let ([a, b, c, d], [drops, level]) = (board.digits(), board.clock_rows());
            let context = u64::from(network.checksum()) << 32 | (drops << 16 | level) as u64;
            let key = hash_words([a, b, c, d, context]);
            // Touching every line first lets the cache misses overlap.
            std::hint::black_box(evaluator.known[below(key, CACHED_BOARDS)][0]);
            evaluator.board_keys.push(key);
        }
        for (at, board) in boards.iter().enumerate() {
            let key = evaluator.board_keys[at];
            let slot = below(key, CACHED_BOARDS);
            if evaluator.known[slot][0] != key {
                let inferred = evaluator.infer::<L::Shorts>(simd, network, board);
                evaluator.known[slot] = [key, inferred.to_bits()];
            }
            points.push(f64::from_bits(evaluator.known[slot][1]));
        }
    }
}

type Wide<V> = [V; WIDTH / SHORTS];

#[inline(always)]
fn load<V: Shorts>(simd: V::Simd, row: &[i16; WIDTH]) -> Wide<V> {
    let halves = row.as_chunks().0;
    [V::load(simd, &halves[0]), V::load(simd, &halves[1])]
}

#[inline(always)]
fn accumulate<V: Shorts>(simd: V::Simd, sum: &mut Wide<V>, row: &[i16; WIDTH]) {
    let row = load(simd, row);
    *sum = [sum[0].saturating_plus(row[0]), sum[1].saturating_plus(row[1])];
}

#[inline(always)]
fn contribution<V: Shorts>(
    simd: V::Simd,
    weights: &Weights,
    x: usize,
    view: &ColumnView,
) -> [i16; WIDTH] {
    let mut sum = [V::fill_pairs(simd, 0); 2];
    view.for_each_row(
        #[inline(always)]
        |row| accumulate(simd, &mut sum, &weights.embedding[row]),
    );
    let [a, b, c, d] = dense(simd, sum, &weights.hidden[x]);
    let (low, high) = (V::narrowed([a, b], WEIGHT_BITS), V::narrowed([c, d], WEIGHT_BITS));
    bytemuck::cast([low.to_array(), high.to_array()])
}

/// Rectifies `input` and multiplies it by `weights`, skipping the pairs that are both zero.
#[inline(always)]
fn dense<V: Shorts, const OUTPUTS: usize, const VECTORS: usize>(
    simd: V::Simd,
    [low, high]: Wide<V>,
    weights: &[PairWeights<OUTPUTS>; WIDTH / 2],
) -> [V::Sums; VECTORS] {
    let (low, high) = (low.rectified(), high.rectified());
    let pairs: [i32; WIDTH / 2] = bytemuck::cast([low.to_array(), high.to_array()]);
    let mut live = low.live_pairs() | high.live_pairs() << (SHORTS / 2);
    let mut sums = [V::fill_sums(simd, 1 << (WEIGHT_BITS - 1)); VECTORS];
    while live != 0 {
        let pair = live.trailing_zeros() as usize % pairs.len();
        live &= live - 1;
        let both = V::fill_pairs(simd, pairs[pair]);
        for (sum, row) in sums.iter_mut().zip(weights[pair].as_flattened().as_chunks().0) {
            *sum = both.add_products(V::load(simd, row), *sum);
        }
    }
    sums
}

#[inline(always)]
fn logit<V: Shorts>(simd: V::Simd, weights: &Weights, hidden: Wide<V>) -> f64 {
    let narrow = V::narrowed(dense::<V, NARROW, 2>(simd, hidden, &weights.narrow), WEIGHT_BITS);
    let narrow = narrow.saturating_plus(V::load(simd, &weights.narrow_bias)).rectified();
    let one = V::load(simd, &[1 << WEIGHT_BITS; SHORTS]);
    let bias = one.add_products(V::load(simd, &weights.output_bias), V::fill_sums(simd, 0));
    let output = narrow.add_products(V::load(simd, &weights.output), bias);
    f64::from(V::total(output)) / f64::from(1 << (ACTIVATION_BITS + WEIGHT_BITS))
}
