//! Learns the evaluator from self-play, and writes the network that `drop7-core` embeds.

mod checkpoint;
mod learner;
mod model;
mod plan;
mod row;
mod training;

pub use checkpoint::{BadCheckpoint, MAX_CHECKPOINT_BYTES};
pub use plan::{CurvePoint, Plan, Progress};
pub use training::Training;
