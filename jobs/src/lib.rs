//! Every kind of work that drop7 spreads over machines. Each has a folder, with its [`Job`], which
//! runs one task, and its driver, which makes tasks for an [`Executor`].
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

pub mod benchmark;
mod executor;
mod job;
mod kind;
pub mod long_search;
#[cfg(feature = "threads")]
pub mod pool;
mod ready;
mod signature;
pub mod wire;

pub use executor::{Author, Executor, Gathered, Limits, PROGRESS_LOG, Progress, RunError, Share};
pub use job::{Context, Job};
use kind::Kind;
pub use kind::{AnyJob, decode_job};
pub use ready::ReadyTask;
pub use signature::{SIGNATURE, signature};

pub mod arena;
pub mod batch;
pub mod planner;
pub mod search;
pub mod tiles;
pub mod trainer;

/// The kinds of work that a worker or a browser takes. Their order is part of the signature.
const KINDS: &[Kind] = &[
    Kind::of::<search::SearchJob>(),
    Kind::of::<batch::AdviceJob>(),
    Kind::of::<arena::ArenaJob>(),
    Kind::of::<trainer::SelfPlayJob>(),
    Kind::of::<planner::PlanJob>(),
    Kind::of::<tiles::TilesJob>(),
];
