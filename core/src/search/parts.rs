//! The search's parts, for running it on other threads and machines. They may change in any release.
//!
//! A [`Search`] runs [`Rounds`], and a [`Searcher`] evaluates their nodes. Under `points` and `average`,
//! a [`Sampling`] plans them and a [`Split`] cuts each into tasks. Under `game`, a [`Deepening`]'s are
//! small, and a [`Race`] of rollouts follows, whose tasks are [`Block`]s.

pub use super::clocks::ClockSearch;
pub use super::deepening::Deepening;
pub use super::goal::Goal;
pub use super::race::block::{BadBlock, Block, BlockParts, BlockSums};
pub use super::race::draws::Draws;
pub use super::race::{BlockId, Race};
pub use super::sampling::Sampling;
pub use super::sampling::census::{exact_time, gray_branches};
pub use super::sampling::estimate::Estimate;
pub use super::solver::{Unanswered, advise_with};
pub use super::stages::rounds::{Forecast, NodeProgress, Round, Rounds};
pub use super::stages::split::{Guesses, Split, SplitTask};
pub use super::stages::task::{SearchOutput, SearchTask, TaskId};
pub use super::stages::{Search, Standing};
pub use super::tree::decision::Decision;
pub use super::tree::lookahead::{Drops, Lookahead};
pub use super::tree::node::{BadNode, Node, NodeParts};
pub use super::tree::searcher::{Searcher, StopCheck, Stopped};
pub use super::tree::value::Value;
