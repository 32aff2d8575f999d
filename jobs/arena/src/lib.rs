//! Scores and compares [players](drop7_core::Player) over whole games.
//!
//! ```
//! use drop7_arena::{Summary, play};
//! use drop7_core::{Mode, Position};
//!
//! let mut leftmost = |position: &Position| position.board().open_columns().next().unwrap();
//! let results = play(&mut leftmost, Mode::Hardcore.into(), 1..101)?;
//! let score = Summary::of(&results).unwrap().score;
//! println!("{:.0} ± {:.0}", score.mean, score.std_error);
//! # assert!(score.mean > 17_000.0);
//! # Ok::<(), drop7_arena::GameError>(())
//! ```

mod calibration;
mod conditions;
mod d7p;
mod game;
mod histogram;
mod job;
mod luck;
mod results;
mod runner;
mod schedule;
mod stopwatch;
mod summary;
mod trace;

pub use calibration::Calibration;
pub use game::{GameError, play};
pub use results::Results;
pub use summary::{Comparison, Estimate, Summary};

/// What the `drop7` binary needs to run arenas on a cluster. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::conditions::Conditions;
    pub use crate::d7p::engine::{EngineCommand, Reply, read_reply};
    pub use crate::d7p::{BadRequest, Request, serve as serve_d7p};
    pub use crate::game::Record;
    pub use crate::histogram::Histogram;
    pub use crate::job::{ArenaJob, search_flags};
    pub use crate::results::{BadResults, BadShard, MAX_GAMES, Setup, Shard};
    pub use crate::runner::{ClusterRunner, EngineRunner, Runner};
    pub use crate::schedule::{PlayError, Schedule};
    pub use crate::trace::{TRACE, write_trace};
}
