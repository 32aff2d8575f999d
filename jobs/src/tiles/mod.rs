//! Solves SameGame and Brick Pop on a cluster. A task is one pass of the solver's beam search.

mod job;
pub mod saved;
mod solver;

pub use job::TilesJob;
pub use solver::{Request, Solved, solve};

/// The greatest fixed width.
pub const MAX_EFFORT: usize = 1 << 20;
