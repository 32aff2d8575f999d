//! Eight lanes on AVX-512. It uses `pulp` because `fearless_simd` wants Ice Lake or later, and
//! is a few percent slower there.

use std::arch::x86_64::{__m512d, __m512i, __mmask8, _CMP_LT_OQ};
use std::ops::{BitAnd, BitOr, BitXor, Not};

use bytemuck::{cast, cast_slice, pod_read_unaligned};
use pulp::x86::V4;

use super::lanes::Lanes;
use super::shorts::{SHORTS, Shorts};

/// One register, and the proof that it exists.
#[derive(Clone, Copy)]
pub(crate) struct Zmm(V4, __m512i);

#[rustfmt::skip] // One line an operation reads as a table.
impl Zmm {
    #[inline(always)] fn with(self, bits: __m512i) -> Self { Self(self.0, bits) }
    #[inline(always)] fn floats(self) -> __m512d { cast(self.1) }
    #[inline(always)] fn kept(self) -> __mmask8 { self.0.avx512dq._mm512_movepi64_mask(self.1) }
    #[inline(always)] fn keeping(self, kept: __mmask8) -> Self { self.with(self.0.avx512dq._mm512_movm_epi64(kept)) }
}

#[rustfmt::skip]
mod operators {
    use super::*;

    impl BitAnd for Zmm { type Output = Self; #[inline(always)] fn bitand(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_and_epi64(self.1, other.1)) } }
    impl BitOr for Zmm { type Output = Self; #[inline(always)] fn bitor(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_or_epi64(self.1, other.1)) } }
    impl BitXor for Zmm { type Output = Self; #[inline(always)] fn bitxor(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_xor_epi64(self.1, other.1)) } }
    impl Not for Zmm { type Output = Self; #[inline(always)] fn not(self) -> Self { self ^ self.constant(u64::MAX) } }
}

#[rustfmt::skip]
impl Lanes for Zmm {
    type Simd = V4;
    type Shorts = Self;
    const COUNT: usize = 8;

    #[inline(always)] fn fill(simd: V4, word: u64) -> Self { Self(simd, simd.avx512f._mm512_set1_epi64(word as i64)) }
    #[inline(always)] fn constant(self, word: u64) -> Self { Self::fill(self.0, word) }
    #[inline(always)] fn load(simd: V4, words: &[u64]) -> Self { Self(simd, pod_read_unaligned(cast_slice(&words[..8]))) }
    #[inline(always)] fn store(self, words: &mut [u64]) { words[..8].copy_from_slice(&cast::<_, [u64; 8]>(self.1)) }
    #[inline(always)] fn count_kept(self) -> usize { self.kept().count_ones() as usize }
    #[inline(always)] fn any(self) -> bool { self.kept() != 0 }
    #[inline(always)] fn choose(self, yes: Self, no: Self) -> Self { self.with(self.0.avx512f._mm512_mask_blend_epi64(self.kept(), no.1, yes.1)) }
    #[inline(always)] fn left(self, bits: u32) -> Self { self.left_by(self.constant(bits.into())) }
    #[inline(always)] fn right(self, bits: u32) -> Self { self.with(self.0.avx512f._mm512_srlv_epi64(self.1, self.constant(bits.into()).1)) }
    #[inline(always)] fn left_by(self, bits: Self) -> Self { self.with(self.0.avx512f._mm512_sllv_epi64(self.1, bits.1)) }
    #[inline(always)] fn plus(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_add_epi64(self.1, other.1)) }
    #[inline(always)] fn minus(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_sub_epi64(self.1, other.1)) }
    #[inline(always)] fn times(self, other: Self) -> Self { self.with(self.0.avx512f._mm512_mul_epu32(self.1, other.1)) }
    #[inline(always)] fn total(self) -> u64 { self.0.avx512f._mm512_reduce_add_epi64(self.1) as u64 }
    #[inline(always)] fn is_zero(self) -> Self { self.keeping(self.0.avx512f._mm512_testn_epi64_mask(self.1, self.1)) }
    #[inline(always)] fn spread(self, byte: u8) -> Self { self.with(self.0.avx512bw._mm512_shuffle_epi8(self.1, Self::spreading(self.0, byte).1)) }
    #[inline(always)] fn into_float(self) -> Self { self.with(cast(self.0.avx512dq._mm512_cvtepu64_pd(self.1))) }
    #[inline(always)] fn float_minus(self, other: Self) -> Self { self.with(cast(self.0.avx512f._mm512_sub_pd(self.floats(), other.floats()))) }
    #[inline(always)] fn float_times(self, other: Self) -> Self { self.with(cast(self.0.avx512f._mm512_mul_pd(self.floats(), other.floats()))) }
    #[inline(always)] fn float_over(self, other: Self) -> Self { self.with(cast(self.0.avx512f._mm512_div_pd(self.floats(), other.floats()))) }
    #[inline(always)] fn float_below(self, other: Self) -> Self { self.keeping(self.0.avx512f._mm512_cmp_pd_mask::<_CMP_LT_OQ>(self.floats(), other.floats())) }

    #[inline(always)]
    fn store_kept(self, mask: Self, words: &mut [u64]) {
        let front = self.0.avx512f._mm512_mask_compress_epi64(self.1, mask.kept(), self.1);
        self.with(front).store(words);
    }

    /// Looks up each half byte's count, and sums a lane's bytes.
    #[inline(always)]
    fn ones(self) -> Self {
        const COUNTS: [[u8; 16]; 4] = [[0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4]; 4];
        let bytes = self.0.avx512bw;
        let half = self.constant(u64::MAX / 255 * 15);
        let low = bytes._mm512_shuffle_epi8(cast(COUNTS), (self & half).1);
        let high = bytes._mm512_shuffle_epi8(cast(COUNTS), (self.right(4) & half).1);
        self.with(bytes._mm512_sad_epu8(bytes._mm512_add_epi8(low, high), self.constant(0).1))
    }

    #[inline(always)]
    fn bytes_equal(self, byte: u8) -> Self {
        let equal = self.0.avx512bw._mm512_cmpeq_epi8_mask(self.1, self.0.avx512f._mm512_set1_epi8(byte as i8));
        self.with(self.0.avx512bw._mm512_movm_epi8(equal))
    }

    /// Each half of the table fits in two registers.
    #[inline(always)]
    fn look_up(self, table: &[u32; 64]) -> Self {
        const LOW_HALVES: u16 = 0x5555;
        let [a, b, c, d]: [__m512i; 4] = cast(*table);
        let first = self.0.avx512f._mm512_maskz_permutex2var_epi32(LOW_HALVES, a, self.1, b);
        let second = self.0.avx512f._mm512_maskz_permutex2var_epi32(LOW_HALVES, c, self.1, d);
        (self & self.constant(32)).is_zero().choose(self.with(first), self.with(second))
    }
}

#[rustfmt::skip]
impl Shorts for Zmm {
    type Simd = V4;
    type Sums = Self;

    #[inline(always)] fn load(simd: V4, shorts: &[i16; SHORTS]) -> Self { Self(simd, cast(*shorts)) }
    #[inline(always)] fn fill_pairs(simd: V4, pair: i32) -> Self { Self(simd, simd.avx512f._mm512_set1_epi32(pair)) }
    #[inline(always)] fn to_array(self) -> [i16; SHORTS] { cast(self.1) }
    #[inline(always)] fn saturating_plus(self, other: Self) -> Self { self.with(self.0.avx512bw._mm512_adds_epi16(self.1, other.1)) }
    #[inline(always)] fn wrapping_plus(self, other: Self) -> Self { self.with(self.0.avx512bw._mm512_add_epi16(self.1, other.1)) }
    #[inline(always)] fn wrapping_times(self, other: Self) -> Self { self.with(self.0.avx512bw._mm512_mullo_epi16(self.1, other.1)) }
    #[inline(always)] fn high_bytes(self) -> Self { self.with(self.0.avx512bw._mm512_srai_epi16::<8>(self.1)) }
    #[inline(always)] fn rectified(self) -> Self { self.with(self.0.avx512bw._mm512_max_epi16(self.1, self.constant(0).1)) }
    #[inline(always)] fn live_pairs(self) -> u32 { self.0.avx512f._mm512_test_epi32_mask(self.1, self.1).into() }
    #[inline(always)] fn fill_sums(simd: V4, sum: i32) -> Self { Self::fill_pairs(simd, sum) }
    #[inline(always)] fn total(sums: Self) -> i32 { sums.0.avx512f._mm512_reduce_add_epi32(sums.1) }

    #[inline(always)]
    fn add_products(self, other: Self, sums: Self) -> Self {
        self.with(self.0.avx512f._mm512_add_epi32(sums.1, self.0.avx512bw._mm512_madd_epi16(self.1, other.1)))
    }

    #[inline(always)]
    fn narrowed([low, high]: [Self; 2], bits: u32) -> Self {
        // Packing interleaves its two sources, four numbers at a time.
        const IN_ORDER: [u64; 8] = [0, 2, 4, 6, 1, 3, 5, 7];
        let simd = low.0;
        let bits = Self::fill_pairs(low.0, bits as i32).1;
        let packed = simd.avx512bw._mm512_packs_epi32(simd.avx512f._mm512_srav_epi32(low.1, bits), simd.avx512f._mm512_srav_epi32(high.1, bits));
        low.with(simd.avx512f._mm512_permutexvar_epi64(cast(IN_ORDER), packed))
    }
}
