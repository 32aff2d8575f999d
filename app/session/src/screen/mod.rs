//! Reads a game of Drop7 from a picture of it, in any look.

mod cells;
mod classifier;
mod covers;
mod hand;
mod lattice;
mod look;
mod patches;
mod pips;
mod raster;
mod reading;
mod request;
mod shown;
mod tilt;

pub use look::{Example, Thumbnail};
pub use pips::Pips;
pub use reading::{Reading, Unreadable};
pub use request::ReadRequest;
pub use shown::Shown;
