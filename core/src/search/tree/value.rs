//! Values, and sums of them that come out the same in any order.

use std::ops::AddAssign;

use crate::Disc;
use crate::kernel::{Outcome, plane_of};

/// What a node is worth. It is rounded to fit one word, so a value from the table, from a worker
/// and from a fresh search are the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value(u64);

// From the top: 40 bits of points, 23 of game-over chance, and whether anything was sampled.
const POINT_UNITS: f64 = (1 << 16) as f64;
const CHANCE_UNITS: f64 = (1 << 22) as f64;
const MOST_POINTS: f64 = ((1 << 24) - 1) as f64;

impl Value {
    #[inline]
    pub(crate) fn rounded(points: f64, game_over: f64, is_sampled: bool) -> Self {
        let points = (points.clamp(0.0, MOST_POINTS) * POINT_UNITS + 0.5) as i64;
        let game_over = (game_over.clamp(0.0, 1.0) * CHANCE_UNITS + 0.5) as i64;
        Self((points as u64) << 24 | (game_over as u64) << 1 | u64::from(is_sampled))
    }

    /// Accepts a value from elsewhere if its parts are in range.
    pub fn new(points: f64, game_over: f64, is_exact: bool) -> Option<Self> {
        ((0.0..=MOST_POINTS).contains(&points) && (0.0..=1.0).contains(&game_over))
            .then(|| Self::rounded(points, game_over, !is_exact))
    }

    /// Expected points.
    pub fn points(self) -> f64 {
        (self.0 >> 24) as i64 as f64 / POINT_UNITS
    }

    /// The chance that the game ends within the search.
    pub fn game_over(self) -> f64 {
        f64::from((self.0 >> 1) as u32 & 0x7f_ffff) / CHANCE_UNITS
    }

    /// Whether nothing was sampled or left out.
    pub fn is_exact(self) -> bool {
        self.0 & 1 == 0
    }

    pub(crate) fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }
}

/// A weighted sum in fixed point. Integers add up the same in any order; floats do not.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sum {
    pub(crate) points: i64,
    pub(crate) game_over: i64,
}

const SUM_UNITS: f64 = (1_u64 << 38) as f64;

impl Sum {
    pub(crate) const ZERO: Self = Self {
        points: 0,
        game_over: 0,
    };

    #[inline(always)]
    fn new(points: f64, game_over: f64, chance: f64) -> Self {
        let scale = chance * SUM_UNITS;
        Self {
            points: (points * scale) as i64,
            game_over: (game_over * scale) as i64,
        }
    }

    #[inline(always)]
    pub(crate) fn of_points(points: f64, chance: f64) -> Self {
        Self {
            points: (points * (chance * SUM_UNITS)) as i64,
            game_over: 0,
        }
    }

    #[inline(always)]
    pub(crate) fn of_outcome(outcome: &Outcome, chance: f64) -> Self {
        let points = outcome.points().into();
        if outcome.is_game_over() {
            Self::new(points, 1.0, chance)
        } else {
            Self::of_points(points, chance)
        }
    }

    #[inline(always)]
    pub(crate) fn of_value(value: Value, chance: f64) -> Self {
        Self::new(value.points(), value.game_over(), chance)
    }

    pub(crate) fn points(self) -> f64 {
        self.points as f64 / SUM_UNITS
    }

    pub(crate) fn game_over(self) -> f64 {
        self.game_over as f64 / SUM_UNITS
    }
}

impl AddAssign for Sum {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.points += other.points;
        self.game_over += other.game_over;
    }
}

/// Where the sum for dropping `disc` in a column is kept, among a node's 64.
#[inline(always)]
pub(crate) fn slot(disc: Disc, column_index: usize) -> usize {
    8 * column_index + plane_of(disc)
}
