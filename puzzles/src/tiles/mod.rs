//! Boards of coloured tiles, where removing a group of two or more lets the rest fall and empty
//! columns close to the left.

mod beam;
mod board;
mod estimate;
mod packed;
mod scoring;
mod solve;

pub use board::{Board, IllegalMove, Move};
pub use scoring::{BadScoring, Scoring};
pub use solve::{Effort, Solution, solve};
