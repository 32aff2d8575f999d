//! Two lanes on NEON and WebAssembly, and four on AVX2, through `fearless_simd`.

use fearless_simd::prelude::*;
use fearless_simd::{
    f64x2, f64x4, f64x8, i16x32, i32x16, u8x16, u8x32, u8x64, u32x4, u32x8, u32x16, u64x2, u64x4,
    u64x8,
};

use super::lanes::Lanes;
use super::shorts::{SHORTS, Shorts};

macro_rules! vector_lanes {
    ($words:ident, $halves:ident, $bytes:ident, $floats:ident, $mask:ident) => {
        impl<S: Simd> Lanes for $words<S> {
            type Simd = S;
            type Shorts = i16x32<S>;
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
            fn store(self, words: &mut [u64]) {
                self.store_slice(&mut words[..Self::COUNT])
            }
            #[inline(always)]
            fn store_kept(self, mask: Self, words: &mut [u64]) {
                self.compress($mask(mask))
                    .store_slice(&mut words[..Self::COUNT])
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
                self.bitcast::<$bytes<S>>()
                    .simd_eq(byte)
                    .to_vector()
                    .bitcast()
            }
            #[inline(always)]
            fn spread(self, byte: u8) -> Self {
                let indices: $bytes<S> = Self::spreading(self.simd, byte).bitcast();
                self.bitcast::<$bytes<S>>()
                    .swizzle_dyn_within_blocks(indices)
                    .bitcast()
            }
            #[inline(always)]
            fn look_up(self, table: &[u32; 64]) -> Self {
                Self::from_fn(
                    self.simd,
                    #[inline(always)]
                    |lane| table[self[lane] as usize & 63].into(),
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

#[rustfmt::skip] // One line an operation reads as a table.
impl<S: Simd> Shorts for i16x32<S> {
    type Simd = S;
    type Sums = i32x16<S>;

    #[inline(always)] fn load(simd: S, shorts: &[i16; SHORTS]) -> Self { Self::from_slice(simd, shorts) }
    #[inline(always)] fn fill_pairs(simd: S, pair: i32) -> Self { i32x16::splat(simd, pair).bitcast() }
    #[inline(always)] fn to_array(self) -> [i16; SHORTS] { self.into() }
    #[inline(always)] fn saturating_plus(self, other: Self) -> Self { self.saturating_add(other) }
    #[inline(always)] fn wrapping_plus(self, other: Self) -> Self { self + other }
    #[inline(always)] fn wrapping_times(self, other: Self) -> Self { self * other }
    #[inline(always)] fn high_bytes(self) -> Self { self >> 8 }
    #[inline(always)] fn rectified(self) -> Self { self.max(0) }
    #[inline(always)] fn live_pairs(self) -> u32 { self.bitcast::<i32x16<S>>().simd_gt(0).to_bitmask() as u32 }
    #[inline(always)] fn fill_sums(simd: S, sum: i32) -> i32x16<S> { i32x16::splat(simd, sum) }
    #[inline(always)] fn add_products(self, other: Self, sums: i32x16<S>) -> i32x16<S> { sums + self.pairwise_dot_product(other) }
    #[inline(always)] fn narrowed([low, high]: [i32x16<S>; 2], bits: u32) -> Self { (low >> bits).saturating_narrow(high >> bits) }
    #[inline(always)] fn total(sums: i32x16<S>) -> i32 { sums.reduce_sum() }
}
