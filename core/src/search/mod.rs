//! The search. [`solve`] answers one position, and a [`Solver`] the moves of a game.

mod advice;
mod budget;
mod clocks;
mod deepening;
mod goal;
pub mod parts;
mod race;
mod sampling;
mod settings;
mod solver;
mod stages;
mod tree;

pub use advice::verdict::Verdict;
pub use advice::{Advice, ColumnAdvice};
pub use budget::{BadBudget, Budget};
pub use goal::{BadObjective, Objective};
use parts::*;
pub use settings::{BadSettings, Settings};
#[cfg(feature = "system-clock")]
pub use solver::solve;
pub use solver::{Solver, Stopwatch};
pub use stages::time_manager::TimeManager;
use tree::node::MAX_DEPTH;
pub use tree::table::Table;
