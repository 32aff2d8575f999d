//! Says where recent results lie, so that a batch can look up all its keys before computing any.

use std::hint::{black_box, select_unpredictable};

use crate::hash::below;

/// Gives out its places in turn, and remembers which key has which. A place that was found stays
/// its key's while `HELD` more are given out.
pub(super) struct Cache<const HELD: usize> {
    /// A key, and the count of places given out before its own.
    slots: Box<[[u64; 2]]>,
    given: u64,
}

impl<const HELD: usize> Cache<HELD> {
    pub(super) fn new(places: usize) -> Self {
        assert!(places.is_power_of_two() && places > HELD);
        // Starting one turn in makes the empty slots stale.
        Self {
            slots: bytemuck::zeroed_slice_box(places),
            given: places as u64,
        }
    }

    /// Loads a key's slot. Doing so for a whole batch first lets the cache misses overlap.
    #[inline(always)]
    pub(super) fn touch(&self, key: u64) {
        black_box(self.slots[below(key, self.slots.len())][0]);
    }

    /// The key's place, and whether it is new and so has to be filled.
    #[inline(always)]
    pub(super) fn find(&mut self, key: u64) -> (usize, bool) {
        let places = self.slots.len();
        let slot = &mut self.slots[below(key, places)];
        let is_new = (slot[0] != key) | (self.given - slot[1] > (places - HELD) as u64);
        *slot = [key, select_unpredictable(is_new, self.given, slot[1])];
        self.given += u64::from(is_new);
        (slot[1] as usize & (places - 1), is_new)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;

    #[test]
    fn a_place_holds_its_key_until_the_batch_is_over() {
        let mut cache = Cache::<16>::new(64);
        let mut stored = [None; 64];
        let mut random = fastrand::Rng::with_seed(1);
        let mut hits = 0;
        for _ in 0..1000 {
            let batch = [(); 16]
                .map(|()| mix(random.u64(..100)))
                .map(|key| (key, cache.find(key)));
            for (key, (place, is_new)) in batch {
                if is_new {
                    stored[place] = Some(key)
                } else {
                    hits += 1
                }
            }
            assert!(
                batch
                    .iter()
                    .all(|&(key, (place, _))| stored[place] == Some(key))
            );
        }
        assert!(hits > 4000, "{hits}");
    }
}
