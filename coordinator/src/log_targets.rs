//! The `tracing` targets of lines that a program may want to show in its own way.

pub use drop7_jobs::PROGRESS_LOG;
/// Warnings about unusable workers, which a status list replaces.
pub const UNUSABLE_WORKER_LOG: &str = "drop7::unusable_worker";
