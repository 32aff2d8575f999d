//! Drop7's rules, a vector simulator, the search and the learned evaluator. No async, no network.

pub mod arena;
pub mod bench;
mod board;
mod cell;
pub mod d7p;
mod disc;
mod game;
mod hash;
mod kernel;
pub mod network;
mod notation;
mod position;
mod rules;
pub mod search;
pub mod self_play;
pub mod sitting;
pub mod storage;
mod turn;
pub mod work;

pub use board::{Board, Grid, Unrest, Unsettled};
pub use cell::{BadColumn, Cell, Column, SIZE};
pub use disc::{BadDisc, Disc, Number};
pub use game::{Deal, Game, IllegalMove, Script};
pub use kernel::{Kernel, NoSuchKernel, PLANES};
pub use notation::{MAX_BOARD_BYTES, ReadError, Slip};
pub use position::{BadPosition, Clock, Position};
pub use rules::{BadRules, Mode, Rules};
pub use turn::{Ending, Event, FullColumn, Hidden, Step, Turn};
