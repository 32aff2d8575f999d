//! One step of gradient descent, on any number of threads, with the same result on all.
//!
//! The dense layers are shared out by samples, and the embedding by slices.

use drop7_core::network::Shape;
use drop7_core::{Kernel, SIZE};
use drop7_learning::threads;
use parking_lot::Mutex;

use super::backprop::{Dense, PART, PART_SLICE, Part, RowGroup, add};
use super::floats::{Floats, LINE, transpose};
use super::model::Model;
use super::optimiser::{DenseOptimiser, update_row};
use super::self_play::TrainingSample;

/// A model, and the optimiser's memory of its gradients.
pub(crate) struct Learner {
    pub(crate) model: Model,
    /// A running average of the model. It is what plays, since it has little of the noise of single steps.
    pub(crate) average: Model,
    /// The mean square of each embedding weight's gradient.
    squares: Floats,
    dense: DenseOptimiser,
    parts: Vec<Part>,
    /// Each holds one slice's gradient while a thread works on it, and zeros otherwise.
    spare_gradients: Mutex<Vec<Floats>>,
}

/// Copies what was learned, and no working memory.
impl Clone for Learner {
    fn clone(&self) -> Self {
        Self {
            model: self.model.clone(),
            average: self.average.clone(),
            squares: self.squares.clone(),
            dense: self.dense.clone(),
            parts: Vec::new(),
            spare_gradients: Mutex::default(),
        }
    }
}

impl Learner {
    pub(crate) fn new(model: Model) -> Self {
        Self {
            squares: Floats::zeros(model.shape.layers().embedding.len()),
            dense: DenseOptimiser::new(model.shape),
            average: model.clone(),
            model,
            parts: Vec::new(),
            spare_gradients: Mutex::default(),
        }
    }

    /// Starts a new run from the average, in a `shape` that is nowhere smaller and with `ceiling`.
    /// A new shape starts the optimiser anew.
    pub(crate) fn restarted(mut self, shape: Shape, ceiling: Option<u32>, seed: u64) -> Self {
        if let Some(ceiling) = ceiling {
            self.average.set_ceiling(ceiling);
        }
        if shape == self.average.shape {
            Self {
                model: self.average.clone(),
                ..self
            }
        } else {
            Self::new(self.average.grown(shape, seed))
        }
    }

    /// All that it has learned, in the order of a checkpoint.
    pub(crate) fn arrays(&mut self) -> [&mut [f32]; 5] {
        [
            &mut self.model.weights,
            &mut self.squares,
            &mut self.dense.means,
            &mut self.dense.squares,
            &mut self.average.weights,
        ]
    }

    /// Takes one step on a whole number of parts, and returns their mean squared error in points.
    pub(crate) fn learn(
        &mut self,
        batch: &[TrainingSample],
        rate: f32,
        threads: usize,
        kernel: Kernel,
    ) -> f64 {
        let shape = self.model.shape;
        self.parts
            .resize_with(batch.len() / PART, || Part::new(shape));
        let parts = self.parts.iter_mut().zip(batch.chunks(PART));
        threads::map(threads, parts, |(part, samples)| {
            part.list_rows(kernel, samples)
        });
        self.embed(threads, kernel);
        self.backpropagate(batch, threads, kernel);
        self.update(rate, threads, kernel);
        self.parts
            .iter()
            .map(|part| part.squared_error)
            .sum::<f64>()
            / batch.len() as f64
    }

    fn embed(&mut self, threads: usize, kernel: Kernel) {
        let shape = self.model.shape;
        let mut slices: Vec<Vec<(&[RowGroup], &mut [f32])>> =
            (0..shape.width() / LINE).map(|_| Vec::new()).collect();
        for part in &mut self.parts {
            for (slice, sums) in slices.iter_mut().zip(part.sums.chunks_mut(PART_SLICE)) {
                slice.push((&part.groups, sums));
            }
        }
        let tables = self.model.weights.chunks(shape.features().rows() * LINE);
        threads::map(threads, slices.into_iter().zip(tables), |(parts, table)| {
            for (groups, sums) in parts {
                sum_rows(kernel, table.as_chunks().0, groups, sums.as_chunks_mut().0);
            }
        });
    }

    fn backpropagate(&mut self, batch: &[TrainingSample], threads: usize, kernel: Kernel) {
        let shape = self.model.shape;
        let layers = shape.layers().map(|layer| &self.model.weights[layer]);
        let mut hidden_back = Floats::zeros(layers.hidden.len());
        let mut narrow_back = Floats::zeros(layers.narrow.len());
        let len = layers.hidden.len() / SIZE;
        threads::map(
            threads,
            layers.hidden.chunks(len).zip(hidden_back.chunks_mut(len)),
            |(from, to)| transpose(from, shape.hidden(), to),
        );
        transpose(layers.narrow, shape.narrow(), &mut narrow_back);
        let ceiling = self.model.ceiling as f32;
        let dense = Dense {
            kernel,
            layers,
            hidden_back: &hidden_back,
            narrow_back: &narrow_back,
            ceiling,
        };
        let parts = self.parts.iter_mut().zip(batch.chunks(PART));
        threads::map(threads, parts, |(part, samples)| {
            part.backpropagate(&dense, samples)
        });
    }

    fn update(&mut self, rate: f32, threads: usize, kernel: Kernel) {
        let rows = self.model.shape.features().rows();
        let parts = &self.parts;
        let mut is_used = vec![false; rows];
        for row in parts
            .iter()
            .flat_map(|part| &part.groups)
            .flat_map(|group| group.rows)
        {
            is_used[row as usize] = true;
        }
        let used: Vec<usize> = (0..rows).filter(|&row| is_used[row]).collect();
        let (embedding, dense) = self.model.weights.split_at_mut(self.squares.len());
        let slices = embedding
            .chunks_mut(rows * LINE)
            .zip(self.squares.chunks_mut(rows * LINE));
        let optimiser = &mut self.dense;
        let spare = &self.spare_gradients;
        let mut steps: Vec<Box<dyn FnOnce() + Send>> = vec![Box::new(move || {
            optimiser.update(
                kernel,
                dense,
                parts.iter().map(|part| &*part.gradient),
                rate,
            )
        })];
        for (slice, (weights, squares)) in slices.enumerate() {
            let used = &used;
            steps.push(Box::new(move || {
                let gradient = spare.lock().pop();
                let mut gradient = gradient.unwrap_or_else(|| Floats::zeros(rows * LINE));
                for part in parts {
                    let errors = part.sums[slice * PART_SLICE..].as_chunks().0;
                    spread_errors(kernel, errors, &part.groups, gradient.as_chunks_mut().0);
                }
                let weights = weights.as_chunks_mut().0;
                let squares = squares.as_chunks_mut().0;
                let rows = gradient.as_chunks_mut().0;
                kernel.compiled_for(
                    #[inline(always)]
                    || {
                        for &row in used {
                            update_row(&mut weights[row], &mut squares[row], &mut rows[row], rate);
                        }
                    },
                );
                spare.lock().push(gradient);
            }));
        }
        threads::map(threads, steps.into_iter(), |step| step());
    }
}

fn sum_rows(kernel: Kernel, table: &[[f32; LINE]], groups: &[RowGroup], sums: &mut [[f32; LINE]]) {
    kernel.compiled_for(
        #[inline(always)]
        || {
            sums.fill([0.0; LINE]);
            for group in groups {
                let mut sum = table[group.rows[0] as usize];
                for &row in &group.rows[1..] {
                    add(&mut sum, &table[row as usize]);
                }
                add(&mut sums[group.place as usize], &sum);
            }
        },
    );
}

fn spread_errors(
    kernel: Kernel,
    errors: &[[f32; LINE]],
    groups: &[RowGroup],
    gradient: &mut [[f32; LINE]],
) {
    kernel.compiled_for(
        #[inline(always)]
        || {
            for group in groups {
                let error = errors[group.place as usize];
                for row in group.rows {
                    add(&mut gradient[row as usize], &error);
                }
            }
        },
    );
}

#[cfg(test)]
mod tests {
    use drop7_core::Mode;
    use drop7_core::network::{Evaluator, Features, Network};

    use super::*;
    use crate::trainer::SelfPlayJob;
    use crate::trainer::self_play::Episode;

    fn samples() -> Vec<TrainingSample> {
        first_samples(2 * PART)
    }

    fn first_samples(count: usize) -> Vec<TrainingSample> {
        let job = SelfPlayJob::new(None, Mode::Hardcore.into(), 1, None);
        let games = (0..).map(|seed| Episode::of(&job, seed));
        games
            .flat_map(|episode| episode.samples)
            .take(count)
            .collect()
    }

    fn estimates(network: &Network, samples: &[TrainingSample]) -> Vec<f64> {
        let boards = Vec::from_iter(samples.iter().map(|sample| sample.afterstate));
        let mut points = Vec::new();
        Evaluator::new(Kernel::best()).evaluate(network, &boards, &mut points);
        points
    }

    #[test]
    fn floats_and_integers_are_the_same_network() {
        let network = Network::embedded(Mode::Hardcore);
        let mut samples = samples();
        let integers = estimates(&network, &samples);
        for (sample, points) in samples.iter_mut().zip(integers) {
            sample.points = points as f32;
        }
        let model = Model::of(&network);
        assert!(model.quantise(Mode::Hardcore, Kernel::best()).weights() == network.weights());
        assert!(
            Learner::new(model)
                .learn(&samples, 0.0, 1, Kernel::best())
                .sqrt()
                < 1000.0
        );
    }

    #[test]
    fn a_network_grown_to_any_shape_gives_the_same_values_on_every_kernel() {
        let network = Network::embedded(Mode::Normal);
        let samples = samples();
        let boards = Vec::from_iter(samples.iter().map(|sample| sample.afterstate));
        let shape = Shape::new(network.weights().0.features(), 192, 256, 64).unwrap();
        let grown = Model::of(&network)
            .grown(shape, 1)
            .quantise(Mode::Normal, Kernel::best());
        for kernel in Kernel::available() {
            let mut points = Vec::new();
            Evaluator::new(kernel).evaluate(&grown, &boards, &mut points);
            assert!(points == estimates(&network, &samples), "{kernel}");
        }
    }

    #[test]
    fn chains_are_the_same_in_floats_and_on_every_kernel() {
        let network = Network::embedded(Mode::Hardcore);
        let shape = Shape::new(Features::Chains, 128, 128, 64).unwrap();
        let mut model = Model::of(&network).grown(shape, 1);
        let mut random = fastrand::Rng::with_seed(1);
        let layers = shape.layers();
        // Whole steps of the integers, so that rounding changes none.
        model.weights[layers.chains].fill_with(|| f32::from(random.i8(-20..20)) / 512.0);
        model.weights[layers.stakes].fill_with(|| f32::from(random.i8(..)) / 64.0);
        let seeing = model.quantise(Mode::Hardcore, Kernel::best());

        let mut samples = samples();
        let boards = Vec::from_iter(samples.iter().map(|sample| sample.afterstate));
        let integers = estimates(&seeing, &samples);
        for kernel in Kernel::available() {
            let mut points = Vec::new();
            Evaluator::new(kernel).evaluate(&seeing, &boards, &mut points);
            assert!(points == integers, "{kernel}");
        }
        for (sample, points) in samples.iter_mut().zip(integers) {
            sample.points = points as f32;
        }
        let error = |model: &Model| {
            Learner::new(model.clone())
                .learn(&samples, 0.0, 1, Kernel::best())
                .sqrt()
        };
        assert!(error(&model) < 1000.0, "{}", error(&model));
        model.weights[shape.layers().stakes].fill(0.0);
        assert!(error(&model) > 2000.0, "{}", error(&model));
    }

    #[test]
    fn a_higher_ceiling_leaves_typical_values_alone() {
        let network = Network::embedded(Mode::Hardcore);
        let samples = first_samples(2000);
        let mut model = Model::of(&network);
        model.set_ceiling(1 << 22);
        let raised = estimates(&model.quantise(Mode::Hardcore, Kernel::best()), &samples);
        let pairs = estimates(&network, &samples).into_iter().zip(raised);
        let typical = Vec::from_iter(pairs.filter(|(old, _)| (3e5..5e5).contains(old)));
        assert!(
            typical.len() > 50
                && typical
                    .iter()
                    .all(|(old, new)| (new / old - 1.0).abs() < 0.05)
        );
    }

    #[test]
    fn steps_fit_a_batch_and_are_the_same_on_any_number_of_threads() {
        let shape = Shape::new(Features::Chains, 128, 64, 32).unwrap();
        let samples = samples();
        let [alone, together] = [1, 3].map(|threads| {
            let mut learner = Learner::new(Model::random(shape, 1 << 20, 1));
            let errors = Vec::from_iter(
                (0..30).map(|_| learner.learn(&samples, 0.002, threads, Kernel::best())),
            );
            assert!(errors[29] < errors[0] / 20.0, "{errors:?}");
            learner.model.weights
        });
        assert!(*alone == *together);
    }
}
