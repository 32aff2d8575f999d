//! The gradient of the loss on one part of a batch.

use drop7_core::network::{Chains, Layers, ROW_GROUP, Shape, for_each_row_group};
use drop7_core::{Kernel, SIZE};

use super::floats::{Floats, LINE, Left, add_product};
use super::self_play::TrainingSample;

/// The samples in a part. Their activations stay in the second-level cache.
pub(crate) const PART: usize = 256;
/// The floats that a part holds for one slice of the embedding.
pub(crate) const PART_SLICE: usize = SIZE * PART * LINE;

/// Embedding rows that add to one column of one sample.
#[derive(Clone, Copy)]
pub(crate) struct RowGroup {
    pub(crate) rows: [u32; ROW_GROUP],
    /// The column's index times [`PART`], plus the sample's.
    pub(crate) place: u32,
}

/// The layers after the embedding, with the transposes that carry errors back.
pub(crate) struct Dense<'a> {
    pub(crate) kernel: Kernel,
    pub(crate) layers: Layers<&'a [f32]>,
    pub(crate) hidden_back: &'a [f32],
    pub(crate) narrow_back: &'a [f32],
    pub(crate) ceiling: f32,
}

/// Working memory for [`PART`] samples.
pub(crate) struct Part {
    shape: Shape,
    pub(crate) groups: Vec<RowGroup>,
    /// Each sample's chains, if the network sees them.
    chains: Vec<Chains>,
    /// Each column's sum, `[slice][place][unit]`, and after [`Part::backpropagate`] its gradient.
    pub(crate) sums: Floats,
    /// The gradient of every weight after the embedding.
    pub(crate) gradient: Floats,
    /// In points squared.
    pub(crate) squared_error: f64,
    /// One column's rectified sums, `[sample][unit]`, and their errors.
    column: [Floats; 2],
    hidden: [Floats; 2],
    narrow: Floats,
}

impl Part {
    pub(crate) fn new(shape: Shape) -> Self {
        let both = |units: usize| [Floats::zeros(PART * units), Floats::zeros(PART * units)];
        Self {
            shape,
            groups: Vec::new(),
            chains: Vec::new(),
            sums: Floats::zeros(SIZE * PART * shape.width()),
            gradient: Floats::zeros(shape.weights() - shape.layers().embedding.end),
            squared_error: 0.0,
            column: both(shape.width()),
            hidden: both(shape.hidden()),
            narrow: Floats::zeros(PART * shape.narrow()),
        }
    }

    pub(crate) fn list_rows(&mut self, kernel: Kernel, samples: &[TrainingSample]) {
        self.groups.clear();
        let mut boards = Vec::from_iter(samples.iter().map(|sample| sample.afterstate));
        self.shape.features().orient(&mut boards);
        if self.shape.sees_chains() {
            self.chains = Chains::of(kernel, &boards);
        }
        for_each_row_group(kernel, &boards, |index, x, rows| {
            self.groups.push(RowGroup {
                rows,
                place: (x * PART + index) as u32,
            });
        });
    }

    /// Runs the dense layers on [`sums`](Self::sums), forward and back.
    pub(crate) fn backpropagate(&mut self, dense: &Dense<'_>, samples: &[TrainingSample]) {
        dense.kernel.compiled_for(
            #[inline(always)]
            || {
                self.forward(dense, samples);
                self.backward(dense, samples);
            },
        );
    }

    #[inline(always)]
    fn forward(&mut self, dense: &Dense<'_>, samples: &[TrainingSample]) {
        let shape = self.shape;
        let layers = &dense.layers;
        let hidden = &mut *self.hidden[0];
        for (units, sample) in hidden.chunks_exact_mut(shape.hidden()).zip(samples) {
            units.fill(0.0);
            for row in sample.clock_rows() {
                add(units, &layers.clock[row * shape.hidden()..]);
            }
        }
        for (units, chains) in hidden.chunks_exact_mut(shape.hidden()).zip(&self.chains) {
            for row in chains.rows() {
                add(units, &layers.chains[row * shape.hidden()..]);
            }
        }
        for (x, matrix) in layers
            .hidden
            .chunks_exact(shape.width() * shape.hidden())
            .enumerate()
        {
            gather(&self.sums, x, &mut self.column[0]);
            add_product(
                dense.kernel,
                hidden,
                Left::Plain(&self.column[0]),
                matrix,
                shape.hidden(),
            );
        }
        rectify(hidden);
        for units in self.narrow.chunks_exact_mut(shape.narrow()) {
            units.copy_from_slice(layers.narrow_bias);
        }
        add_product(
            dense.kernel,
            &mut self.narrow,
            Left::Plain(hidden),
            layers.narrow,
            shape.narrow(),
        );
        rectify(&mut self.narrow);
    }

    #[inline(always)]
    fn backward(&mut self, dense: &Dense<'_>, samples: &[TrainingSample]) {
        let shape = self.shape;
        self.gradient.fill(0.0);
        let mut rest = &mut *self.gradient;
        let mut gradient = shape.layers().map(|layer| {
            let len = if layer.start == 0 { 0 } else { layer.len() };
            rest.split_off_mut(..len).expect("the layers fill it")
        });

        self.squared_error = 0.0;
        for (at, units) in self.narrow.chunks_exact_mut(shape.narrow()).enumerate() {
            let stakes = self.chains.get(at).map_or(&[][..], |chains| &chains.stakes);
            let miss = back_from_outputs(dense, samples[at].points, stakes, units, &mut gradient);
            self.squared_error += f64::from(miss).powi(2);
            add(gradient.narrow_bias, units);
        }

        let [hidden, errors] = &mut self.hidden;
        add_product(
            dense.kernel,
            gradient.narrow,
            Left::Transposed(hidden),
            &self.narrow,
            shape.narrow(),
        );
        errors.fill(0.0);
        add_product(
            dense.kernel,
            errors,
            Left::Plain(&self.narrow),
            dense.narrow_back,
            shape.hidden(),
        );
        for (error, unit) in errors.iter_mut().zip(hidden.iter()) {
            *error = if *unit > 0.0 { *error } else { 0.0 };
        }
        for (errors, sample) in errors.chunks_exact(shape.hidden()).zip(samples) {
            for row in sample.clock_rows() {
                add(&mut gradient.clock[row * shape.hidden()..], errors);
            }
        }
        for (errors, chains) in errors.chunks_exact(shape.hidden()).zip(&self.chains) {
            for row in chains.rows() {
                add(&mut gradient.chains[row * shape.hidden()..], errors);
            }
        }

        let [column, column_errors] = &mut self.column;
        let len = shape.width() * shape.hidden();
        let matrices = gradient
            .hidden
            .chunks_exact_mut(len)
            .zip(dense.hidden_back.chunks_exact(len));
        for (x, (gradient, back)) in matrices.enumerate() {
            gather(&self.sums, x, column);
            add_product(
                dense.kernel,
                gradient,
                Left::Transposed(column),
                errors,
                shape.hidden(),
            );
            column_errors.fill(0.0);
            add_product(
                dense.kernel,
                column_errors,
                Left::Plain(errors),
                back,
                shape.width(),
            );
            scatter(column_errors, x, &mut self.sums);
        }
    }
}

/// Adds one sample to the `gradient` of the outputs, and replaces its narrow `units` with their
/// errors. Returns the points by which its estimate is over its `label`.
#[inline(always)]
fn back_from_outputs(
    dense: &Dense<'_>,
    label: f32,
    stakes: &[u32],
    units: &mut [f32],
    gradient: &mut Layers<&mut [f32]>,
) -> f32 {
    /// Keeps the step of a stake's weights finite on a board that is nearly lost.
    const LEAST_SLOPE: f32 = 0.02;

    let Dense {
        layers, ceiling, ..
    } = *dense;
    let stake_weights = layers.stakes.chunks_exact(units.len()).zip(stakes);
    let staked: f32 = stake_weights
        .clone()
        .map(|(weights, &stake)| dot(units, weights) * stake as f32)
        .sum();
    let share = 1.0 / (1.0 + (-dot(units, layers.output) - layers.output_bias[0]).exp());
    let miss = share * ceiling + staked - label.min(ceiling);

    let logit_error = miss / ceiling * importance(share);
    // The same loss, as a slope for each point of the estimate.
    let point_error = logit_error / ceiling / (share * (1.0 - share)).max(LEAST_SLOPE);
    let errors = &mut [0.0; Shape::MAX_UNITS][..units.len()];
    gradient.output_bias[0] += logit_error;
    add_scaled(gradient.output, units, logit_error);
    add_scaled(errors, layers.output, logit_error);
    for ((weights, &stake), gradient) in
        stake_weights.zip(gradient.stakes.chunks_exact_mut(units.len()))
    {
        add_scaled(gradient, units, point_error * stake as f32);
        add_scaled(errors, weights, point_error * stake as f32);
    }
    for (unit, error) in units.iter_mut().zip(errors) {
        *unit = if *unit > 0.0 { *error } else { 0.0 };
    }
    miss
}

/// A sample's weight in the loss, which is cross-entropy. Unweighted, that spends most of the
/// network on boards that are nearly lost, where few points are at stake and a search sees the end.
#[inline(always)]
fn importance(estimate: f32) -> f32 {
    0.1 + 2.5 * estimate
}

#[inline(always)]
pub(crate) fn add(sums: &mut [f32], terms: &[f32]) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term;
    }
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], scale: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * scale;
    }
}

#[inline(always)]
fn dot(units: &[f32], weights: &[f32]) -> f32 {
    units
        .iter()
        .zip(weights)
        .map(|(unit, weight)| unit * weight)
        .sum()
}

#[inline(always)]
fn rectify(units: &mut [f32]) {
    for unit in units {
        *unit = if *unit > 0.0 { *unit } else { 0.0 };
    }
}

/// Puts the slices of column `x` side by side, rectified.
#[inline(always)]
fn gather(sums: &[f32], x: usize, column: &mut [f32]) {
    let slices = sums.len() / PART_SLICE;
    let column = column.as_chunks_mut::<LINE>().0;
    for (slice, sums) in sums.chunks_exact(PART_SLICE).enumerate() {
        for (sample, sum) in sums.as_chunks::<LINE>().0[x * PART..][..PART]
            .iter()
            .enumerate()
        {
            let mut line = *sum;
            rectify(&mut line);
            column[sample * slices + slice] = line;
        }
    }
}

/// Replaces the sums of column `x` with the errors that their rectifiers let through.
#[inline(always)]
fn scatter(errors: &[f32], x: usize, sums: &mut [f32]) {
    let slices = sums.len() / PART_SLICE;
    let errors = errors.as_chunks::<LINE>().0;
    for (slice, sums) in sums.chunks_exact_mut(PART_SLICE).enumerate() {
        for (sample, sum) in sums.as_chunks_mut::<LINE>().0[x * PART..][..PART]
            .iter_mut()
            .enumerate()
        {
            let mut line = errors[sample * slices + slice];
            for at in 0..LINE {
                line[at] = if sum[at] > 0.0 { line[at] } else { 0.0 };
            }
            *sum = line;
        }
    }
}
