//! Plans whole games whose deal is known, as Sequence mode's is: a beam search, guided by a small
//! network, and shared out as islands.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

// A browser builds only what its tasks need, and leaves some of that unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unreachable_pub))]

mod beam;
mod evaluator;
mod features;
mod frontier;
mod guide;
mod job;
#[cfg(not(target_family = "wasm"))]
mod learner;
mod network;
mod notation;
mod plan;
#[cfg(not(target_family = "wasm"))]
mod planner;
#[cfg(not(target_family = "wasm"))]
mod replanning;
#[cfg(not(target_family = "wasm"))]
pub mod saved;
mod selection;
mod solo;
#[cfg(not(target_family = "wasm"))]
mod timer;
#[cfg(not(target_family = "wasm"))]
mod training;

pub use guide::Guide;
pub use job::{Island, PlanJob};
pub use notation::{BadColumns, MAX_PLAN_BYTES, read_columns, write_columns};
pub use plan::{IllegalDrop, Plan};
#[cfg(not(target_family = "wasm"))]
pub use planner::{Effort, Planned, Request, Status, plan};
#[cfg(not(target_family = "wasm"))]
pub use replanning::GuideError;
pub use solo::plan_on_this_thread;
#[cfg(not(target_family = "wasm"))]
pub use training::{TrainingOptions, train};

/// The widest beam. It takes under a quarter of a gigabyte.
pub const MAX_EFFORT: usize = 1 << 20;
