//! The transposition table.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use parking_lot::RwLock;

use crate::hash::below;
use crate::search::Value;

const WAYS: usize = 4;
const GROWTH: usize = 4;
const SMALLEST_BYTES: usize = 64 << 10;

/// A cache line of entries. Each is the key xor the value, then the value, so an entry that two
/// threads tear between them matches no key.
#[derive(Default)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; WAYS]);

/// Remembers the values of nodes, for any number of threads. It starts small and grows with the
/// search, since touching fresh memory costs more than a short search does.
pub struct Table {
    buckets: RwLock<Vec<Bucket>>,
    stored: AtomicUsize,
    most_buckets: usize,
}

impl Table {
    /// The default limit, in bytes.
    pub const DEFAULT_BYTES: usize = 256_000_000;

    /// A table that never takes more than `bytes`, even while it grows.
    pub fn new(bytes: usize) -> Self {
        // Its last size and the one before come to 15/16, which leaves the process some room.
        let most_buckets = (bytes / 4 * 3 / size_of::<Bucket>()).max(1);
        Self {
            buckets: RwLock::default(),
            stored: AtomicUsize::new(0),
            most_buckets,
        }
    }

    /// The most bytes that it may take.
    pub fn limit(&self) -> usize {
        self.most_buckets * size_of::<Bucket>() / 3 * 4
    }

    /// Calls `visit` with the place of each key, and its value if that is known.
    #[inline]
    pub(crate) fn look_up(&self, keys: &[u64], mut visit: impl FnMut(usize, Option<Value>)) {
        let buckets = self.buckets.read();
        let bucket = |key: u64| buckets.get(below(key, buckets.len()));
        // Touching every line first lets the cache misses overlap.
        for bucket in keys.iter().filter_map(|&key| bucket(key)) {
            std::hint::black_box(bucket.0[0][0].load(Relaxed));
        }
        for (place, &key) in keys.iter().enumerate() {
            let found =
                bucket(key).and_then(|bucket| bucket.entries().find(|entry| entry.0 == key));
            visit(place, found.map(|entry| entry.1));
        }
    }

    pub(crate) fn store(&self, keys: &[u64], values: &[Value]) {
        let stored = self.stored.fetch_add(keys.len(), Relaxed) + keys.len();
        let is_crowded = |len: usize| len < self.most_buckets && stored > len * WAYS * 3 / 4;
        if is_crowded(self.buckets.read().len()) {
            let mut buckets = self.buckets.write();
            if is_crowded(buckets.len()) {
                *buckets = self.grown(&buckets);
            }
        }
        let buckets = self.buckets.read();
        for (&key, &value) in keys.iter().zip(values) {
            insert(&buckets, key, value);
        }
    }

    fn grown(&self, old: &[Bucket]) -> Vec<Bucket> {
        let floor = old.len().max(SMALLEST_BYTES / size_of::<Bucket>());
        let sizes = std::iter::successors(Some(self.most_buckets), |len| Some(len / GROWTH));
        let len = sizes
            .take_while(|&len| len > floor)
            .last()
            .unwrap_or(self.most_buckets);
        let buckets: Vec<Bucket> = (0..len).map(|_| Bucket::default()).collect();
        for (key, value) in old
            .iter()
            .flat_map(Bucket::entries)
            .filter(|entry| entry.0 != 0)
        {
            insert(&buckets, key, value);
        }
        buckets
    }
}

impl Bucket {
    #[inline]
    fn entries(&self) -> impl Iterator<Item = (u64, Value)> {
        self.0.iter().map(|[check, value]| {
            let bits = value.load(Relaxed);
            (check.load(Relaxed) ^ bits, Value::from_bits(bits))
        })
    }
}

#[inline]
fn insert(buckets: &[Bucket], key: u64, value: Value) {
    let bucket = &buckets[below(key, buckets.len())];
    // Entries fill from the front. A full bucket loses one at random.
    let used = bucket
        .0
        .iter()
        .filter(|[check, _]| check.load(Relaxed) != 0)
        .count();
    let [check, bits] = &bucket.0[if used < WAYS {
        used
    } else {
        key as usize % WAYS
    }];
    check.store(key ^ value.to_bits(), Relaxed);
    bits.store(value.to_bits(), Relaxed);
}
