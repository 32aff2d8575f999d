//! Text that comes from files, people and other machines.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod chance;
mod figures;
pub mod grid;
mod printable;
pub mod svg;

use std::borrow::Cow;

pub use chance::Chance;
pub use figures::{grouped, roughly, supported, with_error};
pub use printable::printable;

/// Decodes UTF-8, or UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
