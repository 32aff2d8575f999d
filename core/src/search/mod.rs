//! The search. [`Deepening`] plans rounds of nodes, [`Split`] cuts a round into tasks, and a
//! [`Searcher`] evaluates one.

mod advice;
mod budget;
mod deepening;
mod full_width;
mod goal;
mod node;
pub(crate) mod outlook;
mod play_out;
mod searcher;
mod selective;
mod settings;
mod sheet;
mod split;
mod table;
pub(crate) mod tally;

pub use advice::{Advice, ColumnAdvice};
pub use budget::{BadBudget, Budget};
pub use deepening::{Deepening, Round};
pub use goal::{BadObjective, Goal, Objective};
pub use node::{BadNode, MAX_DEPTH, Node, NodeParts};
pub use searcher::{Pulse, Searcher, Stopped};
pub use settings::{BadSettings, Settings};
pub use split::Split;
pub use table::Table;
pub use tally::Value;

/// What [`bench::signature`](crate::bench::signature) gives, which a test pins. Any change to the
/// rules, the search or an embedded network moves it, and machines that differ refuse each other.
pub const SIGNATURE: u64 = 0x9aca_9ea1_dea4_381d;
