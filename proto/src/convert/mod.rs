//! Messages to core types and back. Everything that arrives is checked here.

mod advice;
mod game;
mod job;
mod outcome;
mod task;

pub use advice::{decode_request, encode_advice};
pub use job::{decode_job, encode_job};
pub use outcome::{decode_outcome, encode_outcome};
pub use task::{decode_task, encode_task};

/// Why a message cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(String);

fn bad(why: impl ToString) -> BadMessage {
    BadMessage(why.to_string())
}

impl From<BadMessage> for tonic::Status {
    fn from(error: BadMessage) -> Self {
        Self::invalid_argument(error.0)
    }
}
