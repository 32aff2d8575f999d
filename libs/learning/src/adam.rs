//! The Adam optimiser (Kingma and Ba, 2014), with decoupled weight decay.

/// How much of a step's gradient, and of its square, goes into the running means.
const MEAN_RATE: f32 = 0.1;
const SQUARE_RATE: f32 = 0.005;
/// Keeps idle means from decaying into subnormal floats, which are very slow.
const TINY: f32 = 1e-12;

/// Running means of each weight's gradient, and of its square.
pub struct Adam {
    means: Vec<f32>,
    squares: Vec<f32>,
    epsilon: f32,
    decay: f32,
}

impl Adam {
    /// Gradients far under `epsilon` hardly move a weight. Each step pulls it `decay` rates of the way to zero.
    pub fn new(weights: usize, epsilon: f32, decay: f32) -> Self {
        Self {
            means: vec![0.0; weights],
            squares: vec![0.0; weights],
            epsilon,
            decay,
        }
    }

    /// Applies `gradient`, and clears it.
    #[inline(always)]
    pub fn step(&mut self, weights: &mut [f32], gradient: &mut [f32], rate: f32) {
        let averages = self.means.iter_mut().zip(&mut self.squares);
        for ((weight, slope), (mean, square)) in weights.iter_mut().zip(gradient).zip(averages) {
            let slope = std::mem::take(slope) + TINY;
            *mean += MEAN_RATE * (slope - *mean);
            *square += SQUARE_RATE * (slope * slope - *square);
            *weight -= rate * (*mean / (square.sqrt() + self.epsilon) + self.decay * *weight);
        }
    }
}
