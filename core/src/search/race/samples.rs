//! The running sums of a race: each column's mean, and the error of each difference.

use super::passes::{BLOCKS_A_PASS, RacePass};
use crate::search::BlockSums;
use crate::{Column, SIZE};

/// The sums of each of one column's blocks in a pass.
pub(crate) type PassSums = [BlockSums; BLOCKS_A_PASS];

/// A pass counts in proportion to its effort, so that stronger rollouts soon outweigh the early
/// ones. Only columns that have had every pass can be asked about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Samples {
    weight: f64,
    points: [f64; SIZE],
    losses: [f64; SIZE],
    /// For each pair of columns, the sampling variance of the difference of their `points`.
    variances: [[f64; SIZE]; SIZE],
    drift: f64,
}

impl Samples {
    pub(crate) fn add(&mut self, pass: &RacePass, columns: &[(Column, PassSums)]) {
        self.weight += pass.effort();
        self.drift += pass.effort() * pass.drift();
        let weight_a_rollout = pass.effort() / pass.rollouts() as f64;
        for (column, own) in columns {
            let at = column.index();
            self.points[at] += weight_a_rollout * own.iter().map(|sums| sums.points).sum::<f64>();
            self.losses[at] += weight_a_rollout * own.iter().map(|sums| sums.losses).sum::<f64>();
            for (rival, theirs) in columns {
                self.variances[at][rival.index()] +=
                    weight_a_rollout * weight_a_rollout * variance_of_difference(own, theirs);
            }
        }
    }

    /// The mean points of a column's rollouts.
    pub(crate) fn points(&self, column: Column) -> f64 {
        self.points[column.index()] / self.weight
    }

    /// Their mean chance of losing by the next rise.
    pub(crate) fn risk(&self, column: Column) -> f64 {
        self.losses[column.index()] / self.weight
    }

    /// The sampling error of the difference between two columns' [`points`](Self::points).
    pub(crate) fn sampling_error(&self, first: Column, second: Column) -> f64 {
        self.variances[first.index()][second.index()].sqrt() / self.weight
    }

    /// The root mean square of the sampling errors between `columns`, of which there are two or more.
    pub(crate) fn usual_error(&self, columns: &[Column]) -> f64 {
        let with_each = |own: &Column| -> f64 {
            columns
                .iter()
                .map(|other| self.variances[own.index()][other.index()])
                .sum()
        };
        let pairs = columns.len() * (columns.len() - 1);
        (columns.iter().map(with_each).sum::<f64>() / pairs as f64).sqrt() / self.weight
    }

    /// The passes' mean [drift](RacePass::drift).
    pub(crate) fn drift(&self) -> f64 {
        self.drift / self.weight
    }
}

/// The variance of one column's total less another's. The two blocks of a slice are independent and
/// have the same mean, so their squared difference estimates the variance of their sum.
fn variance_of_difference(own: &PassSums, theirs: &PassSums) -> f64 {
    let difference = |block: usize| own[block].points - theirs[block].points;
    let spreads = (0..BLOCKS_A_PASS)
        .step_by(2)
        .map(|at| difference(at) - difference(at + 1));
    spreads.map(|spread| spread * spread).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each block's mean is `level`, plus what its slice adds, plus noise of this variance.
    fn noisy(random: &mut fastrand::Rng, pass: &RacePass, level: f64) -> PassSums {
        std::array::from_fn(|block| {
            let mean = level + 1000.0 * (block / 2) as f64 + 100.0 * (random.f64() - 0.5);
            let rollouts = pass.rollouts() as f64 / BLOCKS_A_PASS as f64;
            BlockSums {
                points: mean * rollouts,
                losses: 0.25 * rollouts,
            }
        })
    }

    #[test]
    fn the_sampling_error_is_the_real_scatter_of_a_gap_across_stages() {
        let [first, second, ..] = Column::ALL;
        let mut random = fastrand::Rng::with_seed(1);
        let mut squared_errors = 0.0;
        let mut claimed = 0.0;
        for _ in 0..2000 {
            let mut samples = Samples::default();
            for pass in [0, 1, 40, 5000].map(|number| RacePass::new(number, None)) {
                // Stronger rollouts score more in every column.
                let level = pass.effort();
                let ahead = noisy(&mut random, &pass, level + 500.0);
                samples.add(
                    &pass,
                    &[(first, ahead), (second, noisy(&mut random, &pass, level))],
                );
            }
            assert!((samples.risk(first) - 0.25).abs() < 1e-9);
            squared_errors += (samples.points(first) - samples.points(second) - 500.0).powi(2);
            claimed += samples.sampling_error(first, second).powi(2);
        }
        assert!(
            (squared_errors / claimed - 1.0).abs() < 0.1,
            "{squared_errors} {claimed}"
        );
    }
}
