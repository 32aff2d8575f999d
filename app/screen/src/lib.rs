//! Reads a game of Drop7 from a picture of it, in any look, and reaches an Android phone's screen.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod adb;
mod cells;
mod classifier;
mod follower;
mod lattice;
mod look;
mod pips;
mod raster;
mod reading;
mod tilt;

pub use adb::{Phone, PhoneError};
pub use follower::{FollowError, Follower, News, Start};
pub use look::{Example, Thumbnail};
pub use pips::Pips;
pub use reading::{Reading, Unreadable};
