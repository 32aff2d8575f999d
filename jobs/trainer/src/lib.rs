//! Learns the evaluator from self-play, and writes the network that `drop7-core` embeds.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

// A browser builds only what its tasks need, and leaves some of that unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unreachable_pub))]

#[cfg(not(target_family = "wasm"))]
mod backprop;
#[cfg(not(target_family = "wasm"))]
mod checkpoint;
#[cfg(not(target_family = "wasm"))]
mod curve;
#[cfg(not(target_family = "wasm"))]
mod floats;
mod job;
mod label;
#[cfg(not(target_family = "wasm"))]
mod learner;
#[cfg(not(target_family = "wasm"))]
mod model;
#[cfg(not(target_family = "wasm"))]
mod optimiser;
mod recipe;
#[cfg(not(target_family = "wasm"))]
mod rollback;
#[cfg(not(target_family = "wasm"))]
mod run;
mod self_play;
#[cfg(not(target_family = "wasm"))]
mod shuffle;
#[cfg(not(target_family = "wasm"))]
mod training;
#[cfg(not(target_family = "wasm"))]
mod unfinished;

#[cfg(not(target_family = "wasm"))]
pub use checkpoint::BadCheckpoint;
#[cfg(not(target_family = "wasm"))]
pub use curve::curve_svg;
pub use job::SelfPlayJob;
pub use recipe::{CurvePoint, Progress, Recipe};
#[cfg(not(target_family = "wasm"))]
pub use run::{BadRun, Run, Start, TrainError};
