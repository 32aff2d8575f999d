//! Runs some of a tab's tasks again.

use std::sync::Arc;

use drop7_pool::{Machine, ThreadPool};
use drop7_proto::v1;
use drop7_work::AnyJob;
use parking_lot::Mutex;
use tokio::sync::Notify;

/// A result that a tab gave, and its job.
type Claim = (Arc<dyn AnyJob>, v1::result::Kind);

/// Checks one result at a time, so that a tab never costs the worker more than one thread.
pub(super) struct Checker {
    machine: Arc<Machine>,
    /// It exists only once there has been a check, so an idle tab holds no table.
    pool: Mutex<Option<ThreadPool<v1::result::Kind>>>,
    claim: Arc<Mutex<Option<Claim>>>,
    pub(super) caught_lying: Arc<Notify>,
}

impl Checker {
    pub(super) fn new(machine: &Arc<Machine>) -> Self {
        Self {
            machine: Arc::clone(machine),
            pool: Mutex::default(),
            claim: Arc::default(),
            caught_lying: Arc::default(),
        }
    }

    /// Starts to check `claimed`, unless another check is under way. Returns whether it did.
    pub(super) fn start(
        &self,
        job: &Arc<dyn AnyJob>,
        task: &v1::Task,
        claimed: &v1::result::Kind,
    ) -> bool {
        if self.claim.lock().is_some() {
            return false;
        }
        let Ok(ready) = job.prepare(task) else {
            return false;
        };
        *self.claim.lock() = Some((Arc::clone(job), claimed.clone()));
        let mut pool = self.pool.lock();
        pool.get_or_insert_with(|| self.new_pool())
            .submit(task.id, ready)
            .is_ok()
    }

    fn new_pool(&self) -> ThreadPool<v1::result::Kind> {
        let claim = Arc::clone(&self.claim);
        let caught_lying = Arc::clone(&self.caught_lying);
        ThreadPool::new(&self.machine, move |_, own| {
            if let (Some((job, claimed)), Ok(own)) = (claim.lock().take(), own)
                && !job.agree(claimed, own)
            {
                caught_lying.notify_one();
            }
        })
    }

    /// Frees the thread and the table, if no check is under way.
    pub(super) fn rest(&self) {
        if self.claim.lock().is_none() {
            self.pool.lock().take();
        }
    }
}
