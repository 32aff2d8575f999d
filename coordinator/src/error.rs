//! Why work was not done.

use drop7_core::search::BadSettings;
use drop7_jobs::RunError;

/// Why there is no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolveError {
    /// The search asked for is out of range.
    #[error(transparent)]
    Settings(#[from] BadSettings),
    /// It could not be run.
    #[error(transparent)]
    Halt(#[from] RunError),
}
