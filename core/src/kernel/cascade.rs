//! Runs many moves at once, keeping every lane busy.

use fearless_simd::Fallback;

use super::batch::{Batch, Words};
use super::branch::{Branch, status};
use super::dispatch::{Kernel, Routine};
use super::geometry::{CELLS, FLOOR};
use super::lanes::{Lanes, MAX_LANES};
use super::planes::{CRACKED, GRAY, PLANES, Planes, plane_of};
use super::thinning::thin;
use crate::hash::GOLDEN;
use crate::{Column, Disc, Mode};

/// Branches advanced in one pass. Two batches of these stay in the first-level cache.
const PASS: usize = 64;
const MOVING_ROOM: usize = 2 * (PASS + 2 * MAX_LANES) + MAX_LANES;
/// Outcomes collected before the caller sees them.
const OUTCOMES: usize = 256;
const FINISHED_ROOM: usize = OUTCOMES + PASS + 3 * MAX_LANES;

/// The disc that a request drops.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Falling {
    Known(Disc),
    /// Any number, each as likely, left unknown until it matters.
    AnyNumber,
    /// Every number. Each outcome says which of them it stands for.
    EachNumber,
}

/// One disc to try on one board.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DropRequest {
    pub(crate) planes: Planes,
    pub(crate) disc: Falling,
    /// `None` tries every open column.
    pub(crate) column: Option<Column>,
    pub(crate) rise_is_due: bool,
    /// The most outcomes a column may have. Their weights sum to this.
    pub(crate) budget: f64,
    pub(crate) seed: u64,
    /// Whether the columns draw the same samples, as those under a max should.
    pub(crate) shares_samples: bool,
}

/// One way that a move ended.
pub(crate) struct Outcome(Branch<u64>);

impl Outcome {
    /// The index of its request.
    pub(crate) fn request(&self) -> usize {
        (self.0.status >> status::REQUEST_SHIFT) as usize
    }

    pub(crate) fn column_index(&self) -> usize {
        (self.0.status >> status::COLUMN_SHIFT) as usize & 7
    }

    /// For [`Falling::EachNumber`], a bit for each number that ends this way.
    pub(crate) fn numbers(&self) -> usize {
        (self.0.status >> status::NUMBERS_SHIFT) as usize & 0x7f
    }

    pub(crate) fn weight(&self) -> f64 {
        f64::from_bits(self.0.weight)
    }

    pub(crate) fn points(&self) -> u32 {
        (self.0.status & status::POINTS) as u32
    }

    pub(crate) fn is_game_over(&self) -> bool {
        self.0.status & status::GAME_OVER != 0
    }

    pub(crate) fn is_sampled(&self) -> bool {
        self.0.status & status::SAMPLED != 0
    }

    /// Only with [`Keep::Boards`].
    pub(crate) fn planes(&self) -> Planes {
        Planes(self.0.planes)
    }

    /// Only with [`Keep::Boards`].
    pub(crate) fn seed(&self) -> u64 {
        self.0.seed
    }
}

/// What the caller needs of each outcome.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Keep {
    Boards,
    /// No boards, and no outcomes at all that change no score.
    Scores,
}

/// Plays a list of requests and yields their outcomes, some at a time and in no fixed order.
/// Memory stays small however many there are.
pub(crate) struct Cascade {
    kernel: Kernel,
    level_bonus: u64,
    keep: Keep,
    requests: Vec<DropRequest>,
    started: usize,
    moving: Box<Batch<MOVING_ROOM>>,
    advanced: Box<Batch<MOVING_ROOM>>,
    /// Branches that did not fit in a pass. Newest go first, which keeps the list short.
    waiting: Vec<Words>,
    finished: Box<Batch<FINISHED_ROOM>>,
}

impl Cascade {
    pub(crate) fn new(kernel: Kernel) -> Self {
        Self {
            kernel,
            level_bonus: 0,
            keep: Keep::Boards,
            requests: Vec::new(),
            started: 0,
            moving: Batch::new(),
            advanced: Batch::new(),
            waiting: Vec::new(),
            finished: Batch::new(),
        }
    }

    /// Forgets everything under way.
    pub(crate) fn restart(&mut self, mode: Mode, keep: Keep) {
        self.level_bonus = mode.level_bonus().into();
        self.keep = keep;
        self.requests.clear();
        self.waiting.clear();
        self.started = 0;
        self.moving.len = 0;
        self.finished.len = 0;
    }

    #[inline]
    pub(crate) fn submit(&mut self, request: DropRequest) {
        self.requests.push(request);
    }

    /// Replaces [`outcomes`](Self::outcomes) with the next few. Returns false once all are seen.
    pub(crate) fn run(&mut self) -> bool {
        let has_work =
            self.started < self.requests.len() || self.moving.len > 0 || !self.waiting.is_empty();
        if has_work {
            self.kernel.run(&mut *self);
        }
        has_work
    }

    #[inline]
    pub(crate) fn outcomes(&self) -> impl Iterator<Item = Outcome> {
        (0..self.finished.len).map(|at| Outcome(self.finished.get(at)))
    }

    /// Instead of [`run`](Self::run), gives `visit` a sample of the outcomes, each with how many it
    /// stands for. It follows at most twice `population` branches at a time, whatever their chances,
    /// so it takes a moment even where there are billions. It is the same on every kernel.
    pub(crate) fn survey(&mut self, population: usize, visit: &mut dyn FnMut(&Outcome, f64)) {
        let mut branches = Vec::new();
        for request in 0..self.requests.len() {
            self.drop_disc::<u64>(Fallback::new(), request);
            let started = 0..std::mem::take(&mut self.moving.len);
            branches.extend(started.map(|at| (self.moving.get(at), 1.0)));
        }
        let mut random = self.requests[0].seed;
        let mut advanced = Vec::new();
        while !branches.is_empty() {
            if branches.len() > 2 * population {
                thin(&mut branches, population, &mut random, |branch| {
                    Planes(branch.planes).volatility()
                });
            }
            for (mut branch, count) in branches.drain(..) {
                let bursts = branch.advance(u64::MAX, self.level_bonus, |rested, progress| {
                    if progress.moving != 0 {
                        advanced.push((*rested, count));
                    } else if progress.finished != 0 {
                        visit(&Outcome(*rested), count);
                    }
                });
                advanced.extend((bursts != 0).then_some((branch, count)));
            }
            std::mem::swap(&mut branches, &mut advanced);
        }
    }

    #[inline(always)]
    fn refill<L: Lanes>(&mut self, simd: L::Simd) {
        while self.moving.len > PASS + MAX_LANES {
            self.waiting.push(self.moving.pop_words());
        }
        // Stop short of a full pass, to leave room for forks.
        while self.moving.len < PASS * 5 / 8 {
            if let Some(words) = self.waiting.pop() {
                self.moving.push_words(words);
            } else if self.started < self.requests.len() {
                self.drop_disc::<L>(simd, self.started);
                self.started += 1;
            } else {
                break;
            }
        }
    }

    /// Starts a branch for each column of a request, a column to a lane.
    #[inline(always)]
    fn drop_disc<L: Lanes>(&mut self, simd: L::Simd, index: usize) {
        const COLUMN_CELLS: [u64; 8] = multiples(0xff, 8, 0);
        const COLUMN_TAGS: [u64; 8] = multiples(0, 0, 1 << status::COLUMN_SHIFT);
        const COLUMN_SEEDS: [u64; 8] = multiples(0, 0, GOLDEN);

        let request = &self.requests[index];
        let asked = request
            .column
            .map_or(CELLS, |column| COLUMN_CELLS[column.index()]);
        let free = (request.planes.filled() + FLOOR) & CELLS & asked;
        let (on_planes, numbers): (u64, u64) = match request.disc {
            Falling::Known(disc) => (1 << plane_of(disc), 0),
            Falling::AnyNumber => ((1 << GRAY) - 1, 0),
            Falling::EachNumber => (((1 << GRAY) - 1) | 1 << CRACKED, 0x7f),
        };
        let status = (index as u64) << status::REQUEST_SHIFT
            | numbers << status::NUMBERS_SHIFT
            | if request.rise_is_due {
                status::RISE_DUE
            } else {
                0
            };
        let own_seeds = L::fill(simd, if request.shares_samples { 0 } else { u64::MAX });
        for first in (0..7).step_by(L::COUNT) {
            let cell = L::fill(simd, free) & L::load(simd, &COLUMN_CELLS[first..]);
            let mut planes = [cell; PLANES];
            for (at, plane) in planes.iter_mut().enumerate() {
                let lands_here = L::fill(simd, (on_planes >> at & 1).wrapping_neg());
                *plane = L::fill(simd, request.planes.0[at]) | (cell & lands_here);
            }
            let seeds = L::load(simd, &COLUMN_SEEDS[first..]) & own_seeds;
            let branch = Branch {
                planes,
                weight: L::fill(simd, request.budget.to_bits()),
                seed: L::fill(simd, request.seed).plus(seeds),
                status: L::fill(simd, status) | L::load(simd, &COLUMN_TAGS[first..]),
            };
            self.moving.push(&branch, cell.is_set());
        }
    }

    #[inline(always)]
    fn pass<L: Lanes>(&mut self, simd: L::Simd) {
        const LIVE: [u64; 2 * MAX_LANES] = {
            let mut live = [0; 2 * MAX_LANES];
            live.split_at_mut(MAX_LANES)
                .0
                .copy_from_slice(&[u64::MAX; MAX_LANES]);
            live
        };
        let moving = &*self.moving;
        let advanced = &mut *self.advanced;
        let finished = &mut *self.finished;
        advanced.len = 0;
        for at in (0..moving.len).step_by(L::COUNT) {
            let live = L::load(simd, &LIVE[MAX_LANES - (moving.len - at).min(MAX_LANES)..]);
            let mut branch = moving.load::<L>(simd, at);
            let bursting = branch.advance(
                live,
                self.level_bonus,
                #[inline(always)]
                |rested, progress| {
                    advanced.push(rested, progress.moving);
                    if self.keep == Keep::Boards {
                        finished.push(rested, progress.finished);
                    } else {
                        let news = status::POINTS | status::GAME_OVER | status::SAMPLED;
                        let has_news = (rested.status & L::fill(simd, news)).is_set();
                        finished.push_score(rested, progress.finished & has_news);
                    }
                },
            );
            advanced.push(&branch, bursting);
        }
        std::mem::swap(&mut self.moving, &mut self.advanced);
    }
}

impl Routine for &mut Cascade {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes>(self, simd: L::Simd) {
        self.finished.len = 0;
        while self.finished.len < OUTCOMES {
            self.refill::<L>(simd);
            if self.moving.len == 0 {
                break;
            }
            self.pass::<L>(simd);
        }
    }
}

/// For each column c: `(word << shift·c) + step·c`.
const fn multiples(word: u64, shift: usize, step: u64) -> [u64; 8] {
    let mut words = [0; 8];
    let mut column = 0;
    while column < words.len() {
        words[column] = (word << (shift * column)) + step.wrapping_mul(column as u64);
        column += 1;
    }
    words
}
