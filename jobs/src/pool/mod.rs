//! Runs tasks of any kind on plain threads, which share a machine's cores fairly.

mod machine;
mod semaphore;
mod thread_pool;

pub use machine::{Machine, chosen_kernel, cores};
pub use thread_pool::{Panic, ThreadPool};
