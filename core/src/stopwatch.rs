//! The system's clocks, as [stopwatches](crate::search::Stopwatch).

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// Wall-clock time since this was first called.
pub fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}

/// This thread's processor time, which other work on the machine leaves alone.
pub fn processor_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

/// The clock that times a move: this thread's processor time. Windows counts that in ticks of
/// 15.6 ms, which is longer than a move, so there it is the wall clock.
pub fn thinking_time() -> Duration {
    if cfg!(windows) {
        wall_time()
    } else {
        processor_time()
    }
}
