//! Recent samples. Drawing from many games keeps a batch's samples unrelated.

use crate::self_play::TrainingSample;

const MOST_SAMPLES: usize = 1 << 19;

#[derive(Clone, Default)]
pub(crate) struct ReplayBuffer {
    samples: Vec<TrainingSample>,
    newest: usize,
}

impl ReplayBuffer {
    /// Adds samples from a run that has played `moves`.
    pub(crate) fn extend(&mut self, samples: Vec<TrainingSample>, moves: u64) {
        // A buffer that starts small holds fresher labels while they still change fast.
        let capacity = (moves as usize / 64).clamp(MOST_SAMPLES / 16, MOST_SAMPLES);
        for sample in samples {
            if self.samples.len() < capacity {
                self.samples.push(sample);
            } else {
                self.newest = (self.newest + 1) % self.samples.len();
                self.samples[self.newest] = sample;
            }
        }
    }

    pub(crate) fn draw(&self, count: usize, random: &mut fastrand::Rng) -> Vec<TrainingSample> {
        (0..count).map(|_| self.samples[random.usize(..self.samples.len())]).collect()
    }
}
