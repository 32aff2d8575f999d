//! Tells bad input, which exits with 2, from other failures.

use std::fmt::Display;

use drop7_proto::ListenError;

/// The user can fix this by changing what they gave.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(crate) struct BadInput(String);

pub(crate) fn bad_input(why: impl Display) -> anyhow::Error {
    BadInput(why.to_string()).into()
}

/// A port that is open to anyone is the user's to fix.
pub(crate) fn listen_failure(error: ListenError) -> anyhow::Error {
    match error {
        ListenError::Exposed(_) => bad_input(error),
        _ => anyhow::anyhow!("{error}"),
    }
}
