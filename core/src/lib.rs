//! Drop7's rules, a vector simulator, the search and the learned evaluator. No async, no network.
//!
//! Build a [`Position`] and some [`search::Settings`] here, and give them to `drop7-coordinator`'s
//! `Adviser`. Items hidden from these pages serve the other drop7 crates, and may change.

mod board;
mod cell;
mod disc;
mod game;
mod hash;
mod kernel;
pub mod network;
mod notation;
mod position;
mod printable;
mod rules;
pub mod search;
mod turn;

pub use board::{Board, Grid, Unrest, Unsettled};
pub use cell::{BadColumn, Cell, Column, SIZE};
pub use disc::{BadDisc, Disc, Number};
pub use kernel::{Kernel, NoSuchKernel};
pub use notation::{MAX_BOARD_BYTES, ReadError, Slip};
pub use position::{BadPosition, Clock, Position};
pub use rules::{BadRules, Mode, Rules};

#[doc(hidden)]
pub mod arena;
#[doc(hidden)]
pub mod bench;
#[doc(hidden)]
pub mod d7p;
#[doc(hidden)]
pub mod self_play;
#[doc(hidden)]
pub mod sitting;
#[doc(hidden)]
pub mod storage;
#[doc(hidden)]
pub mod work;

#[doc(hidden)]
pub use {
    game::{Deal, Game, IllegalMove, Script},
    printable::printable,
    turn::{Ending, Event, FullColumn, Hidden, Step, Turn},
};
