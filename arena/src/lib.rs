//! Many whole games: playing them on a cluster, their file, their statistics and their charts.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.
#![doc(hidden)]

mod histogram;
mod play;
mod results;
mod summary;

pub use histogram::Histogram;
pub use play::{PlayError, Schedule};
pub use results::{BadResults, BadShard, MAX_GAMES, Results, Setup, Shard};
pub use summary::{Calibration, Comparison, Estimate, Summary};
