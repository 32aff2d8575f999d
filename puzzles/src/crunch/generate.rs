//! Makes puzzles by walking the grid, so each has a solution, and keeps those that cost enough.

use std::ops::RangeInclusive;
use std::str::FromStr;

use fastrand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

use super::{Cost, Grid, Hex, Sequence, TooHard, cost};

/// Walks whose costs set what is easy and hard on a grid.
const SAMPLE: usize = 90;
/// Walks tried for an unused sequence before one is repeated.
const FRESH_TRIES: usize = 300;
/// Walks tried before giving up.
const MOST_TRIES: usize = 200_000;
const MOST_REFILLS: usize = 100;
const MOST_REMEMBERED: usize = 100_000;

/// How hard a puzzle should be.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Difficulty {
    /// The lowest third of the costs that the grid's sequences of that length have.
    Easy,
    /// The middle third.
    Medium,
    /// The highest third.
    Hard,
    /// A cost in this range.
    Between(RangeInclusive<f64>),
}

/// The text is no difficulty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a difficulty is easy, medium, hard, or a range of costs such as 20..40")]
pub struct BadDifficulty;

impl FromStr for Difficulty {
    type Err = BadDifficulty;

    fn from_str(text: &str) -> Result<Self, BadDifficulty> {
        let range = || {
            let (least, most) = text.split_once("..").or(text.split_once('-'))?;
            Some(least.parse().ok()?..=most.parse().ok()?)
                .filter(|range: &RangeInclusive<f64>| !range.is_empty())
        };
        match text.to_ascii_lowercase().as_str() {
            "easy" => Ok(Self::Easy),
            "medium" => Ok(Self::Medium),
            "hard" => Ok(Self::Hard),
            _ => range().map(Self::Between).ok_or(BadDifficulty),
        }
    }
}

/// A sequence to find, and one way to find it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Puzzle {
    /// The grid that it is set on.
    pub grid: Grid,
    /// The colours to follow.
    pub sequence: Sequence,
    /// How hard that is.
    #[serde(flatten)]
    pub cost: Cost,
    /// A PAM, and then a cell for each colour.
    pub solution: Vec<Hex>,
}

/// Why no puzzle was made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NoPuzzle {
    /// No walk got that far.
    #[error("found no path of that length from a PAM; use a shorter length or a larger grid")]
    NoPath,
    /// No walk cost that much.
    #[error("found no sequence in that range; on this grid they cost about {0:.1} to {1:.1}")]
    OutOfRange(f64, f64),
    /// A cost could not be computed.
    #[error("sequences of that length have too many paths on this grid; use a shorter length")]
    TooHard(#[from] TooHard),
}

/// Makes puzzles for one grid.
pub struct Generator {
    grid: Grid,
    length: usize,
    difficulty: Difficulty,
    random: Rng,
    known: Known,
    last_path: Vec<usize>,
}

/// What has been learned of the grid as it is now. It is forgotten when the grid is refilled.
#[derive(Default)]
struct Known {
    range: Option<RangeInclusive<f64>>,
    costs: FxHashMap<Sequence, Cost>,
    used: FxHashSet<Sequence>,
    /// Whether unused sequences have become too hard to find.
    may_repeat: bool,
}

impl Generator {
    /// Sequences of `length` colours, which `seed` fixes.
    pub fn new(grid: Grid, length: usize, difficulty: Difficulty, seed: u64) -> Self {
        Self {
            grid,
            length,
            difficulty,
            random: Rng::with_seed(seed),
            known: Known::default(),
            last_path: Vec::new(),
        }
    }

    /// The next puzzle. Sequences repeat only once the grid has few new ones left.
    pub fn puzzle(&mut self) -> Result<Puzzle, NoPuzzle> {
        self.search(MOST_TRIES)
    }

    /// Gives new colours to the last puzzle's path, as the game does once it is solved, and
    /// returns the next puzzle. Colours that leave no puzzle of the difficulty are drawn again.
    pub fn puzzle_after_refill(&mut self) -> Result<Puzzle, NoPuzzle> {
        for _ in 0..MOST_REFILLS {
            self.refill();
            if let Ok(puzzle) = self.search(2 * FRESH_TRIES) {
                return Ok(puzzle);
            }
        }
        self.puzzle()
    }

    fn search(&mut self, most_tries: usize) -> Result<Puzzle, NoPuzzle> {
        let range = self
            .known
            .range
            .clone()
            .map_or_else(|| self.choose_range(), Ok)?;
        self.known.range = Some(range.clone());
        let mut least = f64::INFINITY;
        let mut most = 0_f64;
        for tries in 0..most_tries {
            let Some((path, sequence, cost)) = self.walk()? else {
                continue;
            };
            let price = cost.cost.unwrap_or(f64::INFINITY);
            least = least.min(price);
            most = most.max(price);
            self.known.may_repeat |= tries >= FRESH_TRIES;
            if range.contains(&price)
                && (self.known.may_repeat || self.known.used.insert(sequence.clone()))
            {
                let solution = path.iter().map(|&at| self.grid.hex(at)).collect();
                self.last_path = path;
                return Ok(Puzzle {
                    grid: self.grid.clone(),
                    sequence,
                    cost,
                    solution,
                });
            }
        }
        Err(if least.is_finite() {
            NoPuzzle::OutOfRange(least, most)
        } else {
            NoPuzzle::NoPath
        })
    }

    fn refill(&mut self) {
        if !self.last_path.is_empty() {
            self.grid.refill(&self.last_path, &mut self.random);
            self.known = Known::default();
        }
    }

    fn choose_range(&mut self) -> Result<RangeInclusive<f64>, NoPuzzle> {
        let third = match &self.difficulty {
            Difficulty::Easy => 0,
            Difficulty::Medium => 1,
            Difficulty::Hard => 2,
            Difficulty::Between(range) => return Ok(range.clone()),
        };
        let walks = (0..MOST_TRIES)
            .filter_map(|_| self.walk().transpose())
            .take(SAMPLE);
        let mut prices: Vec<f64> = walks
            .map(|walk| Ok(walk?.2.cost.unwrap_or(f64::INFINITY)))
            .collect::<Result<_, TooHard>>()?;
        prices.sort_by(f64::total_cmp);
        prices.dedup_by(|a, b| *a - *b < 1e-9);
        let last = prices.len().checked_sub(1).ok_or(NoPuzzle::NoPath)?;
        let easy = last / 3;
        let hard = last - last / 3;
        let middle = last / 2;
        let medium = prices[(easy + 1).min(middle)]..=prices[hard.saturating_sub(1).max(middle)];
        Ok([0.0..=prices[easy], medium, prices[hard]..=f64::INFINITY][third].clone())
    }

    /// A random path that never revisits a cell, unless it runs into a dead end.
    fn walk(&mut self) -> Result<Option<(Vec<usize>, Sequence, Cost)>, TooHard> {
        let mut path = Vec::from_iter(self.random.choice(self.grid.pams()));
        while let Some(&at) = path.last().filter(|_| path.len() <= self.length) {
            let free: Vec<usize> = self.grid.neighbours[at]
                .iter()
                .copied()
                .filter(|next| !path.contains(next))
                .collect();
            match self.random.choice(free) {
                Some(next) => path.push(next),
                None => return Ok(None),
            }
        }
        let Some(cells) = path.get(1..) else {
            return Ok(None);
        };
        let sequence = Sequence(cells.iter().map(|&at| self.grid.signs[at]).collect());
        let cost = self
            .known
            .costs
            .get(&sequence)
            .copied()
            .map_or_else(|| cost(&self.grid, &sequence), Ok)?;
        if self.known.costs.len() < MOST_REMEMBERED {
            self.known.costs.insert(sequence.clone(), cost);
        }
        Ok(Some((path, sequence, cost)))
    }
}
