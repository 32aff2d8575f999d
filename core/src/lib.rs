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

mod board;
mod cell;
mod disc;
mod game;
mod hash;
mod kernel;
pub mod network;
mod notation;
mod opening;
mod outcomes;
mod player;
mod position;
mod rules;
pub mod search;
mod sequence;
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
pub use sequence::{BadSequence, DealtDisc, Sequence};
pub use turn::{Ending, Event, FullColumn, Step, Turn};

/// The engine's parts, for drop7's own crates. They may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::hash::{GOLDEN, below, fraction, hash_words, mix};
    pub use crate::kernel::{KnownBoard, KnownDrop, KnownPlayer, Tally};
    pub use crate::kernel::{Planes, Playouts, Totals};
    pub use crate::network::afterstate::{Afterstate, CLOCK_ROWS};
    pub use crate::network::evaluator::Evaluator;
    pub use crate::network::features::{Features, ROW_GROUP, for_each_row_group};
    pub use crate::network::shape::{ACTIVATION_BITS, Layers, Shape, WEIGHT_BITS};
    pub use crate::outcomes::{Outcome, outcomes};
    pub use crate::search::block::{BadBlock, Block, BlockParts, BlockSums};
    pub use crate::search::decision::Decision;
    pub use crate::search::deepening::{Deepening, Round};
    pub use crate::search::draws::Draws;
    pub use crate::search::driver::{End, Executor, deepen};
    pub use crate::search::goal::Goal;
    pub use crate::search::lookahead::{Drops, Lookahead};
    pub use crate::search::node::{BadNode, Node, NodeParts};
    pub use crate::search::race::{BlockId, Race};
    pub use crate::search::searcher::{Searcher, StopCheck, Stopped};
    pub use crate::search::solver::Unanswered;
    pub use crate::search::split::Split;
    pub use crate::search::value::Value;
    pub use crate::turn::Hidden;
}
