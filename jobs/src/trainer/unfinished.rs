//! What a run holds between two rounds, beside its weights. With it, a resumed run ends on the same
//! network as an unbroken one.

use drop7_core::network::{Afterstate, GrayStep, Network};
use drop7_core::{Clock, Mode};
use serde::{Deserialize, Serialize};

use crate::trainer::self_play::TrainingSample;
use crate::trainer::shuffle::ShuffleBuffer;

/// Four planes, then the level, the drops left with the gray's step in the upper half, and the points,
/// all little-endian.
const SAMPLE_BYTES: usize = 4 * 8 + 3 * 4;

#[derive(Clone, Default)]
pub(crate) struct Unfinished {
    pub(crate) waiting: ShuffleBuffer,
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
    pub(crate) fn header(&self) -> UnfinishedHeader {
        UnfinishedHeader {
            interval: self.interval,
            samples: self.waiting.samples().len(),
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
        } in self.waiting.samples()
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
        let mut waiting = ShuffleBuffer::default();
        waiting.extend(samples.collect::<Option<_>>()?);
        let playing = (!network.is_empty())
            .then(|| Network::from_bytes(network))
            .transpose()
            .ok()?;
        Some(Self {
            waiting,
            interval: header.interval,
            playing,
        })
    }
}

fn read_sample(bytes: &[u8], mode: Mode) -> Option<TrainingSample> {
    let (planes, rest) = bytes.split_at(4 * 8);
    let digits = <[[u8; 8]; 4]>::try_from(planes.as_chunks().0)
        .ok()?
        .map(u64::from_le_bytes);
    let [level, drops_left, points] = <[[u8; 4]; 3]>::try_from(rest.as_chunks().0)
        .ok()?
        .map(u32::from_le_bytes);
    let clock = Clock::new(mode, level, Some(drops_left & 0xffff)).ok()?;
    Some(TrainingSample {
        afterstate: Afterstate::from_digits(digits, clock)?,
        gray: GrayStep::numbered(drops_left >> 16)?,
        points: f32::from_bits(points),
    })
}
