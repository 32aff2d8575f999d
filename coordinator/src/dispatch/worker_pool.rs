//! The workers that a dispatcher has a stream to.

use std::collections::BTreeMap;

use drop7_proto::v1::Order;
use tokio::sync::mpsc::UnboundedSender;
use tokio::task::AbortHandle;
use tracing::{info, warn};

use super::outbox::Outbox;
use super::shares::{Member, Share, Shares};
use super::streams::{EventSink, keep_streams_open};
use crate::Cluster;
use crate::fleet::Peer;
use crate::scheduler::WorkerId;

/// Dropping it hangs up on them all.
pub(super) struct WorkerPool {
    cluster: Cluster,
    outboxes: BTreeMap<WorkerId, Outbox>,
    shares: Shares,
    connector: Option<AbortHandle>,
    bans: usize,
}

impl WorkerPool {
    pub(super) fn new(cluster: &Cluster, events: EventSink) -> Self {
        let connector = cluster.fleet.as_ref().map(|fleet| {
            fleet.handle().spawn(keep_streams_open(fleet.directory(), events)).abort_handle()
        });
        let (outboxes, shares) = (BTreeMap::new(), Shares::new());
        Self { cluster: cluster.clone(), outboxes, shares, connector, bans: 0 }
    }

    pub(super) fn add(&mut self, worker: WorkerId, peer: &Peer, orders: UnboundedSender<Order>) {
        let (name, profile) = (peer.label(), &peer.profile);
        info!(worker = %name, threads = profile.threads, kernel = %profile.kernel, "worker joined");
        self.outboxes.insert(worker, Outbox::new(orders));
        self.shares.add(worker, Some(peer.id), name);
    }

    pub(super) fn remove(&mut self, worker: WorkerId, reason: &str) {
        if let (Some(_), Some(name)) = (self.outboxes.remove(&worker), self.shares.name(worker)) {
            warn!(worker = %name, reason, "worker left; its tasks will be redone");
        }
    }

    /// Bans the machine behind `worker` from the whole cluster, and returns every stream that it
    /// has had here.
    pub(super) fn ban(&mut self, worker: WorkerId, fault: &str) -> Vec<WorkerId> {
        let Some(Member { id: Some(id), share }) = self.shares.remove(worker) else {
            return Vec::new();
        };
        warn!(worker = %share.name, "worker {fault}; dropping it and redoing its work");
        self.bans += 1;
        if let Some(fleet) = &self.cluster.fleet {
            fleet.ban(id);
        }
        let streams = [vec![worker], self.shares.streams_of(id)].concat();
        for stream in &streams {
            self.outboxes.remove(stream);
            self.shares.remove(*stream);
        }
        streams
    }

    pub(super) fn bans(&self) -> usize {
        self.bans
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
        let mut shares = self.shares.take(|worker| self.outboxes.contains_key(&worker));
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
