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
pub mod d7p;
mod game;
mod histogram;
mod job;
mod luck;
mod results;
mod runner;
mod schedule;
mod series;
mod summary;
pub mod tournament;
mod trace;

pub use calibration::Calibration;
pub use conditions::Conditions;
pub use game::GameError;
pub use job::ArenaJob;
pub use results::Results;
pub use series::play;
pub use summary::{Comparison, Estimate, Summary};
