//! Gradient descent on the chance that the network gives to each sample's winner.

use bytemuck::Zeroable;
use drop7_learning::{Adam, Units};
use fastrand::Rng;
use fearless_simd::Simd;

use super::features::Features;
use super::network::{Network, WIDE};

/// The boards of one layer with their scores, and which of them led to the best line.
pub(super) struct TrainingSample {
    pub(super) boards: Vec<(Features, f32)>,
    pub(super) winner: usize,
    pub(super) tiles: usize,
    /// How large the points at stake are.
    pub(super) unit: f32,
}

pub(super) struct Learner {
    pub(super) network: Network,
    adam: Adam,
    /// By sixteens of tiles: the logarithm of the lead in rank that makes a win e times as likely.
    spreads: [f32; 16],
}

fn numbers(network: &mut Network) -> &mut [f32] {
    bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(network))
}

impl Learner {
    /// Its network corrects nothing yet.
    pub(super) fn new(random: &mut Rng) -> Self {
        let mut network = Network::zeroed();
        numbers(&mut network).fill_with(|| 0.4 * (random.f32() - 0.5));
        bytemuck::fill_zeroes(&mut network.head.0[WIDE + 1..]);
        let adam = Adam::new(numbers(&mut network).len(), 1e-6, 0.0);
        Self {
            network,
            adam,
            spreads: [3.5; 16],
        }
    }

    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, samples: &[&TrainingSample], rate: f32) {
        let mut gradient = Network::zeroed();
        for sample in samples {
            self.add_sample(simd, sample, &mut gradient);
        }
        self.adam
            .step(numbers(&mut self.network), numbers(&mut gradient), rate);
    }

    /// The loss is the cross-entropy of a softmax over the boards' ranks.
    #[inline(always)]
    fn add_sample<S: Simd>(&mut self, simd: S, sample: &TrainingSample, gradient: &mut Network) {
        let spread = &mut self.spreads[(sample.tiles / 16).min(15)];
        let sharpness = (-*spread).exp() / sample.unit;
        let mut seen = Vec::new();
        let mut logits = Vec::new();
        for (features, score) in &sample.boards {
            let activations = self.network.forward(simd, features);
            logits.push((activations.points + score) * sharpness);
            seen.push(activations);
        }
        let top = logits.iter().copied().fold(f32::MIN, f32::max);
        let total: f32 = logits.iter().map(|logit| (logit - top).exp()).sum();
        let mut overconfidence = 0.0;
        for (at, (logit, seen)) in logits.into_iter().zip(&seen).enumerate() {
            let error = (logit - top).exp() / total - f32::from(at == sample.winner);
            overconfidence += error * (logit - top);
            let stakes = &sample.boards[at].0.stakes;
            let wide = self.network.head.backward(
                &mut gradient.head,
                &seen.wide,
                stakes,
                &seen.head,
                error * sharpness,
            );
            let wide = Units::<S, { WIDE / 16 }>::zero(simd).plus(&wide);
            for (row, input) in gradient.wide.iter_mut().zip(seen.inputs) {
                wide.add_to(row, input);
            }
        }
        *spread += 0.003 * overconfidence.clamp(-10.0, 10.0);
    }
}
