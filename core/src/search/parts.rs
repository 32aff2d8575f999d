//! The search's parts, for running it on other threads and machines. They may change in any release.
//!
//! [`deepen`] runs [`Rounds`], and a [`Searcher`] evaluates their nodes. Under `points` and `average`,
//! a [`Sampling`] plans them and a [`Split`] cuts each into tasks. Under `game`, a [`Deepening`]'s are
//! small, and a [`Race`] of rollouts follows, whose tasks are [`Block`]s.

pub use crate::search::deepening::Deepening;
pub use crate::search::goal::Goal;
pub use crate::search::race::block::{BadBlock, Block, BlockParts, BlockSums};
pub use crate::search::race::draws::Draws;
pub use crate::search::race::{BlockId, Race};
pub use crate::search::sampling::Sampling;
pub use crate::search::sampling::census::{exact_time, gray_branches};
pub use crate::search::sampling::estimate::Estimate;
pub use crate::search::solver::{Unanswered, advise_with};
pub use crate::search::stages::driver::{End, Executor, deepen};
pub use crate::search::stages::rounds::{Forecast, Reading, Round, Rounds};
pub use crate::search::stages::split::{Guesses, Split, SplitTask};
pub use crate::search::tree::decision::Decision;
pub use crate::search::tree::lookahead::{Drops, Lookahead};
pub use crate::search::tree::node::{BadNode, Node, NodeParts};
pub use crate::search::tree::searcher::{Searcher, StopCheck, Stopped};
pub use crate::search::tree::value::Value;
