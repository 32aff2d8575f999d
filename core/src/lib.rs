//! Drop7's rules, a vector simulator, the search and the learned evaluator. It opens no file and
//! no socket, and starts no thread.
//!
//! A [`Game`] deals the discs, a [`Position`] is what the player sees, and the [`search`] says
//! which column to play:
//!
//! ```
//! use drop7_core::search::{Settings, Solver};
//! use drop7_core::{Game, Mode};
//!
//! let mut settings = Settings::default();
//! settings.depth = Some(1);
//! let mut solver = Solver::new(settings);
//! let mut game = Game::new(Mode::Hardcore.into(), 7);
//! while let Some(position) = game.position() {
//!     let column = solver.advise(position)?.best_column;
//!     game.drop_disc(column)?;
//! }
//! println!("{} points in {} moves", game.score(), game.moves());
//! # assert!(game.moves() > 20);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! To search on several threads or machines, use `drop7-coordinator`. To score a [`Player`] of
//! your own, use `drop7-arena`.
//!
//! [`hash`], [`kernel`], [`lockstep`], [`outcomes`], `stopwatch`, [`search::parts`] and the layers in [`network`] are what
//! drop7's own crates share. They may change in any release.

mod board;
mod cell;
mod disc;
mod game;
pub mod hash;
pub mod kernel;
pub mod lockstep;
pub mod network;
mod notation;
mod opening;
pub mod outcomes;
mod player;
mod position;
mod rules;
pub mod search;
mod seed;
mod sequence;
mod stop;
#[cfg(feature = "system-clock")]
pub mod stopwatch;
mod turn;

pub use board::{Board, Grid, Unrest, Unsettled};
pub use cell::{BadColumn, Cell, Column, SIZE};
pub use disc::{BadDisc, Disc, Number};
pub use game::{Deal, Game, IllegalMove, Script};
pub use kernel::{Kernel, NoSuchKernel};
pub use notation::{MAX_BOARD_BYTES, ReadError, Slip};
pub use opening::{BadOpening, Opening};
pub use player::{Player, PlayerError};
pub use position::{BadPosition, Clock, Position};
pub use rules::{BadRules, Mode, Rules};
pub use sequence::{
    BadSequence, Correction, DealtDisc, Explanation, OTHER_TRANSCRIPTION, Place, Sequence,
};
pub use stop::Stop;
pub use turn::{Ending, Event, FullColumn, Hidden, Step, Turn};
