//! Solves SameGame and Brick Pop. A task is one pass of the solver's beam search.

mod job;
mod problem;
pub mod saved;

pub use job::TilesJob;
pub use problem::TilesProblem;
