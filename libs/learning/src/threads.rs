//! Shares a list of work among plain threads.

use parking_lot::Mutex;

/// Does `work` on every item, on this thread and up to `threads - 1` others, and returns the
/// results in the items' order.
pub fn map<T, U: Send>(
    threads: usize,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> U + Sync,
) -> Vec<U> {
    let items = Mutex::new(items.enumerate());
    let results = Mutex::new(Vec::new());
    let drain = || {
        for (place, item) in std::iter::from_fn(|| items.lock().next()) {
            let result = work(item);
            results.lock().push((place, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            // If the system refuses a thread, the others do its share.
            let _ = std::thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    let mut results = results.into_inner();
    results.sort_unstable_by_key(|&(place, _)| place);
    results.into_iter().map(|(_, result)| result).collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;

    #[test]
    fn items_run_at_once_and_their_results_keep_their_order() {
        let all_three = Barrier::new(3);
        let doubled = super::map(3, 0..9, |item| {
            all_three.wait();
            2 * item
        });
        assert_eq!(doubled, [0, 2, 4, 6, 8, 10, 12, 14, 16]);
    }
}
