//! The board that the network values.

use crate::kernel::{Planes, is_stacked, mirror};
use crate::{Clock, Mode, Rules};

/// The longest level.
const MOST_DROPS: usize = 30;
/// The length of the table that [`Afterstate::clock_rows`] indexes.
pub(super) const CLOCK_ROWS: usize = MOST_DROPS + Mode::LAST_LEVEL_TO_DIFFER as usize;

/// The chance of a gray, to the nearest step that a network tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GrayStep(u8);

impl GrayStep {
    /// The step of a chance of 1. Half a step moves a value by up to 2%.
    pub const LAST: u8 = 64;

    /// The step with that number, from 0.
    pub fn numbered(number: u32) -> Option<Self> {
        (number <= Self::LAST.into()).then_some(Self(number as u8))
    }

    /// The inverse of [`numbered`](Self::numbered).
    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// The row that it adds to the hidden layer. These follow the clock's rows.
    pub fn row(self) -> usize {
        CLOCK_ROWS + usize::from(self.0)
    }
}

impl From<Rules> for GrayStep {
    fn from(rules: Rules) -> Self {
        Self((rules.gray_chance() * f64::from(Self::LAST) + 0.5) as u8)
    }
}

/// A board just after a move, before the numbers of its newly opened discs are looked at.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Afterstate {
    digits: [u64; 4],
    clock: Clock,
}

impl Afterstate {
    /// A board and its mirror image give the same afterstate.
    #[inline(always)]
    pub fn new(planes: &Planes, clock: Clock) -> Self {
        let digits = planes.digits();
        let mirrored = digits.map(mirror);
        let order = |[a, b, c, d]: [u64; 4]| (a | b | c | d, d, c, b, a);
        Self {
            digits: if order(mirrored) < order(digits) {
                mirrored
            } else {
                digits
            },
            clock,
        }
    }

    /// The board or its mirror image, whichever has its 6s and 7s further to the left. A chain is
    /// built over many moves, and these discs wait in it longest. So it faces one way all along,
    /// and a network learns it once.
    #[inline(always)]
    pub fn facing_left(self) -> Self {
        let lean = |[ones, twos, fours, _]: [u64; 4]| {
            // A disc counts in the first three columns, again in the first two, and a 7 again in the first.
            let in_first = |columns: u32, discs: u64| (discs % (1 << (8 * columns))).count_ones();
            let high = twos & fours;
            in_first(3, high) + in_first(2, high) + in_first(1, high & ones)
        };
        let mirrored = self.digits.map(mirror);
        Self {
            digits: if lean(mirrored) > lean(self.digits) {
                mirrored
            } else {
                self.digits
            },
            ..self
        }
    }

    /// Accepts [`digits`](Self::digits) from elsewhere, if they are stacks of known kinds.
    pub fn from_digits(digits: [u64; 4], clock: Clock) -> Option<Self> {
        let [a, b, c, d] = digits;
        let is_sound = is_stacked(a | b | c | d) && d & (c | a & b) == 0;
        is_sound.then_some(Self { digits, clock })
    }

    /// Four bit-planes that spell each cell's digit, with 10 for an unknown disc.
    pub fn digits(&self) -> [u64; 4] {
        self.digits
    }

    /// Whether a newly opened disc has yet to be looked at.
    pub fn has_unknown(&self) -> bool {
        self.digits[1] & self.digits[3] != 0
    }

    /// The clock for the next drop.
    pub fn clock(&self) -> Clock {
        self.clock
    }

    /// The two rows that are added to the hidden layer.
    #[inline(always)]
    pub fn clock_rows(&self) -> [usize; 2] {
        [
            self.clock.drops_left() as usize - 1,
            MOST_DROPS + self.clock.level().min(Mode::LAST_LEVEL_TO_DIFFER) as usize - 1,
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Board;

    #[test]
    fn high_numbers_face_left_wherever_the_other_discs_lie() {
        let planes = |text: &str| Planes::from(&text.parse::<Board>().unwrap());
        for text in ["76X....", "76...XX", "7.X.XXX", "XXX..../67XXX.."] {
            let left = planes(text);
            for board in [left, left.mirrored()] {
                let afterstate = Afterstate::new(&board, Clock::start(Mode::Normal));
                assert_eq!(afterstate.facing_left().digits(), left.digits(), "{text}");
            }
        }
    }
}
