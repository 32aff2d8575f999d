//! Arenas: whole games as tasks, which are played a batch at a time and saved.

mod job;
mod messages;
mod players;
#[cfg(feature = "threads")]
mod program_runner;
mod runner;
mod schedule;
mod trace;

pub use job::{ArenaJob, search_flags};
#[cfg(feature = "threads")]
pub use program_runner::ProgramRunner;
pub use runner::{ClusterRunner, Runner};
pub use schedule::{PlayError, Schedule};
pub use trace::{TRACE, write_trace};
