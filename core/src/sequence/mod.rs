//! A deal that is known in full: every disc, and every number under a gray.

mod correction;
mod notation;

use std::sync::{Arc, LazyLock};

pub use correction::{Correction, Explanation, OTHER_TRANSCRIPTION, Place};
pub use notation::BadSequence;

use crate::hash::{below, mix};
use crate::{Disc, Number, SIZE};

/// A disc to drop, and the number on it or under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DealtDisc {
    /// Shown, or hidden under the gray.
    pub number: Number,
    /// Whether it comes as a solid gray.
    pub is_gray: bool,
}

impl From<DealtDisc> for Disc {
    fn from(dealt: DealtDisc) -> Self {
        if dealt.is_gray {
            Self::Solid
        } else {
            Self::Numbered(dealt.number)
        }
    }
}

/// The levels of a game under Sequence mode's rules. No row rises after the last drop.
///
/// ```
/// use drop7_core::{Deal, Game, Mode, Sequence};
///
/// let short: Sequence = "1  6457513  2 1 g6\n2  1363344  5 5".parse()?;
/// assert_eq!((short.discs().len(), Sequence::real().discs().len()), (5, 680));
/// let game = Game::new(Mode::Sequence.into(), Deal::Known(short.into()));
/// assert_eq!(game.position().unwrap().disc(), "2".parse()?);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    discs: Vec<DealtDisc>,
    /// Each level's first drop, and the numbers under the row with which it begins.
    levels: Vec<(usize, [Number; SIZE])>,
}

impl Sequence {
    /// The most text that is read.
    pub const MAX_BYTES: usize = 1 << 20;

    /// What the app deals, as Daniel Walton recorded it (dwalton76/Drop7-Sequence-Mode, MIT).
    pub fn real() -> Arc<Self> {
        static REAL: LazyLock<Arc<Sequence>> = LazyLock::new(|| {
            Arc::new(
                include_str!("../../data/sequence-deal.tsv")
                    .parse()
                    .expect("a test reads it"),
            )
        });
        Arc::clone(&REAL)
    }

    /// The disc of each drop. There is at least one.
    pub fn discs(&self) -> &[DealtDisc] {
        &self.discs
    }

    /// The level of a drop. Both count from 0.
    pub fn level_of(&self, drop: usize) -> usize {
        self.levels.partition_point(|&(first, _)| first <= drop) - 1
    }

    /// The drops of a level, if the deal has it.
    pub fn drops_of(&self, level: usize) -> Option<std::ops::Range<usize>> {
        let end = self
            .levels
            .get(level + 1)
            .map_or(self.discs.len(), |&(first, _)| first);
        Some(self.levels.get(level)?.0..end)
    }

    /// The numbers under the row with which a level begins, if the deal has it.
    pub fn row(&self, level: usize) -> Option<[Number; SIZE]> {
        self.levels.get(level).map(|&(_, row)| row)
    }

    /// The row that rises after a drop, if one does.
    pub fn rise_after(&self, drop: usize) -> Option<[Number; SIZE]> {
        let next = self.levels.get(self.level_of(drop) + 1);
        next.filter(|&&(first, _)| first == drop + 1)
            .map(|&(_, row)| row)
    }

    /// The same levels, with the discs and the rows' numbers in an order that `seed` gives.
    pub fn shuffled(&self, seed: u64) -> Self {
        fn shuffle<T>(items: &mut [T], seed: u64) {
            for last in 1..items.len() {
                let draw = mix(seed.wrapping_add(mix(last as u64)));
                items.swap(last, below(draw, last + 1));
            }
        }
        let mut other = self.clone();
        let mut rows = Vec::from_iter(self.levels.iter().map(|&(_, row)| row));
        shuffle(&mut other.discs, mix(seed));
        shuffle(rows.as_flattened_mut(), mix(!seed));
        for (level, row) in other.levels.iter_mut().zip(rows) {
            level.1 = row;
        }
        other
    }
}
