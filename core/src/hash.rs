//! Hashes that are the same on every machine, since samples are drawn from them.

/// The SplitMix64 finaliser: a bijection in which every input bit moves every output bit.
#[inline]
pub const fn mix(mut word: u64) -> u64 {
    word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}

/// 2⁶⁴ over the golden ratio. Its multiples spread evenly.
pub const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The next draw of the SplitMix64 generator that has this `state`.
pub(crate) fn next_draw(state: &mut u64) -> u64 {
    *state = state.wrapping_add(GOLDEN);
    mix(*state)
}

/// Hashes up to ten words: pairs are salted, multiplied to 128 bits and folded.
#[inline(always)]
pub fn hash_words<const N: usize>(words: [u64; N]) -> u64 {
    const SALTS: [u64; 10] = {
        let mut salts = [0; 10];
        let mut index = 0;
        while index < salts.len() {
            salts[index] = mix(GOLDEN.wrapping_mul(index as u64 + 1));
            index += 1;
        }
        salts
    };
    let salted = |index: usize| u128::from(words.get(index).unwrap_or(&0) ^ SALTS[index]);
    let mut sum = 0_u64;
    for pair in 0..N.div_ceil(2) {
        let product = salted(2 * pair) * salted(2 * pair + 1);
        sum = sum.wrapping_add(product as u64 ^ (product >> 64) as u64);
    }
    sum
}

/// Maps a hash evenly onto `0..count`.
#[inline]
pub fn below(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

/// Maps a hash evenly onto `0.0..1.0`.
#[inline]
pub fn fraction(hash: u64) -> f64 {
    (hash >> 11) as f64 / (1_u64 << 53) as f64
}
