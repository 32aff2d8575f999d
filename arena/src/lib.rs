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
mod luck;
mod results;
#[cfg(feature = "system")]
mod series;
mod summary;
pub mod tournament;

pub use calibration::Calibration;
pub use game::GameError;
pub use results::Results;
#[cfg(feature = "system")]
pub use series::play;
pub use summary::{Comparison, Estimate, Summary};
