//! Chooses each epoch's width, so that a pass ends when its time does.

use std::time::Duration;

use web_time::Instant;

use crate::planner::MAX_EFFORT;

/// The part of the time left that is planned for. The rest absorbs a slow last epoch.
const PLANNED: f64 = 0.94;
/// How much of the measured past is left after each epoch, so that a new worker soon counts.
const MEMORY: f64 = 0.6;
/// Boards times drops a second, until some are measured. Any core is faster.
const FIRST_RATE: f64 = 1e5;
const FIRST_WIDTH: usize = 256;

pub(crate) struct EpochTimer {
    /// Boards times drops, and the seconds that they took. Older epochs count for less.
    work: f64,
    seconds: f64,
    last_width: usize,
}

impl EpochTimer {
    pub(crate) fn new() -> Self {
        Self {
            work: 0.0,
            seconds: 0.0,
            last_width: FIRST_WIDTH / 8,
        }
    }

    pub(crate) fn width(&self, drops_left: usize, deadline: Instant) -> usize {
        let left = deadline
            .saturating_duration_since(Instant::now())
            .as_secs_f64()
            * PLANNED;
        let rate = if self.seconds > 0.0 {
            self.work / self.seconds
        } else {
            FIRST_RATE
        };
        // A rate seen at one width says little about a far greater one.
        ((rate * left / drops_left as f64) as usize).clamp(1, MAX_EFFORT.min(8 * self.last_width))
    }

    pub(crate) fn record(&mut self, width: usize, drops: usize, took: Duration) {
        self.work = MEMORY * self.work + (width * drops) as f64;
        self.seconds = MEMORY * self.seconds + took.as_secs_f64();
        self.last_width = width;
    }
}
