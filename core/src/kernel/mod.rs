//! The rules on bit-planes, written once for vectors of any width.

// Loops over planes are indexed: zipped ones are not unrolled, and then live on the stack.
#![allow(clippy::needless_range_loop)]

#[cfg(target_arch = "x86_64")]
mod avx512;
mod batch;
mod branch;
mod cascade;
mod digits;
mod dispatch;
mod geometry;
mod known;
mod known_board;
mod lanes;
mod planes;
mod playouts;
mod portable;
mod reveals;
mod scalar;
mod shorts;
#[cfg(test)]
mod tests;
mod thinning;
mod trials;

pub(crate) use cascade::{Cascade, DropRequest, Falling, Keep, Outcome};
pub(crate) use digits::Digits;
pub(crate) use dispatch::Routine;
pub use dispatch::{Kernel, NoSuchKernel};
pub(crate) use geometry::{CELLS, FLOOR, hits, is_stacked, mirror};
pub(crate) use known::Cascading;
pub use known::{KnownDrop, KnownPlayer, Tally};
pub use known_board::KnownBoard;
pub(crate) use lanes::Lanes;
pub use planes::Planes;
pub(crate) use planes::{PLANES, plane_of};
pub(crate) use playouts::STREAMS;
pub use playouts::{Playouts, Totals};
pub(crate) use reveals::{Reveals, even_reveals};
pub(crate) use shorts::{SHORTS, Shorts};
pub(crate) use thinning::thin;
pub(crate) use trials::{Trial, TrialPlayer};
