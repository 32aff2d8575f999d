//! The one interface that the kernel is written against: a word for each of several boards.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::{Fallback, f64x2, f64x4, f64x8, u8x16, u8x32, u8x64};
use fearless_simd::{u32x4, u32x8, u32x16, u64x2, u64x4, u64x8};

/// The most lanes that any implementation has.
pub(crate) const MAX_LANES: usize = 8;

/// Some `u64`s side by side. A *mask* is all ones or all zeros in each lane. The `float_`
/// operations read the words as `f64`s; IEEE 754 makes them equal on every processor.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self> + Not<Output = Self>
{
    /// Proof that the processor has the instructions.
    type Simd: Simd;
    const COUNT: usize;

    fn fill(simd: Self::Simd, word: u64) -> Self;
    /// `word` in every lane, using this value's proof.
    fn constant(self, word: u64) -> Self;
    fn load(simd: Self::Simd, words: &[u64]) -> Self;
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
    /// Indexes `table` by the low six bits.
    fn look_up(self, table: &[u64; 64]) -> Self;

    fn into_float(self) -> Self;
    fn float_minus(self, other: Self) -> Self;
    fn float_times(self, other: Self) -> Self;
    fn float_over(self, other: Self) -> Self;
    fn float_below(self, other: Self) -> Self;

    #[inline(always)]
    fn is_set(self) -> Self {
        !self.is_zero()
    }

    /// One step of the xorshift64 generator.
    #[inline(always)]
    fn scrambled(self) -> Self {
        let word = self ^ self.left(13);
        let word = word ^ word.right(7);
        word ^ word.left(17)
    }
}

#[rustfmt::skip] // One line an operation reads as a table.
impl Lanes for u64 {
    type Simd = Fallback;
    const COUNT: usize = 1;

    #[inline(always)] fn fill(_: Fallback, word: u64) -> Self { word }
    #[inline(always)] fn constant(self, word: u64) -> Self { word }
    #[inline(always)] fn load(_: Fallback, words: &[u64]) -> Self { words[0] }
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
    #[inline(always)] fn look_up(self, table: &[u64; 64]) -> Self { table[self as usize & 63] }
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

macro_rules! vector_lanes {
    ($words:ident, $halves:ident, $bytes:ident, $floats:ident, $mask:ident) => {
        impl<S: Simd> Lanes for $words<S> {
            type Simd = S;
            const COUNT: usize = <Self as SimdBase<S>>::LEN;

            #[inline(always)]
            fn fill(simd: S, word: u64) -> Self {
                Self::splat(simd, word)
            }
            #[inline(always)]
            fn constant(self, word: u64) -> Self {
                Self::splat(self.simd, word)
            }
            #[inline(always)]
            fn load(simd: S, words: &[u64]) -> Self {
                Self::from_slice(simd, &words[..Self::COUNT])
            }
            #[inline(always)]
            fn store_kept(self, mask: Self, words: &mut [u64]) {
                self.compress($mask(mask)).store_slice(&mut words[..Self::COUNT])
            }
            #[inline(always)]
            fn count_kept(self) -> usize {
                $mask(self).to_bitmask().count_ones() as usize
            }
            #[inline(always)]
            fn any(self) -> bool {
                $mask(self).any_true()
            }
            #[inline(always)]
            fn choose(self, yes: Self, no: Self) -> Self {
                $mask(self).select(yes, no)
            }
            #[inline(always)]
            fn left(self, bits: u32) -> Self {
                self << bits
            }
            #[inline(always)]
            fn right(self, bits: u32) -> Self {
                self >> bits
            }
            #[inline(always)]
            fn left_by(self, bits: Self) -> Self {
                self << bits
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self + other
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self - other
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                (self.bitcast::<$halves<S>>() * other.bitcast::<$halves<S>>()).bitcast()
            }
            #[inline(always)]
            fn ones(self) -> Self {
                self.count_ones()
            }
            #[inline(always)]
            fn total(self) -> u64 {
                self.reduce_sum()
            }
            #[inline(always)]
            fn is_zero(self) -> Self {
                self.simd_eq(0).to_vector().bitcast()
            }
            #[inline(always)]
            fn bytes_equal(self, byte: u8) -> Self {
                self.bitcast::<$bytes<S>>().simd_eq(byte).to_vector().bitcast()
            }
            #[inline(always)]
            fn look_up(self, table: &[u64; 64]) -> Self {
                Self::from_fn(
                    self.simd,
                    #[inline(always)]
                    |lane| table[self[lane] as usize & 63],
                )
            }
            #[inline(always)]
            fn into_float(self) -> Self {
                self.to_float::<$floats<S>>().bitcast()
            }
            #[inline(always)]
            fn float_minus(self, other: Self) -> Self {
                (self.bitcast::<$floats<S>>() - other.bitcast::<$floats<S>>()).bitcast()
            }
            #[inline(always)]
            fn float_times(self, other: Self) -> Self {
                (self.bitcast::<$floats<S>>() * other.bitcast::<$floats<S>>()).bitcast()
            }
            #[inline(always)]
            fn float_over(self, other: Self) -> Self {
                (self.bitcast::<$floats<S>>() / other.bitcast::<$floats<S>>()).bitcast()
            }
            #[inline(always)]
            fn float_below(self, other: Self) -> Self {
                self.bitcast::<$floats<S>>()
                    .simd_lt(other.bitcast::<$floats<S>>())
                    .to_vector()
                    .bitcast()
            }
        }

        #[inline(always)]
        fn $mask<S: Simd>(lanes: $words<S>) -> fearless_simd::$mask<S> {
            SimdMask::from_vector(lanes.bitcast())
        }
    };
}

vector_lanes!(u64x2, u32x4, u8x16, f64x2, mask64x2);
vector_lanes!(u64x4, u32x8, u8x32, f64x4, mask64x4);
vector_lanes!(u64x8, u32x16, u8x64, f64x8, mask64x8);
