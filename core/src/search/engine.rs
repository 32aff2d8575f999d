//! The search's parts, for running it on other threads and machines. They may change in any release.
//!
//! [`deepen`] runs the rounds that a [`Deepening`] plans, and a [`Searcher`] evaluates their nodes.
//! Under `points` and `average`, a [`Split`] cuts a round into tasks. Under `game` the rounds are
//! small, and a [`Race`] of rollouts follows, whose tasks are [`Block`]s.

pub use super::block::{BadBlock, Block, BlockParts, BlockSums};
pub use super::decision::Decision;
pub use super::deepening::{Deepening, Round};
pub use super::draws::Draws;
pub use super::driver::{End, Executor, deepen};
pub use super::goal::Goal;
pub use super::lookahead::{Drops, Lookahead};
pub use super::node::{BadNode, Node, NodeParts};
pub use super::race::{BlockId, Race};
pub use super::searcher::{Searcher, StopCheck, Stopped};
pub use super::solver::Unanswered;
pub use super::split::Split;
pub use super::value::Value;
