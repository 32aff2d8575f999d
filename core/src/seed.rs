//! What a seed deals. Saved games hold only their seed, so none of it may ever change.

use crate::hash::{below, fraction, hash_words, mix};
use crate::{DealtDisc, Number, Rules, SIZE};

/// Each kind of draw has a stream of its own, and each column's rising grays have one.
const NUMBER_STREAM: u64 = 0;
const GRAY_STREAM: u64 = 1;
const FIRST_ROW_STREAM: u64 = 2;
const HIDDEN_STREAM: u64 = FIRST_ROW_STREAM + SIZE as u64;

/// The source of a game's discs and hidden numbers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seed(pub(crate) u64);

impl Seed {
    /// The disc of move `index`.
    #[inline(always)]
    pub(crate) fn disc(self, index: u32, rules: Rules) -> DealtDisc {
        let gray_chance = rules.gray_chance();
        DealtDisc {
            number: self.number(NUMBER_STREAM, index),
            is_gray: gray_chance > 0.0 && fraction(self.draw(GRAY_STREAM, index)) < gray_chance,
        }
    }

    /// The numbers under the opening row for 0, and else under the row that rises after that level.
    #[inline(always)]
    pub(crate) fn row(self, level: u32) -> [Number; SIZE] {
        let mut row = Number::ALL;
        for (stream, number) in (FIRST_ROW_STREAM..).zip(&mut row) {
            *number = self.number(stream, level);
        }
        row
    }

    /// In a game that starts from a position, the number under a gray at this place in reading order.
    pub(crate) fn hidden_number(self, place: usize) -> Number {
        self.number(HIDDEN_STREAM, place as u32)
    }

    /// In such a game, the number under the first disc in hand, if that is gray.
    pub(crate) fn number_in_hand(self) -> Number {
        self.hidden_number(SIZE * SIZE)
    }

    #[inline(always)]
    fn number(self, stream: u64, index: u32) -> Number {
        Number::ALL[below(self.draw(stream, index), Number::ALL.len())]
    }

    #[inline(always)]
    fn draw(self, stream: u64, index: u32) -> u64 {
        mix(hash_words([
            mix(self.0),
            mix(stream << 32 | u64::from(index)),
        ]))
    }
}
