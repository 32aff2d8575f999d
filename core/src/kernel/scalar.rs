//! One lane, for any processor.

use fearless_simd::{Fallback, i16x32};

use super::lanes::Lanes;

#[rustfmt::skip] // One line an operation reads as a table.
impl Lanes for u64 {
    type Simd = Fallback;
    type Shorts = i16x32<Fallback>;
    const COUNT: usize = 1;

    #[inline(always)] fn fill(_: Fallback, word: u64) -> Self { word }
    #[inline(always)] fn constant(self, word: u64) -> Self { word }
    #[inline(always)] fn load(_: Fallback, words: &[u64]) -> Self { words[0] }
    #[inline(always)] fn store(self, words: &mut [u64]) { words[0] = self }
    #[inline(always)] fn store_kept(self, _: Self, words: &mut [u64]) { words[0] = self }
    #[inline(always)] fn count_kept(self) -> usize { self as usize & 1 }
    #[inline(always)] fn any(self) -> bool { self != 0 }
    #[inline(always)] fn choose(self, yes: Self, no: Self) -> Self { if self != 0 { yes } else { no } }
    #[inline(always)] fn left(self, bits: u32) -> Self { self << bits }
    #[inline(always)] fn right(self, bits: u32) -> Self { self >> bits }
    #[inline(always)] fn left_by(self, bits: Self) -> Self { self << bits }
    #[inline(always)] fn plus(self, other: Self) -> Self { self.wrapping_add(other) }
    #[inline(always)] fn minus(self, other: Self) -> Self { self.wrapping_sub(other) }
    #[inline(always)] fn times(self, other: Self) -> Self { self * other }
    #[inline(always)] fn ones(self) -> Self { self.count_ones().into() }
    #[inline(always)] fn total(self) -> u64 { self }
    #[inline(always)] fn is_zero(self) -> Self { u64::from(self == 0).wrapping_neg() }
    #[inline(always)] fn spread(self, byte: u8) -> Self { (self >> (8 * byte) & 0xff) * (u64::MAX / 255) }
    #[inline(always)] fn look_up(self, table: &[u32; 64]) -> Self { table[self as usize & 63].into() }
    #[inline(always)] fn into_float(self) -> Self { (self as i64 as f64).to_bits() }
    #[inline(always)] fn float_minus(self, other: Self) -> Self { (f64::from_bits(self) - f64::from_bits(other)).to_bits() }
    #[inline(always)] fn float_times(self, other: Self) -> Self { (f64::from_bits(self) * f64::from_bits(other)).to_bits() }
    #[inline(always)] fn float_over(self, other: Self) -> Self { (f64::from_bits(self) / f64::from_bits(other)).to_bits() }
    #[inline(always)] fn float_below(self, other: Self) -> Self { u64::from(f64::from_bits(self) < f64::from_bits(other)).wrapping_neg() }

    #[inline(always)]
    fn bytes_equal(self, byte: u8) -> Self {
        const ONES: u64 = u64::MAX / 255;
        // Only a byte with no difference keeps its top bit when taken from 0x80.
        let equal = ((ONES << 7) - (self ^ (ONES * u64::from(byte)))) & (ONES << 7);
        equal - (equal >> 7)
    }
}
