//! What a run holds between two rounds, beside its weights. With it, a resumed run ends on the same
//! network as an unbroken one.

use drop7_core::network::{Afterstate, GrayStep, Network};
use drop7_core::{Clock, Mode};
use serde::{Deserialize, Serialize};

use super::self_play::TrainingSample;

/// Four planes, then the level, the drops left with the gray's step in the upper half, and the points,
/// all little-endian.
const SAMPLE_BYTES: usize = 4 * 8 + 3 * 4;
/// The most samples that are held back to mix with later ones.
const MOST_KEPT: u64 = 1 << 18;

#[derive(Clone, Default)]
pub(crate) struct Unfinished {
    /// Samples yet to be learned. Mixing many games keeps a batch's samples unrelated.
    pub(crate) waiting: Vec<TrainingSample>,
    pub(crate) interval: Interval,
    /// The network that plays a round which has begun. The learner has moved on from it.
    pub(crate) playing: Option<Network>,
}

/// Totals since the curve's last point.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Interval {
    pub(crate) games: u64,
    pub(crate) score: u64,
    pub(crate) steps: u64,
    pub(crate) squared_error: f64,
}

/// What a checkpoint's header says of it.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct UnfinishedHeader {
    interval: Interval,
    samples: usize,
    network_bytes: usize,
}

impl UnfinishedHeader {
    /// The length of what [`Unfinished::write`] wrote.
    pub(crate) fn bytes(&self) -> Option<usize> {
        self.samples
            .checked_mul(SAMPLE_BYTES)?
            .checked_add(self.network_bytes)
    }
}

impl Unfinished {
    /// Takes `count` samples at random, if that leaves enough to mix in a run that has played `moves`.
    /// Each is given out once: drawing with replacement would waste a third of them.
    pub(crate) fn take_batch(
        &mut self,
        count: usize,
        moves: u64,
        random: &mut fastrand::Rng,
    ) -> Option<Vec<TrainingSample>> {
        // A buffer that starts small holds fresher labels while they still change fast.
        let kept = (moves / 64).min(MOST_KEPT) as usize;
        let waiting = &mut self.waiting;
        (waiting.len() >= kept + count).then(|| {
            (0..count)
                .map(|_| waiting.swap_remove(random.usize(..waiting.len())))
                .collect()
        })
    }

    pub(crate) fn header(&self) -> UnfinishedHeader {
        UnfinishedHeader {
            interval: self.interval,
            samples: self.waiting.len(),
            network_bytes: self
                .playing
                .as_ref()
                .map_or(0, |network| network.as_bytes().len()),
        }
    }

    pub(crate) fn write(&self, bytes: &mut Vec<u8>) {
        for TrainingSample {
            afterstate,
            gray,
            points,
        } in &self.waiting
        {
            let clock = afterstate.clock();
            bytes.extend(afterstate.digits().map(u64::to_le_bytes).as_flattened());
            let rest = [
                clock.level(),
                clock.drops_left() | gray.number() << 16,
                points.to_bits(),
            ];
            bytes.extend(rest.map(u32::to_le_bytes).as_flattened());
        }
        bytes.extend(self.playing.as_ref().map_or(&[][..], Network::as_bytes));
    }

    pub(crate) fn read(header: &UnfinishedHeader, bytes: &[u8], mode: Mode) -> Option<Self> {
        let (samples, network) = bytes.split_at_checked(header.samples * SAMPLE_BYTES)?;
        let samples = samples
            .chunks_exact(SAMPLE_BYTES)
            .map(|sample| read_sample(sample, mode));
        let playing = (!network.is_empty())
            .then(|| Network::from_bytes(network))
            .transpose()
            .ok()?;
        Some(Self {
            waiting: samples.collect::<Option<_>>()?,
            interval: header.interval,
            playing,
        })
    }
}

fn read_sample(bytes: &[u8], mode: Mode) -> Option<TrainingSample> {
    let (planes, rest) = bytes.split_at(4 * 8);
    let digits = bytemuck::pod_read_unaligned::<[u64; 4]>(planes).map(u64::from_le);
    let [level, drops_left, points] =
        bytemuck::pod_read_unaligned::<[u32; 3]>(rest).map(u32::from_le);
    let clock = Clock::new(mode, level, Some(drops_left & 0xffff)).ok()?;
    Some(TrainingSample {
        afterstate: Afterstate::from_digits(digits, clock)?,
        gray: GrayStep::numbered(drops_left >> 16)?,
        points: f32::from_bits(points),
    })
}
