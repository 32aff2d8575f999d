//! Sets a pass's width, layer by layer, so that it ends when its time does. Each layer gets as long
//! as any other, so the cheap last ones, which decide whether the board is cleared, are the widest.

use std::time::{Duration, Instant};

/// A board takes time in proportion to its tiles, plus as much as this many would.
const OVERHEAD_TILES: usize = 20;
/// A first guess at the time for each tile of each board, and how many tiles it counts for.
const GUESS: (f64, f64) = (40e-9, 2000.0);
/// How much of the measured past is left after each layer.
const MEMORY: f64 = 0.9;

pub(super) struct LayerTimer {
    deadline: Instant,
    widest: usize,
    /// When the last layer began, and how many boards came before it.
    last: (Instant, usize),
    seconds: f64,
    tiles: f64,
}

impl LayerTimer {
    pub(super) fn new(time: Duration, widest: usize) -> Self {
        let now = Instant::now();
        Self {
            deadline: now + time,
            widest,
            last: (now, 0),
            seconds: GUESS.0 * GUESS.1,
            tiles: GUESS.1,
        }
    }

    /// The width for boards of `tiles`, after `boards` others. A late pass ends on a width of 1.
    pub(super) fn width(&mut self, tiles: usize, boards: usize) -> usize {
        let now = Instant::now();
        let size = (tiles + OVERHEAD_TILES) as f64;
        let (then, before) = std::mem::replace(&mut self.last, (now, boards));
        if boards > before {
            self.seconds = MEMORY * self.seconds + (now - then).as_secs_f64();
            self.tiles = MEMORY * self.tiles + (boards - before) as f64 * size;
        }
        let share = (self.deadline - now).as_secs_f64() / (tiles + 2) as f64;
        ((share * self.tiles / (self.seconds * size)) as usize).clamp(1, self.widest)
    }
}
