//! One coordinator's stream of orders.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use drop7_jobs::{AnyJob, SIGNATURE};
use drop7_proto::MAX_BACKLOG;
use drop7_proto::v1::{self, Order, Report};
use parking_lot::Mutex;
use tokio::sync::mpsc;
use tokio::time::MissedTickBehavior;
use tonic::{Status, Streaming};

use crate::activity::Activity;
use crate::metrics::Metrics;
use crate::networks::Networks;
use crate::runner::{Deliveries, Runner};

const HEARTBEAT: Duration = Duration::from_millis(200);
/// Keeps a report of the largest results under gRPC's 4 MiB.
const RESULTS_A_REPORT: usize = 12;

/// Dropping it stops its tasks.
pub(crate) struct OrderStream {
    coordinator: String,
    activity: Option<Activity>,
    runner: Box<dyn Runner>,
    /// Bounded by the backlog, since no order is read while a report waits to be sent.
    finished: mpsc::UnboundedReceiver<Result<v1::Result, Status>>,
    job: Option<Box<dyn AnyJob>>,
    networks: Arc<Mutex<Networks>>,
    metrics: Arc<Metrics>,
    /// This stream's part of the backlog gauge.
    backlog: i64,
}

impl OrderStream {
    pub(crate) fn new(
        runner: impl FnOnce(Deliveries) -> Box<dyn Runner>,
        metrics: Arc<Metrics>,
        networks: Arc<Mutex<Networks>>,
        coordinator: String,
    ) -> Self {
        let (sender, finished) = mpsc::unbounded_channel();
        metrics.streams.inc();
        Self {
            coordinator,
            activity: None,
            runner: runner(sender),
            finished,
            job: None,
            networks,
            metrics,
            backlog: 0,
        }
    }

    /// Runs until the coordinator hangs up, or has no more orders and has all its results.
    pub(crate) async fn run(
        mut self,
        mut orders: Streaming<Order>,
        reports: &mpsc::Sender<Result<Report, Status>>,
    ) -> Result<(), Status> {
        let mut expects_orders = true;
        let mut finished = Vec::new();
        let mut heartbeat = tokio::time::interval(HEARTBEAT);
        heartbeat.set_missed_tick_behavior(MissedTickBehavior::Delay);
        while expects_orders || self.backlog > 0 || !self.finished.is_empty() {
            let has_news = tokio::select! {
                biased;
                () = reports.closed() => break,
                _ = self.finished.recv_many(&mut finished, RESULTS_A_REPORT) => true,
                order = orders.message(), if expects_orders => {
                    match order {
                        Ok(Some(order)) => self.obey(order)?,
                        Ok(None) => expects_orders = false,
                        Err(status) if is_our_refusal(&status) => return Err(status),
                        Err(_) => break,
                    }
                    false
                }
                _ = heartbeat.tick(), if self.backlog > 0 => true,
            };
            if self.backlog == 0 {
                heartbeat.reset();
            }
            self.set_backlog(self.runner.backlog() as i64);
            if has_news {
                self.metrics.finished.inc_by(finished.len() as u64);
                if let Some(activity) = &mut self.activity {
                    activity.count(finished.len() as u64);
                }
                let results = finished.drain(..).collect::<Result<_, _>>()?;
                let report = Report {
                    results,
                    thinking_microseconds: self.runner.thinking_time().as_micros() as u64,
                };
                let _ = reports.send(Ok(report)).await;
            }
        }
        Ok(())
    }

    fn obey(&mut self, order: Order) -> Result<(), Status> {
        if let Some(mut job) = order.job {
            if job.signature != SIGNATURE {
                return Err(Status::failed_precondition(
                    "the search signatures differ; install the same release on both machines",
                ));
            }
            if !job.network_hash.is_empty() {
                let stored = self.networks.lock().get(&job.network_hash).cloned();
                job.network =
                    stored.ok_or_else(|| Status::not_found("that network is not stored"))?;
            }
            let decoded = drop7_jobs::decode_job(&job)?;
            let kind = decoded.kind();
            self.runner.cancel(&|_| true);
            self.runner.begin(&job, &*decoded)?;
            self.job = Some(decoded);
            self.activity.take_if(|activity| activity.kind != kind);
            self.activity
                .get_or_insert_with(|| Activity::begin(&self.coordinator, kind))
                .note_job(&job);
        }
        if !order.cancel.is_empty() {
            let unwanted: HashSet<_> = order.cancel.iter().collect();
            self.runner.cancel(&|id| unwanted.contains(&id));
        }
        if self.runner.backlog() + order.tasks.len() > MAX_BACKLOG {
            return Err(Status::resource_exhausted(format!(
                "one stream holds at most {MAX_BACKLOG} tasks"
            )));
        }
        for task in order.tasks {
            let job = self
                .job
                .as_deref()
                .ok_or_else(|| Status::invalid_argument("a task came before any job"))?;
            if let Some(activity) = &mut self.activity {
                activity.note_task(&task);
            }
            self.runner.submit(job, task)?;
        }
        Ok(())
    }

    fn set_backlog(&mut self, backlog: i64) {
        self.metrics.backlog.inc_by(backlog - self.backlog);
        self.backlog = backlog;
    }
}

/// An order that is too large or cannot be decoded. A broken connection has a cause beneath it.
fn is_our_refusal(status: &Status) -> bool {
    std::error::Error::source(status).is_none()
}

impl Drop for OrderStream {
    fn drop(&mut self) {
        self.set_backlog(0);
        self.metrics.streams.dec();
    }
}
