//! The search. [`solve`] answers one position, and a [`Solver`] the moves of a game.

// `driver` runs the rounds that `Deepening` plans, and a `Searcher` evaluates their nodes. Under
// `points` and `average`, `Split` cuts a round into tasks. Under `game` the rounds are small, and a
// `Race` of rollouts follows, whose tasks are `Block`s.

mod advice;
pub(crate) mod block;
mod budget;
pub(crate) mod decision;
pub(crate) mod deepening;
pub(crate) mod draws;
pub(crate) mod driver;
mod full_width;
pub(crate) mod goal;
mod levels;
pub(crate) mod lookahead;
pub(crate) mod node;
mod passes;
mod play_out;
pub(crate) mod race;
mod risk;
mod rollout;
mod root;
mod samples;
mod schedule;
pub(crate) mod searcher;
mod selective;
mod settings;
pub(crate) mod solver;
pub(crate) mod split;
mod standings;
mod sum_table;
mod table;
mod time_manager;
pub(crate) mod value;

pub use advice::{Advice, ColumnAdvice};
pub use budget::{BadBudget, Budget};
use decision::Decision;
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
