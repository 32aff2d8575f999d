//! The search. `Deepening` plans rounds of nodes, `Split` cuts a round into tasks, and a
//! `Searcher` evaluates one.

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
pub use goal::{BadObjective, Objective};
use node::MAX_DEPTH;
pub use settings::{BadSettings, Settings};
pub use table::Table;
#[doc(hidden)]
pub use {
    deepening::{Deepening, Round},
    goal::Goal,
    node::{BadNode, Node, NodeParts},
    searcher::{Pulse, Searcher, Stopped},
    split::Split,
    tally::Value,
};

/// What [`bench::signature`](crate::bench::signature) gives, which a test pins. Any change to the
/// rules, the search or an embedded network moves it, and machines that differ refuse each other.
#[doc(hidden)]
pub const SIGNATURE: u64 = 0x9aca_9ea1_dea4_381d;
