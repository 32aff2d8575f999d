//! The kinds of work that a worker takes.

use std::sync::Arc;

use drop7_proto::v1;

use crate::wire::{BadMessage, bad};
use crate::{Job, ReadyTask};

type Decoder = fn(&v1::Job) -> Result<Option<Box<dyn AnyJob>>, BadMessage>;

/// Turns a job's message into a job, of whichever registered kind it is.
#[derive(Clone, Debug, Default)]
pub struct Registry(Vec<Decoder>);

impl Registry {
    /// Adds a kind of work.
    pub fn with<J: Job>(mut self) -> Self {
        self.0
            .push(|message| Ok(J::decode(message)?.map(|job| Box::new(Arc::new(job)) as _)));
        self
    }

    /// Checks a job. The caller compares the signature.
    pub fn decode(&self, message: &v1::Job) -> Result<Box<dyn AnyJob>, BadMessage> {
        let known = self.0.iter().find_map(|decode| decode(message).transpose());
        known.unwrap_or_else(|| Err(bad("the job is of no kind that this worker knows")))
    }
}

/// A job of any kind, which takes and gives messages.
pub trait AnyJob: Send + Sync {
    /// Its [`Job::KIND`].
    fn kind(&self) -> &'static str;

    /// Checks a task.
    fn prepare(&self, task: &v1::Task) -> Result<ReadyTask<v1::result::Kind>, BadMessage>;
}

impl<J: Job> AnyJob for Arc<J> {
    fn kind(&self) -> &'static str {
        J::KIND
    }

    fn prepare(&self, task: &v1::Task) -> Result<ReadyTask<v1::result::Kind>, BadMessage> {
        let decoded = task
            .kind
            .as_ref()
            .map(|kind| self.decode_task(kind))
            .transpose()?;
        let decoded = decoded
            .flatten()
            .ok_or_else(|| bad("the task is not of the job's kind"))?;
        Ok(ReadyTask::new(self, decoded, J::encode_output))
    }
}
