//! Learns the evaluator from self-play, and writes the network that `drop7-core` embeds.

mod backprop;
mod checkpoint;
mod curve;
mod floats;
mod job;
mod label;
mod learner;
mod model;
mod optimiser;
mod recipe;
mod rollback;
mod run;
mod self_play;
mod training;
mod unfinished;

pub use checkpoint::BadCheckpoint;
pub use curve::curve_svg;
pub use job::SelfPlayJob;
pub use recipe::{CurvePoint, Progress, Recipe};
pub use run::{BadRun, Run, Start, TrainError};
