//! Three small solvers. SameGame and Brick Pop share [`tiles`]; CRISPR Crunch stands alone.

pub mod brickpop;
pub mod crunch;
pub mod samegame;
mod text;
pub mod tiles;

pub use text::{BadText, MAX_SIDE, MAX_TEXT_BYTES};
