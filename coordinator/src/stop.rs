//! Asks a search to end early.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use crate::RunError;

/// A flag that any thread can raise. Clones share it.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Ends whatever watches this flag, within a few milliseconds.
    pub fn raise(&self) {
        self.0.store(true, Relaxed);
    }

    /// Whether it has been raised.
    pub fn is_raised(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// What may end a run early.
#[derive(Clone, Copy, Debug)]
pub struct Limits<'a> {
    /// The flag to watch.
    pub stop: &'a Stop,
    /// The time to end by.
    pub deadline: Option<Instant>,
}

impl Limits<'_> {
    pub(crate) fn time_left(&self) -> Option<Duration> {
        self.deadline
            .map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub(crate) fn check(&self) -> Result<(), RunError> {
        if self.stop.is_raised() {
            Err(RunError::Stopped)
        } else if self
            .deadline
            .is_some_and(|deadline| Instant::now() >= deadline)
        {
            Err(RunError::Deadline)
        } else {
            Ok(())
        }
    }
}
