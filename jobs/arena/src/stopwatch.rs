//! Times a player.

/// This thread's processor time, which other work on the machine leaves alone.
#[cfg(not(windows))]
pub(crate) type Stopwatch = cpu_time::ThreadTime;

/// Windows counts processor time in ticks of 15.6 ms, which is longer than a move.
#[cfg(windows)]
pub(crate) type Stopwatch = std::time::Instant;
