//! Work that any machine can do, and the threads that do it.

mod gate;
mod job;
mod machine;
mod pool;

pub use job::{Job, Outcome, Task};
pub use machine::Machine;
pub use pool::Pool;
