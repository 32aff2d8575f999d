//! What beam searches of any game share: small float networks, their training, a beam's width, a
//! rule against crowding, and threads. Sums run in a fixed order, with no fused operation, so every
//! processor gives the same bits.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod adam;
mod crowd;
mod head;
pub mod threads;
mod units;
mod width;

pub use adam::Adam;
pub use crowd::Crowd;
pub use head::{Head, HeadOutput};
pub use units::Units;
pub use width::{BeamLimit, Throughput};
