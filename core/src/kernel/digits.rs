//! A board with every number showing, on four planes. Half the planes make it twice as fast.

use super::geometry::{FLOOR, HEIGHT_BITS, fall, hits, lift, runs_over};
use super::lanes::Lanes;

/// Plane k holds bit k of each cell's digit: 1 to 7, 8 for solid and 9 for cracked.
#[derive(Clone, Copy)]
pub(crate) struct Digits<L>(pub(crate) [L; 4]);

impl<L: Lanes> Digits<L> {
    /// The boards from `first` on, of `planes` that are `[plane][board]`.
    #[inline(always)]
    pub(crate) fn load<const N: usize>(simd: L::Simd, planes: &[[u64; N]], first: usize) -> Self {
        let mut digits = Self([L::fill(simd, 0); 4]);
        for bit in 0..4 {
            digits.0[bit] = L::load(simd, &planes[bit][first..]);
        }
        digits
    }

    #[inline(always)]
    pub(crate) fn filled(&self) -> L {
        let [ones, twos, fours, gray] = self.0;
        (ones | twos) | (fours | gray)
    }

    /// Spells each cell's run length and column height in binary, and compares both with its digit.
    #[inline(always)]
    pub(crate) fn bursts(&self, filled: L) -> L {
        let [ones, twos, fours, gray] = self.0;
        let [over_0, over_1, over_2, over_3, over_4, over_5, over_6] = runs_over(filled);
        let run_twos = over_1 ^ over_3 ^ over_5;
        let run_ones = run_twos ^ (over_0 ^ over_2) ^ (over_4 ^ over_6);
        let misses_run = (ones ^ run_ones) | (twos ^ run_twos) | (fours ^ over_3);
        // A column's byte plus 1 is the one bit at its height. These masks pick the heights that
        // lack each binary digit; the eighth bit is shifted out of the way first.
        let height = filled.plus(filled.constant(FLOOR));
        let lacks_one = (height.right(1) & filled.constant(HEIGHT_BITS[0])).bytes_equal(0);
        let lacks_two = (height.right(1) & filled.constant(HEIGHT_BITS[1])).bytes_equal(0);
        let lacks_four = (height.right(1) & filled.constant(HEIGHT_BITS[2])).bytes_equal(0);
        let is_height = (ones ^ lacks_one) & (twos ^ lacks_two) & (fours ^ lacks_four);
        filled & !gray & (is_height | !misses_run)
    }

    /// Removes `bursts` and cracks their neighbours. Returns the grays that open, left blank.
    #[inline(always)]
    pub(super) fn burst(&mut self, bursts: L) -> L {
        let [ones, twos, fours, gray] = self.0;
        let (once, twice) = hits(bursts);
        let opened = gray & (twice | (once & ones));
        self.0 = [
            (ones | (gray & once)) & !(bursts | opened),
            twos & !bursts,
            fours & !bursts,
            gray ^ opened,
        ];
        opened
    }

    /// Like [`burst`](Self::burst), where a disc whose number is unknown has the digit 10. Such a
    /// disc takes no hits, and a gray that opens becomes one.
    #[inline(always)]
    pub(super) fn burst_unseen(&mut self, bursts: L) -> L {
        let unknown = self.0[1] & self.0[3];
        self.0[3] = self.0[3] ^ unknown;
        let opened = self.burst(bursts);
        self.put_unknown(unknown | opened);
        opened
    }

    /// Writes 10, for an unknown number, in blank `cells`.
    #[inline(always)]
    pub(super) fn put_unknown(&mut self, cells: L) {
        self.0[1] = self.0[1] | cells;
        self.0[3] = self.0[3] | cells;
    }

    /// Writes `digit` in the blank `cell`.
    #[inline(always)]
    pub(super) fn put(&mut self, cell: L, digit: L) {
        for (bit, plane) in self.0.iter_mut().enumerate() {
            *plane = *plane | (cell & !(digit & cell.constant(1 << bit)).is_zero());
        }
    }

    #[inline(always)]
    pub(super) fn fall(&mut self, filled: L) {
        fall(&mut self.0, filled);
    }

    #[inline(always)]
    pub(super) fn rise(&mut self, lanes: L) {
        lift(&mut self.0, lanes);
        self.0[3] = self.0[3] | (lanes & lanes.constant(FLOOR));
    }
}
