//! Jobs with their types erased, for a worker that takes any kind.

use std::sync::Arc;

use drop7_core::{Kernel, Mode};
use drop7_proto::v1;

use crate::wire::{BadMessage, bad};
use crate::{Job, KINDS, ReadyTask};

/// `None` if the message is of another kind.
type Decoded = Result<Option<Box<dyn AnyJob>>, BadMessage>;

/// One kind of work: those functions of a [`Job`] that need no value of it.
pub(crate) struct Kind {
    decode: fn(&v1::Job) -> Decoded,
    pub(crate) sample_in: fn(Mode, Kernel) -> Vec<u64>,
    pub(crate) sample: fn(Kernel) -> Vec<u64>,
}

impl Kind {
    pub(crate) const fn of<J: Job>() -> Self {
        Self {
            decode: |message| Ok(J::decode(message)?.map(|job| Box::new(Arc::new(job)) as _)),
            sample_in: J::sample_in,
            sample: J::sample,
        }
    }
}

/// Checks a job of any kind. The caller compares the signature.
pub fn decode_job(message: &v1::Job) -> Result<Box<dyn AnyJob>, BadMessage> {
    let known = KINDS
        .iter()
        .find_map(|kind| (kind.decode)(message).transpose());
    known.unwrap_or_else(|| Err(bad("the job is of no kind that this worker knows")))
}

/// A job of any kind, which takes and gives messages.
pub trait AnyJob: Send + Sync {
    /// Its [`Job::KIND`].
    fn kind(&self) -> &'static str;

    /// Its [`Job::DESCRIPTION`].
    fn description(&self) -> &'static str;

    /// Checks a task.
    fn prepare(&self, task: &v1::Task) -> Result<ReadyTask<v1::result::Kind>, BadMessage>;
}

impl<J: Job> AnyJob for Arc<J> {
    fn kind(&self) -> &'static str {
        J::KIND
    }

    fn description(&self) -> &'static str {
        J::DESCRIPTION
    }

    fn prepare(&self, task: &v1::Task) -> Result<ReadyTask<v1::result::Kind>, BadMessage> {
        let other_kind = || bad("the task is not of the job's kind");
        let message = task.kind.as_ref().ok_or_else(other_kind)?;
        let decoded = self.decode_task(message)?.ok_or_else(other_kind)?;
        Ok(ReadyTask::new(self, decoded, J::encode_output))
    }
}
