//! Sets a pass's width, layer by layer. Each layer gets as much time as any other, so the cheap last
//! ones, which decide whether the board is cleared, are the widest.

use std::time::Duration;

use drop7_learning::Throughput;

/// A board takes time in proportion to its tiles, plus as much as this many would.
const OVERHEAD_TILES: usize = 20;
/// A pass of a fixed width has just that width at this many tiles.
const MIDDLE_TILES: usize = 100;
/// A first guess at the time for each tile of each board, and how many tiles it counts for.
const GUESS: (f64, f64) = (40e-9, 2000.0);
/// How much of the measured past is left after each layer.
const MEMORY: f64 = 0.9;

/// The width for boards of `tiles`, in a pass of a fixed `width`.
pub(super) fn scaled_width(width: usize, tiles: usize) -> usize {
    width * (MIDDLE_TILES + OVERHEAD_TILES) / (tiles + OVERHEAD_TILES)
}

/// Makes a pass end when its time does.
pub(super) struct LayerTimer {
    /// How far into the pass the last layer began, and how many boards came before it.
    last: (Duration, usize),
    throughput: Throughput,
}

impl LayerTimer {
    pub(super) fn new() -> Self {
        Self {
            last: (Duration::ZERO, 0),
            throughput: Throughput::new(GUESS.1, GUESS.0 * GUESS.1, MEMORY),
        }
    }

    /// The width for boards of `tiles`, after `boards` others. It is 0 once the pass's `time` is up.
    pub(super) fn width(
        &mut self,
        time: Duration,
        tiles: usize,
        boards: usize,
        elapsed: Duration,
    ) -> usize {
        let size = tiles + OVERHEAD_TILES;
        let (then, before) = std::mem::replace(&mut self.last, (elapsed, boards));
        if boards > before {
            self.throughput
                .record((boards - before) * size, elapsed.saturating_sub(then));
        }
        self.throughput
            .width(time.saturating_sub(elapsed), (tiles + 2) * size)
    }
}
