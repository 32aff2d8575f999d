//! Times a task.

use std::time::Duration;

/// This thread's processor time, which other work on the machine leaves alone.
#[cfg(not(windows))]
pub fn thinking_time() -> Duration {
    cpu_time::ThreadTime::now().as_duration()
}

/// Windows counts processor time in ticks of 15.6 ms, which is longer than a move.
#[cfg(windows)]
pub fn thinking_time() -> Duration {
    static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
    START.get_or_init(std::time::Instant::now).elapsed()
}
