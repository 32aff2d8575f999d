//! Keeps a sample of a growing population small.

use crate::hash::{fraction, next_draw};

/// Leaves about `population` of the items, each of which comes with how many it stands for. One is
/// likelier to stay the more `weight` it has, and the counts grow so that every expected sum is kept.
pub(crate) fn thin<T>(
    items: &mut Vec<(T, f64)>,
    population: usize,
    random: &mut u64,
    weight: impl Fn(&T) -> f64,
) {
    let total: f64 = items.iter().map(|(item, count)| count * weight(item)).sum();
    let threshold = total / population as f64;
    // One draw and even steps spread the survivors better than a draw for each.
    let mut due = fraction(next_draw(random));
    items.retain_mut(|(item, count)| {
        let chance = (*count * weight(item) / threshold).min(1.0);
        *count /= chance;
        due += chance;
        let stays = due >= 1.0;
        if stays {
            due -= 1.0;
        }
        stays
    });
}
