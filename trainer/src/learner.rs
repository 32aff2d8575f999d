//! Gradient descent on samples: cross-entropy loss, and Adam on the rows that a batch touched.

use drop7_core::internal::ROWS;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};

use crate::model::{Activations, CEILING, Model};
use crate::row::Row;
use crate::self_play::TrainingSample;

/// Keeps rare rows small, and every weight within the integer network's range.
const WEIGHT_DECAY: f32 = 0.01;
/// Every board moves the dense weights, so they take smaller steps.
const DENSE_RATE: f32 = 0.25;

/// A model, and Adam's running averages of its gradient and of the gradient's square.
pub(crate) struct Learner {
    pub(crate) model: Box<Model>,
    pub(crate) mean: Box<Model>,
    pub(crate) square: Box<Model>,
    gradient: Box<Model>,
    touched: Vec<bool>,
}

impl Learner {
    pub(crate) fn new(model: Box<Model>) -> Self {
        let touched = vec![false; ROWS];
        Self { model, mean: Model::zero(), square: Model::zero(), gradient: Model::zero(), touched }
    }

    /// Takes one step, and returns the batch's mean squared error in points.
    pub(crate) fn learn(&mut self, batch: &[TrainingSample], rate: f32) -> f64 {
        dispatch!(Level::new(), simd => self.learn_with(simd, batch, rate))
    }

    #[inline(always)]
    fn learn_with<S: Simd>(&mut self, simd: S, batch: &[TrainingSample], rate: f32) -> f64 {
        let mut seen = Activations::ZERO;
        let mut squared_error = 0.0;
        for sample in batch {
            let estimate = self.model.forward(simd, &sample.afterstate, &mut seen);
            let error = estimate - (sample.points / CEILING as f32).min(1.0);
            squared_error += f64::from(error * CEILING as f32).powi(2);
            self.backward(simd, sample, &seen, error);
        }
        let Self { model, mean, square, gradient, touched } = self;
        for (row, touched) in touched.iter_mut().enumerate() {
            if std::mem::take(touched) {
                let parts = [&mut *model, mean, square, gradient];
                adam(simd, parts.map(|part| &mut part.embedding[row].0[..]), rate);
            }
        }
        let parts =
            [model, mean, square, gradient].map(|part| std::slice::from_mut(&mut part.dense));
        adam(simd, parts.map(bytemuck::cast_slice_mut), rate * DENSE_RATE);
        squared_error / batch.len() as f64
    }

    #[inline(always)]
    fn backward<S: Simd>(
        &mut self,
        simd: S,
        sample: &TrainingSample,
        seen: &Activations,
        error: f32,
    ) {
        let (dense, gradient) = (&self.model.dense, &mut *self.gradient);
        gradient.dense.output_bias.0[0] += error;
        let mut narrow = Row::ZERO;
        for at in seen.narrow.positive(simd) {
            narrow.0[at] = error * dense.output.0[at];
            gradient.dense.output.0[at] += error * seen.narrow.0[at];
        }
        gradient.dense.narrow_bias.add_scaled(simd, &narrow, 1.0);
        let hidden =
            through(simd, &seen.hidden, &dense.narrow, &mut gradient.dense.narrow, &narrow);
        for row in sample.afterstate.clock_rows() {
            gradient.embedding[row].add_scaled(simd, &hidden, 1.0);
            self.touched[row] = true;
        }
        for (x, (rows, count)) in seen.rows.iter().enumerate() {
            let weights = &dense.hidden[x];
            let column =
                through(simd, &seen.columns[x], weights, &mut gradient.dense.hidden[x], &hidden);
            for &row in &rows[..*count] {
                gradient.embedding[usize::from(row)].add_scaled(simd, &column, 1.0);
                self.touched[usize::from(row)] = true;
            }
        }
    }
}

/// Carries `errors` back through a dense layer and the rectifier before it.
#[inline(always)]
fn through<S: Simd, const INPUTS: usize, const OUTPUTS: usize>(
    simd: S,
    inputs: &Row<INPUTS>,
    weights: &[Row<OUTPUTS>; INPUTS],
    gradient: &mut [Row<OUTPUTS>; INPUTS],
    errors: &Row<OUTPUTS>,
) -> Row<INPUTS> {
    let mut input_errors = Row::ZERO;
    for at in inputs.positive(simd) {
        input_errors.0[at] = weights[at].dot(simd, errors);
        gradient[at].add_scaled(simd, errors, inputs.0[at]);
    }
    input_errors
}

/// Applies the gradient to the weights, and clears it.
#[inline(always)]
fn adam<S: Simd>(simd: S, [weights, means, squares, gradients]: [&mut [f32]; 4], rate: f32) {
    // Keeps idle averages from decaying into subnormal floats, which are very slow.
    const TINY: f32 = 1e-12;
    for at in (0..weights.len()).step_by(16) {
        let lanes = at..at + 16;
        let gradient = f32x16::from_slice(simd, &gradients[lanes.clone()]) + TINY;
        let mean = f32x16::from_slice(simd, &means[lanes.clone()]) * 0.9 + gradient * 0.1;
        let square =
            f32x16::from_slice(simd, &squares[lanes.clone()]) * 0.995 + gradient * gradient * 0.005;
        let kept = f32x16::from_slice(simd, &weights[lanes.clone()]) * (1.0 - rate * WEIGHT_DECAY);
        (kept - mean * rate / (square + 1e-9).sqrt()).store_slice(&mut weights[lanes.clone()]);
        mean.store_slice(&mut means[lanes.clone()]);
        square.store_slice(&mut squares[lanes.clone()]);
        gradients[lanes].fill(0.0);
    }
}
