//! The workers that a dispatcher has a stream to.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::AbortHandle;
use tracing::{info, warn};

use super::outbox::{Outbox, Outgoing};
use super::shares::{Author, Share, Shares};
use super::streams::{EventSink, keep_streams_open};
use crate::Cluster;
use crate::fleet::Peer;
use crate::scheduler::WorkerId;

const FIRST_LOG: Duration = Duration::from_millis(500);
const RAREST_LOG: Duration = Duration::from_secs(30);

/// Dropping it hangs up on them all.
pub(super) struct WorkerPool {
    cluster: Cluster,
    outboxes: BTreeMap<WorkerId, Outbox>,
    shares: Shares,
    connector: Option<AbortHandle>,
    /// The cluster's count of bans, when they were last acted on.
    bans: usize,
    logged: Instant,
    log_every: Duration,
}

impl WorkerPool {
    pub(super) fn new(cluster: &Cluster, events: EventSink) -> Self {
        let connector = cluster.fleet.as_ref().map(|fleet| {
            fleet
                .handle()
                .spawn(keep_streams_open(fleet.directory(), events))
                .abort_handle()
        });
        let outboxes = BTreeMap::new();
        let shares = Shares::new();
        Self {
            cluster: cluster.clone(),
            outboxes,
            shares,
            connector,
            bans: 0,
            logged: Instant::now(),
            log_every: FIRST_LOG,
        }
    }

    pub(super) fn add(&mut self, worker: WorkerId, peer: &Peer, orders: UnboundedSender<Outgoing>) {
        let name = peer.label();
        let profile = &peer.profile;
        if self
            .cluster
            .fleet
            .as_ref()
            .is_some_and(|fleet| fleet.mark_present(peer.id, true))
        {
            info!(worker = %name, threads = profile.threads, kernel = %profile.kernel, "worker joined");
        }
        self.outboxes.insert(worker, Outbox::new(orders));
        self.shares.add(worker, Some(peer.id), name);
        // Its stream may have been opening while it was banned.
        self.bans = 0;
    }

    pub(super) fn remove(&mut self, worker: WorkerId, reason: &str) {
        if self.outboxes.remove(&worker).is_some()
            && let (Some(fleet), Author(Some(id))) = (&self.cluster.fleet, self.author(worker))
            && fleet.mark_present(id, false)
            && let Some(name) = self.shares.name(worker)
        {
            warn!(worker = %name, reason, "worker left; its tasks will be redone");
        }
    }

    /// Bans the machine behind `worker` from the whole cluster.
    pub(super) fn ban(&mut self, worker: WorkerId, fault: &str) {
        if let (Some(fleet), Author(Some(id))) = (&self.cluster.fleet, self.author(worker))
            && fleet.ban(id)
        {
            warn!(
                worker = self.shares.name(worker),
                "worker {fault}; dropping it and redoing its work"
            );
        }
    }

    pub(super) fn has_new_ban(&self) -> bool {
        self.cluster
            .fleet
            .as_ref()
            .is_some_and(|fleet| fleet.bans() != self.bans)
    }

    /// Hangs up on machines that were banned since the last call, and returns every stream that
    /// they have had here.
    pub(super) fn close_banned(&mut self) -> Vec<WorkerId> {
        let Some(fleet) = self.cluster.fleet.as_ref().filter(|_| self.has_new_ban()) else {
            return Vec::new();
        };
        self.bans = fleet.bans();
        let streams = self.shares.remove_where(|id| fleet.is_banned(id));
        self.outboxes.retain(|stream, _| !streams.contains(stream));
        streams
    }

    pub(super) fn author(&self, worker: WorkerId) -> Author {
        self.shares.author(worker)
    }

    pub(super) fn is_banned(&self, Author(id): Author) -> bool {
        self.cluster
            .fleet
            .as_ref()
            .zip(id)
            .is_some_and(|(fleet, id)| fleet.is_banned(id))
    }

    pub(super) fn count_results(&mut self, worker: WorkerId, results: usize) {
        self.shares.count_results(worker, results as u64);
    }

    /// Now and then, logs how fast each machine is working.
    pub(super) fn log_rates(&mut self) {
        let elapsed = self.logged.elapsed();
        if elapsed >= self.log_every {
            let rates = self.shares.take_rates(elapsed);
            if !self.outboxes.is_empty() {
                info!("machines: {rates}");
            }
            // A long job is reported less often.
            self.logged = Instant::now();
            self.log_every = (2 * self.log_every).min(RAREST_LOG);
        }
    }

    pub(super) fn outbox(&mut self, worker: WorkerId) -> Option<&mut Outbox> {
        self.outboxes.get_mut(&worker)
    }

    pub(super) fn flush(&mut self) {
        self.outboxes.values_mut().for_each(Outbox::flush);
    }

    /// Counts a task for each of `authors`.
    pub(super) fn credit(&mut self, authors: &[WorkerId]) {
        self.shares.credit(authors, &self.cluster);
    }

    pub(super) fn take_shares(&mut self) -> Vec<Share> {
        self.logged = Instant::now();
        self.log_every = FIRST_LOG;
        let mut shares = self
            .shares
            .take(|worker| self.outboxes.contains_key(&worker));
        shares.retain(|share| !share.is_local() || self.cluster.local_threads > 0);
        shares
    }
}

impl Drop for WorkerPool {
    fn drop(&mut self) {
        if let Some(connector) = &self.connector {
            connector.abort();
        }
    }
}
