//! The colours to follow.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

/// The longest sequence.
pub const MAX_LENGTH: usize = 64;

pub(super) const COLOURS: [char; 4] = ['r', 'g', 'b', 'y'];

/// One or more of `r`, `g`, `b` and `y`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Sequence(pub(super) String);

/// The text is no sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a sequence is 1 to {MAX_LENGTH} of the letters r, g, b and y")]
pub struct BadSequence;

impl FromStr for Sequence {
    type Err = BadSequence;

    fn from_str(text: &str) -> Result<Self, BadSequence> {
        let letters = text.to_ascii_lowercase().replace([' ', ','], "");
        let is_sound = (1..=MAX_LENGTH).contains(&letters.len())
            && letters.chars().all(|letter| COLOURS.contains(&letter));
        is_sound.then_some(Self(letters)).ok_or(BadSequence)
    }
}

impl fmt::Display for Sequence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
