//! The search. [`solve`] answers one position, and a [`Solver`] the moves of a game.

mod advice;
mod block;
mod budget;
mod decision;
mod deepening;
mod draws;
mod driver;
pub mod engine;
mod full_width;
mod goal;
mod levels;
mod lookahead;
mod node;
mod passes;
mod play_out;
mod race;
mod risk;
mod rollout;
mod root;
mod samples;
mod schedule;
mod searcher;
mod selective;
mod settings;
mod solver;
mod split;
mod standings;
mod sum_table;
mod table;
mod time_manager;
mod value;

pub use advice::{Advice, ColumnAdvice};
pub use budget::{BadBudget, Budget};
use decision::Decision;
use deepening::{Deepening, Round};
use goal::Goal;
pub use goal::{BadObjective, Objective};
use node::{MAX_DEPTH, Node};
use searcher::{Searcher, StopCheck, Stopped};
pub use settings::{BadSettings, Settings};
#[cfg(feature = "system-clock")]
pub use solver::solve;
pub use solver::{Solver, Stopwatch};
pub use table::Table;
pub use time_manager::TimeManager;
use value::Value;
