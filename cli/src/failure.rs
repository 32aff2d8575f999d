//! Failures, and the exit code of each.

use std::fmt::Display;

use drop7_proto::ListenError;
use drop7_storage::StorageError;

/// The user can fix this by changing what they gave.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
struct BadInput(String);

/// SIGTERM ended a job that a scheduler must not count as done.
#[derive(Debug, thiserror::Error)]
#[error("terminated before the work was finished")]
pub(crate) struct Terminated;

pub(crate) fn exit_code(error: &anyhow::Error) -> u8 {
    let is_taken = matches!(
        error.downcast_ref(),
        Some(StorageError::Foreign(..) | StorageError::InUse(_))
    );
    if error.is::<BadInput>() || is_taken {
        2
    } else if error.is::<Terminated>() {
        crate::interrupt::TERMINATED
    } else {
        1
    }
}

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
