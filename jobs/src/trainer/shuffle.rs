//! Samples waiting to be learned. Mixing many games keeps a batch's samples unrelated.

use crate::trainer::self_play::TrainingSample;

const MOST_KEPT: u64 = 1 << 18;

/// Gives each sample out once: drawing with replacement would waste a third of them.
#[derive(Clone, Default)]
pub(crate) struct ShuffleBuffer(Vec<TrainingSample>);

impl ShuffleBuffer {
    pub(crate) fn extend(&mut self, samples: Vec<TrainingSample>) {
        self.0.extend(samples);
    }

    pub(crate) fn samples(&self) -> &[TrainingSample] {
        &self.0
    }

    /// Takes `count` samples at random, if that leaves enough to mix in a run that has played `moves`.
    pub(crate) fn take(
        &mut self,
        count: usize,
        moves: u64,
        random: &mut fastrand::Rng,
    ) -> Option<Vec<TrainingSample>> {
        // A buffer that starts small holds fresher labels while they still change fast.
        let kept = (moves / 64).min(MOST_KEPT) as usize;
        (self.0.len() >= kept + count).then(|| {
            (0..count)
                .map(|_| self.0.swap_remove(random.usize(..self.0.len())))
                .collect()
        })
    }
}
