//! Turns gradients into steps.
//!
//! The embedding takes RMSProp steps, on the rows that a batch used. The other layers take Adam's,
//! and a matrix's is then made orthogonal, as in Muon (Keller Jordan and others, 2024). Rectified
//! inputs share one strong direction, which would otherwise take nearly the whole step.

use drop7_core::Kernel;
use drop7_core::network::Shape;

use super::backprop::add;
use super::floats::{Floats, LINE, Left, add_product};

/// Keeps rare rows small, and every weight within the integer network's range.
const WEIGHT_DECAY: f32 = 0.01;
/// Every board moves the dense weights, so they take smaller steps.
const DENSE_RATE: f32 = 0.25;
/// The root mean square of a matrix's step, in rates.
const MATRIX_STEP: f32 = 0.6;
/// The longest step of an embedding weight, in rates. A row's first gradient has no history.
const LONGEST_STEP: f32 = 4.0;
/// The weights of the past and of a new gradient in its mean square, which spans 200 steps.
const SQUARE_KEPT: f32 = 0.995;
const SQUARE_TAKEN: f32 = 0.005;
/// Keeps idle averages from decaying into subnormal floats, which are very slow.
const TINY: f32 = 1e-12;

/// Updates the mean `square` of a gradient, and returns about 1 over its root.
#[inline(always)]
fn normaliser(square: &mut f32, gradient: f32) -> f32 {
    *square = *square * SQUARE_KEPT + (gradient * gradient + TINY) * SQUARE_TAKEN;
    // Halving a float's bits halves its exponent. This is within 4% of 1/√x.
    f32::from_bits(0x5f37_642f - ((*square + 1e-9).to_bits() >> 1))
}

/// Applies the gradient of one slice of one row, and clears it.
#[inline(always)]
pub(crate) fn update_row(
    weights: &mut [f32; LINE],
    squares: &mut [f32; LINE],
    gradients: &mut [f32; LINE],
    rate: f32,
) {
    let mut new = *weights;
    let mut square = *squares;
    let gradient = std::mem::take(gradients);
    for at in 0..LINE {
        let step = gradient[at] * normaliser(&mut square[at], gradient[at]);
        new[at] -= rate * (step.clamp(-LONGEST_STEP, LONGEST_STEP) + WEIGHT_DECAY * new[at]);
    }
    *weights = new;
    *squares = square;
}

/// Running averages of the gradient, and of its square, for each weight after the embedding.
#[derive(Clone)]
pub(crate) struct DenseOptimiser {
    shape: Shape,
    pub(crate) means: Floats,
    pub(crate) squares: Floats,
}

impl DenseOptimiser {
    pub(crate) fn new(shape: Shape) -> Self {
        let zeros = || Floats::zeros(shape.weights() - shape.layers().embedding.end);
        Self {
            shape,
            means: zeros(),
            squares: zeros(),
        }
    }

    /// Applies the sum of `gradients`.
    pub(crate) fn update<'a>(
        &mut self,
        kernel: Kernel,
        weights: &mut [f32],
        gradients: impl Iterator<Item = &'a [f32]>,
        rate: f32,
    ) {
        let layers = self.shape.layers();
        let mut steps = Floats::zeros(weights.len());
        kernel.compiled_for(
            #[inline(always)]
            || {
                for gradient in gradients {
                    add(&mut steps, gradient);
                }
                let averages = self.means.iter_mut().zip(self.squares.iter_mut());
                for ((mean, square), step) in averages.zip(steps.iter_mut()) {
                    *mean = *mean * 0.9 + (*step + TINY) * 0.1;
                    *step = *mean * normaliser(square, *step);
                }
            },
        );
        for (matrix, columns) in [
            (layers.hidden, self.shape.hidden()),
            (layers.narrow, self.shape.narrow()),
        ] {
            orthogonalise(
                kernel,
                &mut steps[matrix.start - layers.embedding.end..][..matrix.len()],
                columns,
            );
        }
        for (weight, step) in weights.iter_mut().zip(steps.iter()) {
            *weight -= rate * DENSE_RATE * (step + WEIGHT_DECAY * *weight);
        }
    }
}

/// Evens out a matrix's singular values, by Newton–Schulz steps with Muon's coefficients.
fn orthogonalise(kernel: Kernel, matrix: &mut [f32], columns: usize) {
    let scale = |matrix: &mut [f32], by: f32| matrix.iter_mut().for_each(|entry| *entry *= by);
    scale(
        matrix,
        1.0 / (matrix.iter().map(|entry| entry * entry).sum::<f32>().sqrt() + TINY),
    );
    for _ in 0..4 {
        let [mut gram, mut factor] = [(); 2].map(|()| Floats::zeros(columns * columns));
        add_product(kernel, &mut gram, Left::Transposed(matrix), matrix, columns);
        add_product(kernel, &mut factor, Left::Plain(&gram), &gram, columns);
        for (factor, gram) in factor.iter_mut().zip(gram.iter()) {
            *factor = 2.0315 * *factor - 4.775 * gram;
        }
        for diagonal in factor.iter_mut().step_by(columns + 1) {
            *diagonal += 3.4445;
        }
        let mut next = Floats::zeros(matrix.len());
        add_product(kernel, &mut next, Left::Plain(matrix), &factor, columns);
        matrix.copy_from_slice(&next);
    }
    scale(
        matrix,
        MATRIX_STEP * ((matrix.len() / columns) as f32).sqrt(),
    );
}
