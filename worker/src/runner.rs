//! Whatever runs the tasks of one stream of orders: this machine's threads, or a browser tab.

use std::sync::Arc;
use std::time::Duration;

use drop7_jobs::AnyJob;
use drop7_jobs::pool::{Machine, Panic, ThreadPool};
use drop7_proto::v1;
use tokio::sync::mpsc::UnboundedSender;
use tonic::Status;

/// Takes each result, or why there will be no more.
pub(crate) type Deliveries = UnboundedSender<Result<v1::Result, Status>>;

pub(crate) trait Runner: Send {
    /// Says that the tasks from now on are of this job.
    fn begin(&self, _: &v1::Job, _: &dyn AnyJob) -> Result<(), Status> {
        Ok(())
    }

    /// Checks a task, and queues it.
    fn submit(&self, job: &dyn AnyJob, task: v1::Task) -> Result<(), Status>;

    fn cancel(&self, is_unwanted: &dyn Fn(u64) -> bool);

    /// Tasks that are neither delivered nor cancelled.
    fn backlog(&self) -> usize;

    /// The processor time that its tasks have had so far.
    fn thinking_time(&self) -> Duration;
}

pub(crate) struct Threads(ThreadPool<v1::result::Kind>);

impl Threads {
    pub(crate) fn new(machine: &Arc<Machine>, deliveries: Deliveries) -> Self {
        Self(ThreadPool::new(machine, move |id, result| {
            let failure = |panic: Panic| Status::internal(format!("a task panicked: {panic}"));
            let result = result.map(|kind| v1::Result {
                id,
                kind: Some(kind),
            });
            let _ = deliveries.send(result.map_err(failure));
        }))
    }
}

impl Runner for Threads {
    fn submit(&self, job: &dyn AnyJob, task: v1::Task) -> Result<(), Status> {
        let submitted = self.0.submit(task.id, job.prepare(&task)?);
        submitted
            .map_err(|error| Status::resource_exhausted(format!("cannot start a thread: {error}")))
    }

    fn cancel(&self, is_unwanted: &dyn Fn(u64) -> bool) {
        self.0.cancel(is_unwanted);
    }

    fn backlog(&self) -> usize {
        self.0.backlog()
    }

    fn thinking_time(&self) -> Duration {
        self.0.thinking_time()
    }
}
