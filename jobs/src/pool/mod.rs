//! Runs tasks of any kind on plain threads, which share a machine's cores fairly.

mod machine;
mod pool;
mod semaphore;

pub use machine::Machine;
pub use pool::{Panic, ThreadPool};
