//! One coordinator's use of one tab.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use data_encoding::HEXLOWER;
use drop7_proto::{BadMessage, v1};
use drop7_work::{AnyJob, wire};
use tonic::Status;

use super::Tab;
use super::messages::ToTab;
use crate::runner::{Deliveries, Runner};

/// A stream's first result is checked, and then one in this many.
const CHECK_ONE_IN: u32 = 64;

/// What a tab owes to one stream.
pub(super) struct Account {
    deliveries: Deliveries,
    /// By id.
    tasks: HashMap<u64, (Arc<dyn AnyJob>, v1::Task)>,
    was_checked: bool,
    heartbeats: u64,
}

impl Tab {
    /// Passes a result on. One that is not owed, as after a cancellation, is ignored.
    pub(super) fn take_result(&self, stream: u32, message: &str) -> Result<(), BadMessage> {
        let result: v1::Result = wire::from_text(message)?;
        let claimed = result
            .kind
            .as_ref()
            .ok_or_else(|| wire::bad("it is empty"))?;
        let mut accounts = self.accounts.lock();
        let Some(account) = accounts.get_mut(&stream) else {
            return Ok(());
        };
        let Some((job, task)) = account.tasks.remove(&result.id) else {
            return Ok(());
        };
        if job.is_spot_checked() && (!account.was_checked || fastrand::u32(..CHECK_ONE_IN) == 0) {
            account.was_checked |= self.checker.start(&job, &task, claimed);
        }
        let _ = account.deliveries.send(Ok(result));
        Ok(())
    }

    pub(super) fn take_beat(&self, stream: u32) {
        self.accounts
            .lock()
            .entry(stream)
            .and_modify(|account| account.heartbeats += 1);
    }

    /// Ends every stream with `status`.
    pub(super) fn end_streams(&self, status: &Status) {
        for (_, account) in self.accounts.lock().drain() {
            let _ = account.deliveries.send(Err(status.clone()));
        }
    }
}

/// Runs a stream's tasks on a tab.
pub(crate) struct Loan {
    tab: Arc<Tab>,
    stream: u32,
}

impl Loan {
    pub(crate) fn new(tab: Arc<Tab>, deliveries: Deliveries) -> Self {
        static STREAMS: AtomicU32 = AtomicU32::new(0);
        let stream = STREAMS.fetch_add(1, Relaxed);
        let account = Account {
            deliveries,
            tasks: HashMap::new(),
            was_checked: false,
            heartbeats: 0,
        };
        tab.accounts.lock().insert(stream, account);
        Self { tab, stream }
    }

    /// `None` once the tab has gone.
    fn with_account<T>(&self, use_it: impl FnOnce(&mut Account) -> T) -> Option<T> {
        self.tab.accounts.lock().get_mut(&self.stream).map(use_it)
    }

    fn send(&self, message: ToTab) -> Result<(), Status> {
        self.tab
            .outbox
            .send(message)
            .map_err(|_| Status::unavailable("the tab has gone"))
    }
}

impl Runner for Loan {
    fn begin(&mut self, message: &v1::Job, job: &dyn AnyJob) -> Result<(), Status> {
        let hash = Some(&message.network_hash).filter(|hash| !hash.is_empty());
        if hash.is_none() && !message.network.is_empty() {
            return Err(Status::invalid_argument(
                "a tab takes a network only by its hash",
            ));
        }
        self.send(ToTab::Job {
            stream: self.stream,
            work: job.kind(),
            mode: wire::decode_rules(message.rules)?.mode(),
            network: hash.map(|hash| HEXLOWER.encode(hash)),
            message: wire::to_text(&v1::Job {
                network: Vec::new(),
                ..message.clone()
            }),
        })
    }

    fn submit(&mut self, job: &Arc<dyn AnyJob>, task: v1::Task) -> Result<(), Status> {
        job.prepare(&task)?;
        let order = ToTab::Task {
            stream: self.stream,
            id: task.id.to_string(),
            message: wire::to_text(&task),
        };
        self.with_account(|account| account.tasks.insert(task.id, (Arc::clone(job), task)));
        self.send(order)
    }

    fn cancel(&mut self, is_unwanted: &dyn Fn(u64) -> bool) {
        let cancelled = self.with_account(|account| {
            let tasks = account.tasks.extract_if(|&id, _| is_unwanted(id));
            Vec::from_iter(tasks.map(|(id, _)| id.to_string()))
        });
        if let Some(ids) = cancelled.filter(|ids| !ids.is_empty()) {
            let _ = self.send(ToTab::Cancel {
                stream: self.stream,
                ids,
            });
        }
    }

    fn backlog(&self) -> usize {
        self.with_account(|account| account.tasks.len())
            .unwrap_or(0)
    }

    fn heartbeats(&self) -> u64 {
        self.with_account(|account| account.heartbeats).unwrap_or(0)
    }
}

impl Drop for Loan {
    fn drop(&mut self) {
        self.tab.accounts.lock().remove(&self.stream);
        let _ = self.send(ToTab::End {
            stream: self.stream,
        });
    }
}
