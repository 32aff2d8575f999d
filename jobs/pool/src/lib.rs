//! Runs tasks of any kind on plain threads, which share a machine's cores fairly.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod machine;
mod pool;
mod semaphore;

pub use machine::Machine;
pub use pool::{Panic, ThreadPool};
