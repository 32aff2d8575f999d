//! One pass of beam search. Boards compete only with those that have as many tiles left.

use fearless_simd::{Level, Simd};

use super::features::Features;
use super::layer::{Candidate, Layer, Link};
use super::network::Network;
use super::packed::Packed;
use super::seen::Seen;
use super::{Board, Move, Scoring};

/// The most points by which a pass's seed changes a rank.
const RANK_NOISE: f32 = 10.0;
/// The most vectors in the layers that wait. With their ranks, they take about 128 MB.
const WAITING_VECTORS: usize = 3 << 20;
/// Boards gone on from between two looks at the stop flag.
const BETWEEN_CHECKS: usize = 32;

/// What one pass is given.
pub(super) struct BeamSearch<'a> {
    pub(super) board: &'a Board,
    pub(super) scoring: Scoring,
    pub(super) network: &'a Network,
    pub(super) level: Level,
    /// Passes with different seeds find different lines.
    pub(super) seed: u64,
    /// How many more times to charge for disorder, which gives up points for a chance to clear.
    pub(super) caution: f32,
    /// Drops lines that leave one tile of a colour.
    pub(super) must_clear: bool,
    /// How many boards to keep, given their count of tiles and how many boards came before.
    pub(super) width: &'a mut dyn FnMut(usize, usize) -> usize,
    /// Ends the pass with no line when it returns true.
    pub(super) is_stopped: &'a mut dyn FnMut() -> bool,
    /// Gets each board that the pass goes on from, in order.
    pub(super) visits: Option<&'a mut Vec<Visit>>,
}

/// A board that a pass went on from, as training needs it.
pub(super) struct Visit {
    pub(super) features: Features,
    pub(super) score: i32,
    pub(super) tiles: usize,
}

/// What a pass found.
#[derive(Default)]
pub(super) struct Outcome {
    /// Each move of the best line, with the place among the visits of the board that it is made on.
    pub(super) line: Option<Vec<(usize, Move)>>,
    /// No board was dropped, so no line is better.
    pub(super) is_exhaustive: bool,
}

/// How the points at stake on `board` compare with those on the usual 15×15 board of five colours.
pub(super) fn unit(board: &Board) -> f32 {
    board.counts().fold(20, usize::max) as f32 / 53.0
}

impl BeamSearch<'_> {
    /// The most boards to keep in a layer, so that each takes a few megabytes.
    pub(super) fn widest(board: &Board) -> usize {
        if is_small(board) { 24_000 } else { 2_000 }
    }

    /// Chooses among fewer levels than `dispatch!`, because each takes long to compile. For the
    /// same reason only a pass that `RECORDS` has the code to fill [`visits`](Self::visits).
    pub(super) fn run<const RECORDS: bool>(self) -> Outcome {
        assert!(
            !RECORDS || is_small(self.board),
            "only a small board is recorded"
        );
        match self.level {
            #[cfg(target_arch = "x86_64")]
            Level::Avx512(simd) => self.run_on::<_, RECORDS>(simd),
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(simd) => self.run_on::<_, RECORDS>(simd),
            #[cfg(target_arch = "x86_64")]
            level => self.run_on::<_, RECORDS>(level.as_sse2().expect("x86-64 includes SSE2")),
            #[cfg(target_arch = "aarch64")]
            level => self.run_on::<_, RECORDS>(level.as_neon().expect("aarch64 includes NEON")),
            #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
            Level::WasmSimd128(simd) => self.run_on::<_, RECORDS>(simd),
            #[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
            _ => self.run_on::<_, RECORDS>(fearless_simd::Fallback::new()),
        }
    }

    fn run_on<S: Simd, const RECORDS: bool>(self, simd: S) -> Outcome {
        simd.vectorize(
            #[inline(always)]
            || {
                // Training's boards are all small, and the large layout takes long to compile.
                if RECORDS || is_small(self.board) {
                    Beam::<_, 1, 3>::new(simd, self).run::<RECORDS>()
                } else {
                    Beam::<_, 4, 6>::new(simd, self).run::<false>()
                }
            },
        )
    }
}

fn is_small(board: &Board) -> bool {
    board.stacks.len() <= 16
        && board.stacks.iter().all(|stack| stack.len() < 16)
        && board.colours().len() < 8
}

struct Child<B> {
    candidate: Candidate<B>,
    colour: usize,
    size: usize,
}

struct Beam<'a, S: Simd, const VECTORS: usize, const PLANES: usize> {
    simd: S,
    search: BeamSearch<'a>,
    rank_noise: f32,
    /// By count of tiles. The one being searched has been taken off the end.
    layers: Vec<Layer<Packed<S, VECTORS, PLANES>>>,
    seen: Seen,
    /// The link of each board that was gone on from.
    trail: Vec<Link>,
    /// The best ending: whether it clears a board that must be cleared, its score and its last move.
    best: Option<(bool, i32, Link)>,
    /// Each colour's tiles on the parent, and the parent's children.
    counts: Vec<usize>,
    children: Vec<Child<Packed<S, VECTORS, PLANES>>>,
    features: Vec<Features>,
}

impl<'a, S: Simd, const VECTORS: usize, const PLANES: usize> Beam<'a, S, VECTORS, PLANES> {
    #[inline(always)]
    fn new(simd: S, search: BeamSearch<'a>) -> Self {
        let (signs, counts): (Vec<char>, Vec<usize>) = search.board.colours().into_iter().unzip();
        let tiles = counts.iter().sum::<usize>();
        let unit = unit(search.board);
        let board = Packed::new(simd, search.board, &signs);
        let mut layers = vec![Layer::new(unit); tiles + 1];
        layers[tiles].push(
            Candidate {
                board,
                score: 0,
                rank: 0.0,
                link: (0, 0),
                traits: [0; 5],
            },
            1,
        );
        Self {
            simd,
            rank_noise: RANK_NOISE * unit,
            layers,
            seen: Seen::new((search.width)(tiles, 0)),
            trail: Vec::new(),
            best: None,
            counts,
            children: Vec::new(),
            features: Vec::new(),
            search,
        }
    }

    #[inline(always)]
    fn run<const RECORDS: bool>(mut self) -> Outcome {
        let mut is_exhaustive = true;
        while let Some(layer) = self.layers.pop() {
            // With few colours the groups are large, and reach so far that every layer fills.
            let waiting: usize = self.layers.iter().map(Layer::len).sum();
            if waiting * VECTORS * PLANES > WAITING_VECTORS {
                self.layers.iter_mut().for_each(Layer::thin);
            }
            let width = (self.search.width)(self.layers.len(), self.trail.len());
            let (parents, is_whole) = layer.into_best(width);
            is_exhaustive &= is_whole;
            for parent in &parents {
                if self.trail.len().is_multiple_of(BETWEEN_CHECKS) && (self.search.is_stopped)() {
                    return Outcome::default();
                }
                self.visit::<RECORDS>(parent);
                self.find_children(parent);
                self.describe_children();
                self.offer_children(width);
            }
        }
        Outcome {
            line: self.best.map(|(.., last)| self.line_to(last)),
            is_exhaustive,
        }
    }

    #[inline(always)]
    fn visit<const RECORDS: bool>(&mut self, parent: &Candidate<Packed<S, VECTORS, PLANES>>) {
        self.trail.push(parent.link);
        for (colour, count) in (1..).zip(&mut self.counts) {
            *count = parent.board.colour(colour).count();
        }
        if RECORDS
            && let Some(visits) = &mut self.search.visits
            && let Some(features) = Features::of(&parent.board, &self.counts, self.search.scoring)
        {
            visits.push(Visit {
                features,
                score: parent.score,
                tiles: self.layers.len(),
            });
        }
    }

    #[inline(always)]
    fn find_children(&mut self, parent: &Candidate<Packed<S, VECTORS, PLANES>>) {
        self.children.clear();
        for (colour, &count) in self.counts.iter().enumerate() {
            let all = parent.board.colour(colour + 1);
            let mut grouped = all & all.neighbours();
            while let Some(place) = grouped.first() {
                let group = grouped.group_at(place);
                grouped = grouped.without(group);
                let board = parent.board.without(group);
                let size = group.count();
                let hash = board.hash(self.search.seed);
                let score = parent.score + self.search.scoring.group(size);
                if self.seen.is_best_yet(hash, score)
                    && !(self.search.must_clear && count - size == 1)
                {
                    let rank =
                        score as f32 + self.rank_noise * f32::from((hash >> 48) as u16) / 65536.0;
                    let link = (self.trail.len() as u32 - 1, place as u16);
                    let candidate = Candidate {
                        board,
                        score,
                        rank,
                        link,
                        traits: [0; 5],
                    };
                    self.children.push(Child {
                        candidate,
                        colour,
                        size,
                    });
                }
            }
        }
    }

    /// Finds each child's features, and takes out those that end the game. The network then runs
    /// in a loop of its own, where the processor overlaps its work on different children.
    #[inline(always)]
    fn describe_children(&mut self) {
        self.features.clear();
        while let Some(child) = self.children.get_mut(self.features.len()) {
            let colour = child.colour;
            let size = child.size;
            let Candidate { score, link, .. } = child.candidate;
            self.counts[colour] -= size;
            child.candidate.traits[0] = self.counts.iter().copied().fold(0, usize::max) as u16;
            match Features::of(&child.candidate.board, &self.counts, self.search.scoring) {
                Some(features) => self.features.push(features),
                None => {
                    let score = score + self.search.scoring.ending(self.counts.iter().copied());
                    let meets_goal = self.search.must_clear && size == self.layers.len();
                    self.best = self.best.max(Some((meets_goal, score, link)));
                    self.children.swap_remove(self.features.len());
                }
            }
            self.counts[colour] += size;
        }
    }

    #[inline(always)]
    fn offer_children(&mut self, width: usize) {
        for (child, features) in self.children.iter_mut().zip(&self.features) {
            child.candidate.rank += self.search.network.forward(self.simd, features).points
                - self.search.caution * features.disorder;
        }
        let tiles = self.layers.len();
        for Child {
            candidate, size, ..
        } in &mut self.children
        {
            let layer = &mut self.layers[tiles - *size];
            if layer.admits(candidate.rank) {
                candidate.traits[1..].copy_from_slice(&candidate.board.part_hashes());
                layer.push(*candidate, width);
            }
        }
    }

    fn line_to(&self, last: Link) -> Vec<(usize, Move)> {
        let earlier = |&(from, _): &Link| (from != 0).then(|| self.trail[from as usize]);
        let links: Vec<Link> = std::iter::successors(Some(last), earlier).collect();
        let cell = |place: u16| Packed::<S, VECTORS, PLANES>::cell(place.into(), self.search.board);
        links
            .into_iter()
            .rev()
            .map(|(from, place)| (from as usize, cell(place)))
            .collect()
    }
}
