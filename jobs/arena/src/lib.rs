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

// A browser builds only what its tasks need, and leaves some of that unused.
#![cfg_attr(target_family = "wasm", allow(dead_code, unreachable_pub))]

#[cfg(not(target_family = "wasm"))]
mod calibration;
mod conditions;
#[cfg(not(target_family = "wasm"))]
pub mod d7p;
mod game;
#[cfg(not(target_family = "wasm"))]
mod histogram;
mod job;
mod luck;
#[cfg(not(target_family = "wasm"))]
mod results;
#[cfg(not(target_family = "wasm"))]
mod runner;
#[cfg(not(target_family = "wasm"))]
mod schedule;
#[cfg(not(target_family = "wasm"))]
mod series;
#[cfg(not(target_family = "wasm"))]
mod summary;
#[cfg(not(target_family = "wasm"))]
pub mod tournament;
#[cfg(not(target_family = "wasm"))]
mod trace;

#[cfg(not(target_family = "wasm"))]
pub use calibration::Calibration;
pub use conditions::Conditions;
pub use game::GameError;
pub use job::ArenaJob;
#[cfg(not(target_family = "wasm"))]
pub use results::Results;
#[cfg(not(target_family = "wasm"))]
pub use series::play;
#[cfg(not(target_family = "wasm"))]
pub use summary::{Comparison, Estimate, Summary};
