//! The `tracing` targets of lines that a program may want to show in its own way.

/// Periodic progress lines, which a progress bar replaces.
pub const PROGRESS_LOG: &str = "drop7::progress";
/// Warnings about unusable workers, which a status list replaces.
pub const UNUSABLE_WORKER_LOG: &str = "drop7::unusable_worker";
