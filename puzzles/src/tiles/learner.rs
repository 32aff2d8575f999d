//! Gradient descent on the chance that the network gives to each sample's winner.

use bytemuck::Zeroable;
use fastrand::Rng;
use fearless_simd::Simd;

use super::features::Features;
use super::network::{Activations, LEAK, NARROW, Network, WIDE};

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
    /// Adam's running means of each weight's gradient, and of its square.
    momentum: Network,
    energy: Network,
    /// By sixteens of tiles: the logarithm of the lead in rank that makes a win e times as likely.
    spreads: [f32; 16],
}

fn numbers(network: &mut Network) -> &mut [f32] {
    bytemuck::cast_slice_mut(bytemuck::bytes_of_mut(network))
}

impl Learner {
    /// Its network corrects nothing yet.
    pub(super) fn new(random: &mut Rng) -> Self {
        let (mut network, mut energy) = (Network::zeroed(), Network::zeroed());
        numbers(&mut network).fill_with(|| 0.4 * (random.f32() - 0.5));
        numbers(&mut energy).fill(1.0);
        network.shares = Zeroable::zeroed();
        Self { network, momentum: Network::zeroed(), energy, spreads: [3.5; 16] }
    }

    #[inline(always)]
    pub(super) fn step<S: Simd>(&mut self, simd: S, samples: &[&TrainingSample], rate: f32) {
        let mut gradient = Network::zeroed();
        for sample in samples {
            self.study(simd, sample, &mut gradient);
        }
        let means = numbers(&mut self.momentum).iter_mut().zip(numbers(&mut self.energy));
        let weights = numbers(&mut self.network).iter_mut().zip(numbers(&mut gradient));
        for ((weight, &mut slope), (momentum, energy)) in weights.zip(means) {
            *momentum += 0.1 * (slope - *momentum);
            *energy += 0.005 * (slope * slope - *energy);
            *weight -= rate * *momentum / (energy.sqrt() + 1e-6);
        }
    }

    /// The loss is the cross-entropy of a softmax over the boards' ranks.
    #[inline(always)]
    fn study<S: Simd>(&mut self, simd: S, sample: &TrainingSample, gradient: &mut Network) {
        let spread = &mut self.spreads[(sample.tiles / 16).min(15)];
        let sharpness = (-*spread).exp() / sample.unit;
        let (mut seen, mut logits) = (Vec::new(), Vec::new());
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
            add_gradient(
                &self.network,
                seen,
                sample.boards[at].0.stakes,
                error * sharpness,
                gradient,
            );
        }
        *spread += 0.003 * overconfidence.clamp(-10.0, 10.0);
    }
}

/// `error` is the loss's slope in the board's points.
#[inline(always)]
fn add_gradient(
    network: &Network,
    seen: &Activations,
    stakes: [f32; 3],
    error: f32,
    gradient: &mut Network,
) {
    let slope = |output: f32| if output > 0.0 { 1.0 } else { LEAK };
    let mut narrow_errors = [0.0; NARROW];
    for (at, stake) in stakes.into_iter().enumerate() {
        add_scaled(&mut gradient.shares[at], &seen.narrow, error * stake);
        add_scaled(&mut narrow_errors, &network.shares[at], error * stake);
    }
    for (error, output) in narrow_errors.iter_mut().zip(seen.narrow) {
        *error *= slope(output);
    }
    add_scaled(&mut gradient.narrow_bias, &narrow_errors, 1.0);
    let mut wide_errors = [0.0; WIDE];
    for (at, output) in seen.wide.into_iter().enumerate() {
        add_scaled(&mut gradient.narrow[at], &narrow_errors, output);
        let back = network.narrow[at].iter().zip(narrow_errors).map(|(a, b)| a * b);
        wide_errors[at] = slope(output) * back.sum::<f32>();
    }
    for (row, input) in gradient.wide.iter_mut().zip(seen.inputs) {
        add_scaled(row, &wide_errors, input);
    }
}

#[inline(always)]
fn add_scaled<const N: usize>(sums: &mut [f32; N], terms: &[f32; N], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}
