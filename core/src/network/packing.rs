//! Packs the embedding into bytes, which halves what a search reads from memory.
//!
//! Each unit has a *step*, and its weights are whole numbers of that, from -127 to 127. A cache
//! line holds 64 units of one row: the first 32 in the low bytes of its words, with 128 added, and
//! the others in the high bytes. So rows can be added up as words, and taken apart afterwards.

use super::shape::{CacheLine, Shape};
use crate::kernel::SHORTS;

/// What is added to a low byte, so that it never borrows from the high one.
pub(super) const LOW_BIAS: i16 = 128;

/// Splits packed `items`, of so many words each, into the steps, the embedding and the later layers.
pub(super) fn split<T>(shape: Shape, words_each: usize, items: &[T]) -> [&[T]; 3] {
    let (steps, rest) = items.split_at(shape.width() / words_each);
    let (embedding, dense) = rest.split_at(shape.layers().embedding.len() / 2 / words_each);
    [steps, embedding, dense]
}

/// The length of what [`pack`] gives, in words.
pub(super) fn packed_words(shape: Shape) -> usize {
    shape.width() + shape.weights() - shape.layers().embedding.len() / 2
}

/// Packs `weights` of `shape`, for that shape once [upgraded](Shape::upgraded).
pub(super) fn pack(shape: Shape, weights: &[i16]) -> Vec<i16> {
    let (embedding, dense) = weights.split_at(shape.layers().embedding.end);
    let mut words = steps(embedding, shape.width());
    let scales = Vec::from_iter(words.iter().map(|&step| 1.0 / f32::from(step)));
    // An even step makes many ties. If they all went up, every column's sum would be too high.
    let biased =
        |weight: i16, scale: f32| (f32::from(weight) * scale).round_ties_even() as i16 + LOW_BIAS;
    for row in embedding.chunks_exact(shape.width()) {
        for (units, scales) in row
            .chunks_exact(2 * SHORTS)
            .zip(scales.chunks_exact(2 * SHORTS))
        {
            words.extend((0..SHORTS).map(|at| {
                let high = biased(units[SHORTS + at], scales[SHORTS + at]) - LOW_BIAS;
                high << 8 | biased(units[at], scales[at])
            }));
        }
    }
    let rows = shape.upgraded().layers().embedding;
    words.resize(shape.width() + rows.len() / 2, LOW_BIAS);
    words.extend(shape.padded(dense));
    words
}

/// The step of each of an embedding's `width` units.
fn steps(embedding: &[i16], width: usize) -> Vec<i16> {
    let mut largest = vec![1; width];
    for row in embedding.chunks_exact(width) {
        for (largest, weight) in largest.iter_mut().zip(row) {
            *largest = weight.unsigned_abs().max(*largest);
        }
    }
    Vec::from_iter(largest.iter().enumerate().map(|(unit, largest)| {
        let finest = largest.div_ceil(127) as i16;
        // Packing may have rounded the largest weight down, to where a finer step would hold it.
        // Such a unit keeps its step, so that packing it again changes nothing.
        let mut weights = embedding[unit..].iter().step_by(width);
        let was_coarser = finest > 1 && weights.all(|weight| weight % (finest + 1) == 0);
        finest + i16::from(was_coarser)
    }))
}

/// The weights that packed `lines` stand for.
pub(super) fn unpack(shape: Shape, lines: &[CacheLine]) -> Vec<i16> {
    let [steps, embedding, dense] = split(shape, 1, bytemuck::cast_slice::<_, i16>(lines));
    let bytes = embedding.chunks_exact(SHORTS).flat_map(|words| {
        let low = words.iter().map(|word| (word & 0xff) - LOW_BIAS);
        low.chain(words.iter().map(|word| word >> 8))
    });
    let weights = bytes
        .zip(steps.iter().cycle())
        .map(|(byte, &step)| byte.saturating_mul(step));
    weights.chain(dense.iter().copied()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Mode;
    use crate::network::Network;

    #[test]
    fn a_weight_moves_by_at_most_half_of_its_units_step() {
        let shape = Shape::VERSION_1.upgraded();
        let mut random = fastrand::Rng::with_seed(1);
        let step = |at: usize| 1 + (at % shape.width()) as i16 / 8;
        let weights = Vec::from_iter(
            (0..shape.weights()).map(|at| random.i16(-127 * step(at)..=127 * step(at))),
        );
        let network = Network::new(Mode::Hardcore, shape, 1, |own| {
            own.copy_from_slice(&weights)
        });
        let (_, unpacked) = network.weights();
        let dense = shape.layers().embedding.end;
        assert!((0..dense).all(|at| 2 * (weights[at] - unpacked[at]).abs() <= step(at)));
        assert!(weights[dense..] == unpacked[dense..]);
    }

    #[test]
    fn packing_twice_changes_nothing_more() {
        let shape = Shape::VERSION_1.upgraded();
        let packed = |weights: &[i16]| {
            let fill = |own: &mut [i16]| own.copy_from_slice(weights);
            Network::new(Mode::Hardcore, shape, 1, fill).weights().1
        };
        // Each unit's largest weight is just too large for some step.
        let largest = |at: usize| 127 * (at % shape.width()) as i16 + 1;
        let mut random = fastrand::Rng::with_seed(1);
        let mut weights =
            Vec::from_iter((0..shape.weights()).map(|at| random.i16(0..=largest(at))));
        for (at, weight) in weights[..shape.width()].iter_mut().enumerate() {
            *weight = largest(at);
        }
        let once = packed(&weights);
        assert!(packed(&once) == once);
    }

    #[test]
    fn packing_moves_as_many_weights_down_as_up() {
        let shape = Shape::VERSION_1.upgraded();
        let mut random = fastrand::Rng::with_seed(1);
        let weights = Vec::from_iter((0..shape.weights()).map(|_| random.i16(-254..=254)));
        let network = Network::new(Mode::Hardcore, shape, 1, |own| {
            own.copy_from_slice(&weights)
        });
        let (_, unpacked) = network.weights();
        let embedding = shape.layers().embedding;
        let moved = |at: usize| f64::from(unpacked[at] - weights[at]);
        let mean = embedding.clone().map(moved).sum::<f64>() / embedding.len() as f64;
        assert!(mean.abs() < 0.01, "{mean}");
    }
}
