//! Integer inference. Wrapping and saturating arithmetic make it equal on every processor.

use bytemuck::Zeroable;

use super::features::ColumnView;
use super::shape::{ACTIVATION_BITS, Layers, Line, Shape, WEIGHT_BITS};
use super::{Afterstate, Network};
use crate::SIZE;
use crate::hash::{below, hash_words};
use crate::kernel::{Kernel, Lanes, Routine, SHORTS, Shorts};

/// Few enough to share the second-level cache with the hot embedding rows.
const CACHED_COLUMNS: usize = 2048;
/// Each column has its own slots, so that none evicts another of the same board.
const SLOTS_A_COLUMN: usize = CACHED_COLUMNS / SIZE;
/// More finds few more twins.
const CACHED_BOARDS: usize = 1 << 16;
const MAX_LINES: usize = Shape::MAX_UNITS / SHORTS;
/// The inputs whose live pairs fit in one mask.
const LINES_A_MASK: usize = 4;

/// Evaluates boards. Sibling moves leave most columns alone, so it remembers what each column
/// adds to the hidden layer. Moves in another order often meet, so it remembers boards too.
pub struct Evaluator {
    kernel: Kernel,
    column_keys: Vec<u64>,
    /// A hidden layer's worth for each key.
    contributions: Vec<Line>,
    /// A board's key, and the bits of its points.
    known: Vec<[u64; 2]>,
    board_keys: Vec<u64>,
    column: Box<[Line; MAX_LINES]>,
    hidden: Box<[Line; MAX_LINES]>,
}

/// A network, taken apart once for many boards. Sizes are in lines.
#[derive(Clone, Copy)]
struct Weights<'a> {
    layers: Layers<&'a [Line]>,
    shape: Shape,
    width: usize,
    hidden: usize,
    narrow: usize,
    checksum: u64,
    ceiling: f64,
}

impl<'a> Weights<'a> {
    fn of(network: &'a Network) -> Self {
        let (shape, lines) = (network.shape, &network.lines()[1..]);
        Self {
            layers: shape.layers().map(|layer| &lines[layer.start / SHORTS..layer.end / SHORTS]),
            shape,
            width: shape.width() / SHORTS,
            hidden: shape.hidden() / SHORTS,
            narrow: shape.narrow() / SHORTS,
            checksum: network.checksum().into(),
            ceiling: network.ceiling().into(),
        }
    }
}

impl Evaluator {
    /// An evaluator that remembers nothing yet.
    pub fn new(kernel: Kernel) -> Self {
        let (column_keys, contributions, known, board_keys) = Default::default();
        let (column, hidden) = (bytemuck::zeroed_box(), bytemuck::zeroed_box());
        Self { kernel, column_keys, contributions, known, board_keys, column, hidden }
    }

    /// Replaces `points` with the points that `network` expects after each of `boards`.
    pub fn evaluate(&mut self, network: &Network, boards: &[Afterstate], points: &mut Vec<f64>) {
        let weights = &Weights::of(network);
        if self.contributions.len() != CACHED_COLUMNS * weights.hidden {
            self.known = vec![[0; 2]; CACHED_BOARDS];
            self.column_keys = vec![0; CACHED_COLUMNS];
            self.contributions = vec![Line::zeroed(); CACHED_COLUMNS * weights.hidden];
        }
        points.clear();
        self.kernel.run(Inference { evaluator: self, weights, boards, points });
    }

    #[inline(always)]
    fn infer<L: Lanes>(&mut self, simd: L::Simd, weights: &Weights<'_>, board: &Afterstate) -> f64 {
        let (lines, mut slots) = (weights.hidden, [0; SIZE]);
        for (x, view) in board.columns::<L>(simd, weights.shape.features()).iter().enumerate() {
            let key = hash_words(view.words) ^ weights.checksum;
            let slot = x * SLOTS_A_COLUMN + below(key, SLOTS_A_COLUMN);
            slots[x] = slot * lines;
            if self.column_keys[slot] != key {
                self.column_keys[slot] = key;
                let contribution = &mut self.contributions[slot * lines..][..lines];
                contribute::<L::Shorts>(simd, weights, x, view, &mut self.column, contribution);
            }
        }
        let [drops, level] = board.clock_rows();
        let load = |lines: &[Line], at: usize| L::Shorts::load(simd, &lines[at].0);
        for (at, line) in self.hidden[..lines].iter_mut().enumerate() {
            let clock = weights.layers.clock;
            let mut sum =
                load(clock, drops * lines + at).saturating_plus(load(clock, level * lines + at));
            for slot in slots {
                sum = sum.saturating_plus(load(&self.contributions, slot + at));
            }
            line.0 = sum.rectified().to_array();
        }
        weights.ceiling / (1.0 + odds(logit::<L::Shorts>(simd, weights, &self.hidden[..lines])))
    }
}

struct Inference<'a> {
    evaluator: &'a mut Evaluator,
    weights: &'a Weights<'a>,
    boards: &'a [Afterstate],
    points: &'a mut Vec<f64>,
}

impl Routine for Inference<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) {
        // With the embedded networks' sizes as constants, the compiler unrolls the loops over them.
        match *self.weights {
            usual @ Weights { width: 2, hidden: 2, narrow: 1, .. } => {
                self.evaluate::<L>(simd, &Weights { width: 2, hidden: 2, narrow: 1, ..usual });
            }
            other => self.evaluate::<L>(simd, &other),
        }
    }
}

impl Inference<'_> {
    #[inline(always)]
    fn evaluate<L: Lanes>(self, simd: L::Simd, weights: &Weights<'_>) {
        let Self { evaluator, boards, points, .. } = self;
        evaluator.board_keys.clear();
        for board in boards {
            let ([a, b, c, d], [drops, level]) = (board.digits(), board.clock_rows());
            let context = weights.checksum << 32 | (drops << 16 | level) as u64;
            let key = hash_words([a, b, c, d, context]);
            // Touching every line first lets the cache misses overlap.
            std::hint::black_box(evaluator.known[below(key, CACHED_BOARDS)][0]);
            evaluator.board_keys.push(key);
        }
        for (at, board) in boards.iter().enumerate() {
            let key = evaluator.board_keys[at];
            let slot = below(key, CACHED_BOARDS);
            if evaluator.known[slot][0] != key {
                let inferred = evaluator.infer::<L>(simd, weights, board);
                evaluator.known[slot] = [key, inferred.to_bits()];
            }
            points.push(f64::from_bits(evaluator.known[slot][1]));
        }
    }
}

/// Writes what column `x` adds to the hidden layer.
#[inline(always)]
fn contribute<V: Shorts>(
    simd: V::Simd,
    weights: &Weights<'_>,
    x: usize,
    view: &ColumnView,
    column: &mut [Line; MAX_LINES],
    contribution: &mut [Line],
) {
    let column = &mut column[..weights.width];
    // Four lines at a time is as many as AVX2's registers hold.
    match weights.width % 4 {
        0 => embed::<V, 4>(simd, weights, view, column),
        _ => embed::<V, 2>(simd, weights, view, column),
    }
    let lines = weights.width * SHORTS * weights.hidden;
    let matrix = &weights.layers.hidden[x * lines..][..lines];
    for (tile, [low, high]) in contribution.as_chunks_mut().0.iter_mut().enumerate() {
        let [a, b, c, d] = dense::<V, 4>(simd, column, &matrix[4 * tile..], 2 * weights.hidden);
        low.0 = V::narrowed([a, b], WEIGHT_BITS).to_array();
        high.0 = V::narrowed([c, d], WEIGHT_BITS).to_array();
    }
}

/// Sums the view's embedding rows, `N` lines at a time, and rectifies them.
#[inline(always)]
fn embed<V: Shorts, const N: usize>(
    simd: V::Simd,
    weights: &Weights<'_>,
    view: &ColumnView,
    column: &mut [Line],
) {
    let (tiles, table) =
        (column.as_chunks_mut::<N>().0, weights.layers.embedding.as_chunks::<N>().0);
    let stride = tiles.len();
    for (tile, lines) in tiles.iter_mut().enumerate() {
        let mut sums = [V::fill_pairs(simd, 0); N];
        view.for_each_row(
            weights.shape.features(),
            #[inline(always)]
            |row| {
                let row = &table[row * stride + tile];
                for at in 0..N {
                    sums[at] = sums[at].saturating_plus(V::load(simd, &row[at].0));
                }
            },
        );
        for at in 0..N {
            lines[at].0 = sums[at].rectified().to_array();
        }
    }
}

/// Multiplies rectified `inputs` by `N` lines of each pair's weights, which are `stride` apart.
/// Pairs that are both zero are skipped.
#[inline(always)]
fn dense<V: Shorts, const N: usize>(
    simd: V::Simd,
    inputs: &[Line],
    weights: &[Line],
    stride: usize,
) -> [V::Sums; N] {
    const PAIRS: usize = SHORTS / 2;
    let mut sums = [V::fill_sums(simd, 1 << (WEIGHT_BITS - 1)); N];
    for (chunk, lines) in inputs.chunks(LINES_A_MASK).enumerate() {
        let (pairs, mut live): (&[i32], u64) = (bytemuck::cast_slice(lines), 0);
        for (at, line) in lines.iter().enumerate() {
            live |= u64::from(V::load(simd, &line.0).live_pairs()) << (at * PAIRS);
        }
        let weights = &weights[chunk * LINES_A_MASK * PAIRS * stride..];
        while live != 0 {
            let pair = live.trailing_zeros() as usize;
            live &= live - 1;
            let (both, row) = (V::fill_pairs(simd, pairs[pair]), &weights[pair * stride..][..N]);
            for at in 0..N {
                sums[at] = both.add_products(V::load(simd, &row[at].0), sums[at]);
            }
        }
    }
    sums
}

#[inline(always)]
fn logit<V: Shorts>(simd: V::Simd, weights: &Weights<'_>, hidden: &[Line]) -> f64 {
    let Layers { narrow, narrow_bias, output, output_bias, .. } = weights.layers;
    let one = V::load(simd, &[1 << WEIGHT_BITS; SHORTS]);
    let mut total = one.add_products(V::load(simd, &output_bias[0].0), V::fill_sums(simd, 0));
    let tiles = weights.narrow;
    for (tile, (bias, weights)) in narrow_bias[..tiles].iter().zip(&output[..tiles]).enumerate() {
        let sums = dense::<V, 2>(simd, hidden, &narrow[2 * tile..], 2 * tiles);
        let units = V::narrowed(sums, WEIGHT_BITS).saturating_plus(V::load(simd, &bias.0));
        total = units.rectified().add_products(V::load(simd, &weights.0), total);
    }
    f64::from(V::total(total)) / f64::from(1 << (ACTIVATION_BITS + WEIGHT_BITS))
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
