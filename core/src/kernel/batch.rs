//! Branches stored one array a field, so that a vector loads them side by side.

use super::branch::Branch;
use super::lanes::Lanes;
use super::planes::PLANES;

const WEIGHT: usize = PLANES;
const SEED: usize = PLANES + 1;
const STATUS: usize = PLANES + 2;

/// One branch, laid out as the fields of a [`Batch`].
pub(super) type Words = [u64; PLANES + 3];

/// Up to `ROOM` branches, less one vector of slack.
#[repr(C, align(64))]
pub(super) struct Batch<const ROOM: usize> {
    fields: [[u64; ROOM]; PLANES + 3],
    pub(super) len: usize,
}

impl<const ROOM: usize> Batch<ROOM> {
    pub(super) fn new() -> Box<Self> {
        Box::new(Self {
            fields: [[0; ROOM]; PLANES + 3],
            len: 0,
        })
    }

    #[inline(always)]
    pub(super) fn load<L: Lanes>(&self, simd: L::Simd, at: usize) -> Branch<L> {
        assert!(at <= ROOM - L::COUNT);
        let mut planes = [L::fill(simd, 0); PLANES];
        for plane in 0..PLANES {
            planes[plane] = L::load(simd, &self.fields[plane][at..]);
        }
        Branch {
            planes,
            weight: L::load(simd, &self.fields[WEIGHT][at..]),
            seed: L::load(simd, &self.fields[SEED][at..]),
            status: L::load(simd, &self.fields[STATUS][at..]),
        }
    }

    /// Appends the lanes that `mask` keeps.
    #[inline(always)]
    pub(super) fn push<L: Lanes>(&mut self, branch: &Branch<L>, mask: L) {
        let at = self.len;
        assert!(at <= ROOM - L::COUNT);
        for plane in 0..PLANES {
            branch.planes[plane].store_kept(mask, &mut self.fields[plane][at..]);
        }
        branch.seed.store_kept(mask, &mut self.fields[SEED][at..]);
        self.push_score(branch, mask);
    }

    /// Like [`push`](Self::push), but leaves the board and the seed as junk.
    #[inline(always)]
    pub(super) fn push_score<L: Lanes>(&mut self, branch: &Branch<L>, mask: L) {
        let at = self.len;
        assert!(at <= ROOM - L::COUNT);
        branch
            .weight
            .store_kept(mask, &mut self.fields[WEIGHT][at..]);
        branch
            .status
            .store_kept(mask, &mut self.fields[STATUS][at..]);
        self.len = at + mask.count_kept();
    }

    #[inline(always)]
    pub(super) fn pop_words(&mut self) -> Words {
        self.len -= 1;
        std::array::from_fn(|field| self.fields[field][self.len])
    }

    #[inline(always)]
    pub(super) fn push_words(&mut self, words: Words) {
        for (field, word) in self.fields.iter_mut().zip(words) {
            field[self.len] = word;
        }
        self.len += 1;
    }

    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> Branch<u64> {
        self.load(fearless_simd::Fallback::new(), at)
    }
}
