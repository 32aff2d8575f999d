//! The search's parts, for running it on other threads and machines. They may change in any release.
//!
//! [`deepen`] runs [`Rounds`], and a [`Searcher`] evaluates their nodes. Under `points` and `average`,
//! a [`Sampling`] plans them and a [`Split`] cuts each into tasks. Under `game`, a [`Deepening`]'s are
//! small, and a [`Race`] of rollouts follows, whose tasks are [`Block`]s.

pub use super::block::{BadBlock, Block, BlockParts, BlockSums};
pub use super::census::{exact_time, gray_branches};
pub use super::decision::Decision;
pub use super::deepening::Deepening;
pub use super::draws::Draws;
pub use super::driver::{End, Executor, deepen};
pub use super::estimate::Estimate;
pub use super::goal::Goal;
pub use super::lookahead::{Drops, Lookahead};
pub use super::node::{BadNode, Node, NodeParts};
pub use super::race::{BlockId, Race};
pub use super::rounds::{Forecast, Reading, Round, Rounds};
pub use super::sampling::Sampling;
pub use super::searcher::{Searcher, StopCheck, Stopped};
pub use super::solver::{Unanswered, advise_with};
pub use super::split::{Guesses, Split, SplitTask};
pub use super::value::Value;
