//! Times a task.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// This thread's processor time, which other work on the machine leaves alone.
pub(crate) fn processor_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

/// The clock that times a move: this thread's processor time.
#[cfg(not(windows))]
pub fn thinking_time() -> Duration {
    processor_time()
}

/// Windows counts processor time in ticks of 15.6 ms, which is longer than a move.
#[cfg(windows)]
pub fn thinking_time() -> Duration {
    wall_time()
}

/// Wall-clock time since this was first called.
pub(crate) fn wall_time() -> Duration {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed()
}
