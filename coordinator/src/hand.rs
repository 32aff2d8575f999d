//! A crew's end of one worker's session.

use std::sync::Arc;
use std::time::Duration;

use drop7_core::work::{Job, Task};
use drop7_proto::convert::{encode_job, encode_task};
use drop7_proto::v1::Order;
use tokio::sync::mpsc::UnboundedSender;

/// Gathers orders for one worker, to send them together.
pub(crate) struct Hand {
    orders: UnboundedSender<Order>,
    draft: Order,
    /// The job that the worker has been told of.
    job: Option<Arc<Job>>,
    /// How long it has owed results and shown no progress.
    pub(crate) silence: Duration,
}

impl Hand {
    pub(crate) fn new(orders: UnboundedSender<Order>) -> Self {
        Self { orders, draft: Order::default(), job: None, silence: Duration::ZERO }
    }

    pub(crate) fn assign(&mut self, id: u64, job: &Arc<Job>, task: &Task) {
        if !self.job.as_ref().is_some_and(|told| Arc::ptr_eq(told, job)) {
            self.draft.job = Some(encode_job(job));
            self.job = Some(Arc::clone(job));
        }
        self.draft.tasks.push(encode_task(id, task));
    }

    pub(crate) fn cancel(&mut self, id: u64) {
        self.draft.cancel.push(id);
    }

    /// A closed session needs no handling here: its end arrives as an event.
    pub(crate) fn send(&mut self) {
        if !self.draft.tasks.is_empty() || !self.draft.cancel.is_empty() {
            let _ = self.orders.send(std::mem::take(&mut self.draft));
        }
    }
}
