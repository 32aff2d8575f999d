//! The interface that the network's arithmetic is written against.

/// How many numbers a [`Shorts`] holds.
pub(crate) const SHORTS: usize = 32;

/// `i16`s side by side. Neighbours form *pairs*, and each pair has one `i32` of a `Sums`.
pub(crate) trait Shorts: Copy {
    /// Proof that the processor has the instructions.
    type Simd: Copy;
    type Sums: Copy;

    fn load(simd: Self::Simd, shorts: &[i16; SHORTS]) -> Self;
    /// Every pair has the two halves of `pair`.
    fn fill_pairs(simd: Self::Simd, pair: i32) -> Self;
    fn to_array(self) -> [i16; SHORTS];
    fn saturating_plus(self, other: Self) -> Self;
    fn wrapping_plus(self, other: Self) -> Self;
    fn wrapping_times(self, other: Self) -> Self;
    /// Each number's upper byte, with its sign.
    fn high_bytes(self) -> Self;
    /// Negative numbers become zero.
    fn rectified(self) -> Self;
    /// A bit for each pair that is not all zero. No number may be negative.
    fn live_pairs(self) -> u32;

    fn fill_sums(simd: Self::Simd, sum: i32) -> Self::Sums;
    /// Adds each pair's two products to its sum, wrapping.
    fn add_products(self, other: Self, sums: Self::Sums) -> Self::Sums;
    /// Shifts the sums right, and saturates them to shorts.
    fn narrowed(sums: [Self::Sums; 2], bits: u32) -> Self;
    fn total(sums: Self::Sums) -> i32;
}
