//! Gathers what one worker is to be told, to send it together.

use std::sync::Arc;

use drop7_proto::STREAM_WINDOW_BYTES;
use drop7_proto::v1::{self, Order};
use prost::Message;
use tokio::sync::mpsc::UnboundedSender;

use super::transfer::JobMessage;

/// An order, and the job that it starts if it starts one.
#[derive(Default)]
pub(super) struct Outgoing {
    pub(super) job_message: Option<Arc<JobMessage>>,
    pub(super) order: Order,
}

pub(super) struct Outbox {
    orders: UnboundedSender<Outgoing>,
    draft: Outgoing,
    draft_bytes: usize,
    /// The job that the worker knows.
    told: Option<Arc<JobMessage>>,
}

impl Outbox {
    pub(super) fn new(orders: UnboundedSender<Outgoing>) -> Self {
        Self {
            orders,
            draft: Outgoing::default(),
            draft_bytes: 0,
            told: None,
        }
    }

    pub(super) fn assign(&mut self, id: u64, task: v1::task::Kind, job: &Arc<JobMessage>) {
        if !self
            .told
            .replace(Arc::clone(job))
            .is_some_and(|told| Arc::ptr_eq(&told, job))
        {
            self.draft.job_message = Some(Arc::clone(job));
        }
        let task = v1::Task {
            id,
            kind: Some(task),
        };
        self.draft_bytes += task.encoded_len();
        self.draft.order.tasks.push(task);
        // On a slow link, a worker starts on the first tasks while the rest arrive.
        if self.draft_bytes > STREAM_WINDOW_BYTES as usize {
            self.flush();
        }
    }

    pub(super) fn cancel(&mut self, id: u64) {
        self.draft.order.cancel.push(id);
    }

    /// A closed stream needs no handling here: its end arrives as an event.
    pub(super) fn flush(&mut self) {
        if !self.draft.order.tasks.is_empty() || !self.draft.order.cancel.is_empty() {
            self.draft_bytes = 0;
            let _ = self.orders.send(std::mem::take(&mut self.draft));
        }
    }
}
