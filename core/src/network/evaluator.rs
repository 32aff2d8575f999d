//! Evaluates boards in batches, one stage at a time, so that each loop is short and its loads overlap.

use bytemuck::Zeroable;

use super::cache::Cache;
use super::chains::ChainFinder;
use super::features::RowGroups;
use super::inference::{Outputs, Weights};
use super::shape::{CacheLine, Shape};
use super::views::{BATCH, Views};
use super::{Afterstate, Chains, Network};
use crate::SIZE;
use crate::hash::hash_words;
use crate::kernel::{Kernel, Lanes, Routine, SHORTS};

/// Boards looked up together.
const LOOK_UPS: usize = 1024;
/// The caches are small for this many boards, which take about as long as touching the large ones does.
const BOARDS_BEFORE_GROWTH: usize = 1 << 14;

/// How much an evaluator remembers.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Capacity {
    boards: usize,
    columns: usize,
}

impl Capacity {
    const SMALL: Self = Self {
        boards: 4096,
        columns: 1024,
    };
    /// More boards find few more twins. A search finds four columns in five, and more would crowd
    /// the embedding out of the processor's cache.
    const LARGE: Self = Self {
        boards: 1 << 16,
        columns: 8192,
    };
}

/// Evaluates boards. Sibling moves leave most columns alone, so it remembers what each column
/// adds to the hidden layer. Moves in another order often meet, so it remembers boards too.
pub struct Evaluator {
    kernel: Kernel,
    /// Made on first use, since only `game` needs it.
    memory: Option<Box<Memory>>,
    boards_seen: usize,
}

struct Memory {
    capacity: Capacity,
    /// The cache lines in a hidden layer of the networks that it suits.
    hidden: usize,
    boards: Cache<LOOK_UPS>,
    board_points: Vec<f64>,
    keys: Vec<u64>,
    places: Vec<usize>,
    /// The boards that are not remembered, and their places.
    missing: Vec<Afterstate>,
    missing_places: Vec<usize>,
    /// Made for the first network that sees chains.
    chains: Option<Box<ChainFinder>>,
    batch: EvaluatorBatch,
}

/// Working memory for [`BATCH`] boards, and the columns of those before.
struct EvaluatorBatch {
    columns: Cache<{ SIZE * BATCH }>,
    /// A hidden layer's worth for each place.
    contributions: Vec<CacheLine>,
    views: Views,
    groups: RowGroups,
    /// Each board's place for each column.
    places: [[usize; SIZE]; BATCH],
    /// One layer's units for each board.
    units: [CacheLine; BATCH * Shape::MAX_UNITS / SHORTS],
}

impl Evaluator {
    /// An evaluator that remembers nothing yet.
    pub fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            memory: None,
            boards_seen: 0,
        }
    }

    /// Replaces `points` with the points that `network` expects after each of `boards`.
    pub fn evaluate(&mut self, network: &Network, boards: &[Afterstate], points: &mut Vec<f64>) {
        let weights = &Weights::of(network);
        self.boards_seen = self.boards_seen.saturating_add(boards.len());
        let capacity = match self.boards_seen < BOARDS_BEFORE_GROWTH {
            true => Capacity::SMALL,
            false => Capacity::LARGE,
        };
        self.memory
            .take_if(|memory| memory.capacity != capacity || memory.hidden != weights.hidden);
        let memory = self
            .memory
            .get_or_insert_with(|| Memory::new(capacity, weights.hidden));
        points.clear();
        for boards in boards.chunks(LOOK_UPS) {
            memory.look_up(weights, boards);
            if !memory.missing.is_empty() {
                self.kernel.run_with_vnni(Inference { memory, weights });
            }
            points.extend(
                memory
                    .places
                    .iter()
                    .map(|&place| memory.board_points[place]),
            );
        }
    }
}

impl Memory {
    #[inline(never)]
    fn new(capacity: Capacity, hidden: usize) -> Box<Self> {
        Box::new(Self {
            capacity,
            hidden,
            boards: Cache::new(capacity.boards),
            board_points: vec![0.0; capacity.boards],
            keys: Vec::new(),
            places: Vec::new(),
            missing: Vec::new(),
            missing_places: Vec::new(),
            chains: None,
            batch: EvaluatorBatch {
                columns: Cache::new(capacity.columns),
                contributions: vec![CacheLine::zeroed(); capacity.columns * hidden],
                views: Views::EMPTY,
                groups: RowGroups::EMPTY,
                places: [[0; SIZE]; BATCH],
                units: Zeroable::zeroed(),
            },
        })
    }

    /// Finds each board's place, and lists those that are missing.
    fn look_up(&mut self, weights: &Weights<'_>, boards: &[Afterstate]) {
        self.keys.clear();
        self.keys.extend(boards.iter().map(|board| {
            let [a, b, c, d] = board.digits();
            let [drops, level] = board.clock_rows();
            hash_words([
                a,
                b,
                c,
                d,
                weights.checksum << 32 | (weights.gray_row << 16 | drops << 8 | level) as u64,
            ])
        }));
        self.keys.iter().for_each(|&key| self.boards.touch(key));
        self.places.clear();
        self.missing.clear();
        self.missing_places.clear();
        for (&key, &board) in self.keys.iter().zip(boards) {
            let (place, is_new) = self.boards.find(key);
            self.places.push(place);
            if is_new {
                self.missing.push(board);
                self.missing_places.push(place);
            }
        }
    }

    #[inline(always)]
    fn infer<L: Lanes>(&mut self, simd: L::Simd, weights: &Weights<'_>) {
        weights.features.orient(&mut self.missing);
        for (boards, places) in self
            .missing
            .chunks(BATCH)
            .zip(self.missing_places.chunks(BATCH))
        {
            self.batch.views.look_at::<L>(simd, boards);
            let chains = if weights.features.has_chains() {
                let finder = self.chains.get_or_insert_with(ChainFinder::new);
                finder.find::<L>(simd, boards)
            } else {
                &[]
            };
            // These are the sizes of the embedded networks, and of a new one.
            let batch = &mut self.batch;
            let outputs = match (weights.width, weights.hidden, weights.narrow) {
                (2, 2, 1) => batch.outputs::<L>(simd, &weights.sized::<2, 2>(), boards, chains),
                (4, 2, 1) => batch.outputs::<L>(simd, &weights.sized::<4, 2>(), boards, chains),
                (4, 4, 1) => batch.outputs::<L>(simd, &weights.sized::<4, 4>(), boards, chains),
                _ => batch.outputs::<L>(simd, weights, boards, chains),
            };
            // Whole vectors, and no more of them than a short batch needs.
            for (outputs, places) in outputs.as_chunks::<8>().0.iter().zip(places.chunks(8)) {
                let mut points = [0.0; 8];
                for at in 0..8 {
                    points[at] = weights.points(outputs[at]);
                }
                for (&place, points) in places.iter().zip(points) {
                    self.board_points[place] = points;
                }
            }
        }
    }
}

struct Inference<'a> {
    memory: &'a mut Memory,
    weights: &'a Weights<'a>,
}

impl Routine for Inference<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) {
        self.memory.infer::<L>(simd, self.weights);
    }
}

impl EvaluatorBatch {
    /// The outputs for `boards`, whose views it has. `chains` is empty for a network that sees none.
    #[inline(always)]
    fn outputs<L: Lanes>(
        &mut self,
        simd: L::Simd,
        weights: &Weights<'_>,
        boards: &[Afterstate],
        chains: &[Chains],
    ) -> [Outputs; BATCH] {
        for x in 0..SIZE {
            self.find_columns::<L>(simd, weights, x, boards.len());
        }
        let hidden = &mut self.units[..boards.len() * weights.hidden];
        let mut outputs = [Outputs::default(); BATCH];
        for (at, hidden) in hidden.chunks_exact_mut(weights.hidden).enumerate() {
            let clock = boards[at].clock_rows();
            let places = &self.places[at];
            weights.join::<L::Shorts>(
                simd,
                clock,
                chains.get(at),
                places,
                &self.contributions,
                hidden,
            );
        }
        for (at, hidden) in hidden.chunks_exact(weights.hidden).enumerate() {
            outputs[at] = weights.outputs::<L::Shorts>(simd, hidden, chains.get(at));
        }
        outputs
    }

    /// Finds the place of each board's column `x`, and fills the new ones.
    #[inline(always)]
    fn find_columns<L: Lanes>(
        &mut self,
        simd: L::Simd,
        weights: &Weights<'_>,
        x: usize,
        boards: usize,
    ) {
        let mut keys = [0; BATCH];
        for (board, key) in keys[..boards].iter_mut().enumerate() {
            *key = hash_words(self.views.get(x, board).0) ^ weights.checksum;
            self.columns.touch(*key);
        }
        let mut missing = [0; BATCH];
        let mut count = 0;
        for (board, &key) in keys[..boards].iter().enumerate() {
            let (place, is_new) = self.columns.find(key);
            self.places[board][x] = place;
            missing[count] = board as u8;
            count += usize::from(is_new);
        }
        let missing = &missing[..count];
        self.groups
            .list(missing.iter().map(|&board| self.views.get(x, board.into())));
        let columns = &mut self.units[..count * weights.width];
        weights.embed::<L::Shorts>(simd, &self.groups, columns);
        for (&board, column) in missing.iter().zip(columns.chunks_exact(weights.width)) {
            let first = self.places[usize::from(board)][x] * weights.hidden;
            let contribution = &mut self.contributions[first..][..weights.hidden];
            weights.contribute::<L::Shorts>(simd, x, column, contribution);
        }
    }
}
