//! What a kind of work is, and the threads that run its tasks.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod job;
mod machine;
pub mod patch;
mod pool;
mod registry;
mod semaphore;
pub mod wire;

pub use job::{Context, Job};
pub use machine::Machine;
pub use pool::{Panic, ThreadPool};
pub use registry::{AnyJob, Registry};

/// What `drop7 bench --signature` gives, which a test pins. Any change to the rules, a deal, the
/// search, self-play or an embedded network moves it, and machines that differ refuse each other.
pub const SIGNATURE: u64 = 0x095d_0b6b_ef8d_5043;
