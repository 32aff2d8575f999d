//! Learns the evaluator from self-play, and writes the network that `drop7-core` embeds.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

mod checkpoint;
mod learner;
mod model;
mod plan;
mod row;
mod run;
mod training;

pub use checkpoint::BadCheckpoint;
pub use plan::{CurvePoint, Plan, Progress};
pub use run::{BadRun, Run, TrainError};
