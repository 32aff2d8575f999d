//! The one interface that the kernel is written against: a word for each of several boards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::shorts::Shorts;

/// The most lanes that any implementation has.
pub(crate) const MAX_LANES: usize = 8;

/// Some `u64`s side by side. A *mask* is all ones or all zeros in each lane. The `float_`
/// operations read the words as `f64`s; IEEE 754 makes them equal on every processor.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Proof that the processor has the instructions.
    type Simd: Copy;
    /// The same instruction set's vector for the network.
    type Shorts: Shorts<Simd = Self::Simd>;
    const COUNT: usize;

    fn fill(simd: Self::Simd, word: u64) -> Self;
    /// `word` in every lane, using this value's proof.
    fn constant(self, word: u64) -> Self;
    fn load(simd: Self::Simd, words: &[u64]) -> Self;
    fn store(self, words: &mut [u64]);
    /// Writes the lanes that `mask` keeps to the front of `words`, and junk up to `COUNT`.
    fn store_kept(self, mask: Self, words: &mut [u64]);
    /// How many lanes this mask keeps.
    fn count_kept(self) -> usize;
    /// Whether this mask keeps any lane.
    fn any(self) -> bool;
    /// By this mask, `yes` or `no`.
    fn choose(self, yes: Self, no: Self) -> Self;

    fn left(self, bits: u32) -> Self;
    fn right(self, bits: u32) -> Self;
    /// Shifts each lane by its own count, which must be under 64.
    fn left_by(self, bits: Self) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// The product, which must fit in 32 bits.
    fn times(self, other: Self) -> Self;
    fn ones(self) -> Self;
    /// The sum of the lanes.
    fn total(self) -> u64;
    fn is_zero(self) -> Self;
    /// Sets the low seven bits of each byte that equals `byte`. No byte may have its top bit set.
    fn bytes_equal(self, byte: u8) -> Self;
    /// Copies one byte of each lane to its low seven bytes, and perhaps the eighth.
    fn spread(self, byte: u8) -> Self;
    /// Indexes `table` by the low six bits.
    fn look_up(self, table: &[u32; 64]) -> Self;

    fn into_float(self) -> Self;
    fn float_minus(self, other: Self) -> Self;
    fn float_times(self, other: Self) -> Self;
    fn float_over(self, other: Self) -> Self;
    fn float_below(self, other: Self) -> Self;

    #[inline(always)]
    fn is_set(self) -> Self {
        !self.is_zero()
    }

    /// `first`, and then one more in each lane.
    #[inline(always)]
    fn counting_from(simd: Self::Simd, first: usize) -> Self {
        const STEPS: [u64; MAX_LANES] = [0, 1, 2, 3, 4, 5, 6, 7];
        Self::load(simd, &STEPS).plus(Self::fill(simd, first as u64))
    }

    /// A mask of the lanes that are under `count`.
    #[inline(always)]
    fn is_below(self, count: usize) -> Self {
        self.minus(self.constant(count as u64)).right(63).is_set()
    }

    /// Like [`any`](Self::any), for a mask that keeps a good part of all lanes. Among four or
    /// more it nearly always keeps one, and asking only costs a wrong guess.
    #[inline(always)]
    fn is_likely(self) -> bool {
        Self::COUNT >= 4 || self.any()
    }

    /// The indices that make a byte shuffle do [`spread`](Self::spread) in each 16 bytes.
    #[inline(always)]
    fn spreading(simd: Self::Simd, byte: u8) -> Self {
        const ONES: u64 = u64::MAX / 255;
        const STARTS: [u64; MAX_LANES] = [0, 8 * ONES, 0, 8 * ONES, 0, 8 * ONES, 0, 8 * ONES];
        Self::load(simd, &STARTS).plus(Self::fill(simd, ONES * u64::from(byte)))
    }

    /// One step of the xorshift64 generator.
    #[inline(always)]
    fn scrambled(self) -> Self {
        let word = self ^ self.left(13);
        let word = word ^ word.right(7);
        word ^ word.left(17)
    }
}
