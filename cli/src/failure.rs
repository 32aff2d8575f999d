//! Tells bad input, which exits with 2, from other failures.

use std::fmt;

/// The user can fix this by changing what they gave.
#[derive(Debug)]
pub(crate) struct BadInput(String);

impl fmt::Display for BadInput {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for BadInput {}

pub(crate) fn bad_input(why: impl fmt::Display) -> anyhow::Error {
    BadInput(why.to_string()).into()
}
