//! Boards of coloured tiles, where removing a group of two or more lets the rest fall and empty
//! columns close to the left.

mod beam;
mod board;
mod cells;
mod features;
mod layer;
mod learner;
mod network;
mod notation;
mod packed;
mod pass;
mod schedule;
mod scoring;
mod seen;
mod solve;
mod timer;
mod training;

pub use board::{Board, IllegalMove, Move};
pub use pass::{Found, Pass};
pub use schedule::{PassSchedule, Solution};
pub use scoring::{BadScoring, Scoring};
pub use solve::{Effort, solve};
pub use training::train;
