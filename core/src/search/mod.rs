//! The search. [`solve`] answers one position, and a [`Solver`] the moves of a game.

// `driver` runs the rounds that `Deepening` plans, `Split` cuts a round into tasks, and a
// `Searcher` evaluates one.

mod advice;
mod budget;
mod confidence;
pub(crate) mod deepening;
pub(crate) mod draws;
pub(crate) mod driver;
mod full_width;
pub(crate) mod goal;
pub(crate) mod lookahead;
pub(crate) mod node;
mod play_out;
mod schedule;
pub(crate) mod searcher;
mod selective;
mod settings;
pub(crate) mod solver;
pub(crate) mod split;
mod sum_table;
mod survival;
mod table;
mod time_manager;
pub(crate) mod value;

pub use advice::{Advice, ColumnAdvice};
pub use budget::{BadBudget, Budget};
use deepening::{Deepening, Round};
use goal::Goal;
pub use goal::{BadObjective, Objective};
use node::{MAX_DEPTH, Node};
use searcher::{Searcher, StopCheck, Stopped};
pub use settings::{BadSettings, Settings};
pub use solver::{Solver, solve};
pub use table::Table;
pub use time_manager::TimeManager;
use value::Value;
