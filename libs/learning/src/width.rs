//! How wide a beam is.

use std::time::Duration;

/// How much a beam searches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BeamLimit {
    /// As widely as fits in this much wall-clock time.
    Time(Duration),
    /// This many boards at each step, which gives the same result on any machines.
    Width(usize),
}

impl BeamLimit {
    /// The greatest fixed width. It takes under a quarter of a gigabyte.
    pub const WIDEST: usize = 1 << 20;

    /// Its time, if it is one.
    pub fn time(self) -> Option<Duration> {
        match self {
            Self::Time(time) => Some(time),
            Self::Width(_) => None,
        }
    }
}

/// Measures a beam's speed, so that its width can be set to end on time.
#[derive(Clone, Copy, Debug)]
pub struct Throughput {
    work: f64,
    seconds: f64,
    memory: f64,
}

impl Throughput {
    /// Starts from a guess that `work` takes `seconds`. Each measure leaves the part `memory` of
    /// those before it.
    pub fn new(work: f64, seconds: f64, memory: f64) -> Self {
        Self {
            work,
            seconds,
            memory,
        }
    }

    /// Notes that `work` took that long.
    pub fn record(&mut self, work: usize, took: Duration) {
        self.work = self.memory * self.work + work as f64;
        self.seconds = self.memory * self.seconds + took.as_secs_f64();
    }

    /// The width that fills `time`, if each board of it takes `work`.
    pub fn width(&self, time: Duration, work: usize) -> usize {
        (time.as_secs_f64() * self.work / self.seconds / work as f64) as usize
    }
}
