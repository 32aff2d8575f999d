//! Gathers what one worker is to be told, to send it together.

use drop7_proto::v1::{self, Order};
use tokio::sync::mpsc::UnboundedSender;

pub(super) struct Outbox {
    orders: UnboundedSender<Order>,
    draft: Order,
    /// The serial number of the job that the worker knows.
    pub(super) told: u64,
}

impl Outbox {
    pub(super) fn new(orders: UnboundedSender<Order>) -> Self {
        Self { orders, draft: Order::default(), told: 0 }
    }

    pub(super) fn assign(&mut self, id: u64, task: v1::task::Kind, new_job: Option<v1::Job>) {
        self.draft.job = new_job.or(self.draft.job.take());
        self.draft.tasks.push(v1::Task { id, kind: Some(task) });
    }

    pub(super) fn cancel(&mut self, id: u64) {
        self.draft.cancel.push(id);
    }

    /// A closed stream needs no handling here: its end arrives as an event.
    pub(super) fn flush(&mut self) {
        if !self.draft.tasks.is_empty() || !self.draft.cancel.is_empty() {
            let _ = self.orders.send(std::mem::take(&mut self.draft));
        }
    }
}
