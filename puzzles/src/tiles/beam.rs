//! One pass of beam search. Boards compete only with those that have as many tiles left.

use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::estimate::Estimate;
use super::packed::{Cells, Packed};
use super::{Board, Move, Scoring};

/// What one pass is given.
pub(super) struct Pass<'a> {
    pub(super) board: &'a Board,
    pub(super) scoring: Scoring,
    pub(super) estimate: Estimate,
    /// Drops lines that leave one tile of a colour.
    pub(super) must_clear: bool,
    /// How many boards to keep for each count of tiles. It may shrink; 0 ends the pass.
    pub(super) width: &'a dyn Fn() -> usize,
}

/// What it found.
pub(super) struct Found {
    pub(super) moves: Option<Vec<Move>>,
    /// No board was dropped, so no line is better.
    pub(super) is_exhaustive: bool,
}

/// The move that led to a board: where in the trail its parent is, and the place played.
type Link = (u32, u16);

#[derive(Clone, Copy)]
struct Candidate<const WORDS: usize, const PLANES: usize> {
    board: Packed<WORDS, PLANES>,
    score: i32,
    rank: f32,
    link: Link,
}

#[derive(Clone)]
struct Layer<const WORDS: usize, const PLANES: usize> {
    candidates: Vec<Candidate<WORDS, PLANES>>,
    place_of_hash: FxHashMap<u64, u32>,
    /// The rank to beat, once the layer has overflowed.
    bar: f32,
}

impl<const WORDS: usize, const PLANES: usize> Layer<WORDS, PLANES> {
    #[inline(always)]
    fn offer(&mut self, candidate: Candidate<WORDS, PLANES>, width: usize) {
        if candidate.rank <= self.bar {
            return;
        }
        let place = *self
            .place_of_hash
            .entry(candidate.board.hash())
            .or_insert(self.candidates.len() as u32);
        match self.candidates.get_mut(place as usize) {
            Some(twin) if twin.score < candidate.score => *twin = candidate,
            Some(_) => {}
            None => self.candidates.push(candidate),
        }
        if self.candidates.len() >= 2 * width {
            self.trim(width);
            self.place_of_hash.clear();
            self.place_of_hash
                .extend(self.candidates.iter().map(|kept| kept.board.hash()).zip(0..));
        }
    }

    fn trim(&mut self, width: usize) {
        if self.candidates.len() > width {
            self.bar = self
                .candidates
                .select_nth_unstable_by(width, |a, b| b.rank.total_cmp(&a.rank))
                .1
                .rank;
            self.candidates.truncate(width);
        }
    }
}

impl Pass<'_> {
    /// Bytes that one kept board takes.
    pub(super) fn board_bytes(board: &Board) -> usize {
        if is_small(board) { size_of::<Candidate<4, 3>>() } else { size_of::<Candidate<16, 6>>() }
    }

    pub(super) fn run(&self) -> Found {
        dispatch!(Level::new(), _ => match self.board.colours().len() {
            _ if is_small(self.board) => self.search::<4, 3>(),
            ..8 => self.search::<16, 3>(),
            _ => self.search::<16, 6>(),
        })
    }

    #[inline(always)]
    fn search<const WORDS: usize, const PLANES: usize>(&self) -> Found {
        let (signs, mut counts): (Vec<char>, Vec<usize>) = self.board.colours().into_iter().unzip();
        let tiles: usize = counts.iter().sum();
        let empty = Layer::<WORDS, PLANES> {
            candidates: Vec::new(),
            place_of_hash: FxHashMap::default(),
            bar: f32::MIN,
        };
        let mut layers = vec![empty; tiles + 1];
        layers[tiles].candidates.push(Candidate {
            board: Packed::new(self.board, &signs),
            score: 0,
            rank: 0.0,
            link: (0, 0),
        });
        let (mut trail, mut best, mut is_exhaustive) = (Vec::<Link>::new(), None, true);
        while let Some(mut layer) = layers.pop() {
            let (left, width) = (layers.len(), (self.width)());
            layer.trim(width);
            is_exhaustive &= layer.bar == f32::MIN;
            for (done, parent) in layer.candidates.iter().enumerate() {
                if done % 256 == 255 && (self.width)() < done {
                    is_exhaustive = false;
                    break;
                }
                let (from, mut has_move) = (trail.len() as u32, false);
                trail.push(parent.link);
                for (colour, count) in (1..).zip(&mut counts) {
                    *count = parent.board.colour(colour).count();
                }
                for colour in 0..counts.len() {
                    let all = parent.board.colour(colour + 1);
                    let (mut grouped, count) = (all.and(all.neighbours()), counts[colour]);
                    while let Some(place) = grouped.first() {
                        let group = grouped.group_at(place);
                        let size = group.count();
                        (grouped, has_move) = (grouped.without(group), true);
                        if self.must_clear && count - size == 1 {
                            continue;
                        }
                        counts[colour] = count - size;
                        let (board, score) =
                            (parent.board.without(group), parent.score + self.scoring.group(size));
                        let rank = score as f32
                            + self.estimate.of(
                                &board,
                                &counts,
                                1.0 - (left - size) as f32 / tiles as f32,
                            );
                        layers[left - size].offer(
                            Candidate { board, score, rank, link: (from, place as u16) },
                            width,
                        );
                    }
                    counts[colour] = count;
                }
                if !has_move {
                    let score = parent.score + self.scoring.ending(counts.iter().copied());
                    best = best.max(Some((self.must_clear && left == 0, score, from)));
                }
            }
        }
        let moves = best.map(|(.., end)| {
            let places = std::iter::successors(Some(end), |&at| Some(trail[at as usize].0))
                .take_while(|&at| at != 0);
            let mut moves: Vec<Move> = places
                .map(|at| Cells::<WORDS>::cell(trail[at as usize].1.into(), self.board))
                .collect();
            moves.reverse();
            moves
        });
        Found { moves, is_exhaustive }
    }
}

fn is_small(board: &Board) -> bool {
    board.stacks.len() <= 16
        && board.stacks.iter().all(|stack| stack.len() < 16)
        && board.colours().len() < 8
}
