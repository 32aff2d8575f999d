//! What a kind of work is, and the two kinds that give advice. It needs no thread, socket or clock.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod advice;
pub mod arena;
mod executor;
mod job;
pub mod planner;
#[cfg(feature = "threads")]
pub mod pool;
mod ready;
mod registry;
mod search;
pub mod tiles;
pub mod trainer;
pub mod wire;

pub use advice::{AdviceJob, TimedAdvice};
pub use executor::{Author, Executor, Gathered, Limits, PROGRESS_LOG, Progress, RunError, Share};
pub use job::{Context, Job};
pub use ready::ReadyTask;
pub use registry::{AnyJob, Registry};
pub use search::{SearchJob, SearchOutput, SearchTask};

/// What `drop7 bench --signature` gives, which a test pins. Any change to the rules, a deal, the
/// search, self-play or an embedded network moves it, and machines that differ refuse each other.
pub const SIGNATURE: u64 = 0x5ffb_b7ca_2262_3ce2;
