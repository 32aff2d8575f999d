//! The workers that a dispatcher has a stream to.

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::AbortHandle;
use tracing::{debug, info, warn};

use super::outbox::{Outbox, Outgoing};
use super::shares::{Member, Shares};
use super::streams::{EventSink, keep_streams_open};
use super::{Author, Share};
use crate::Cluster;
use crate::fleet::{Peer, Profile};
use crate::log_targets::PROGRESS_LOG;
use crate::scheduler::{LOCAL, WorkerId};

const FIRST_LOG: Duration = Duration::from_secs(3);
const RAREST_LOG: Duration = Duration::from_secs(30);

/// Dropping it hangs up on them all.
pub(super) struct WorkerPool {
    cluster: Cluster,
    outboxes: BTreeMap<WorkerId, Outbox>,
    shares: Shares,
    connector: Option<AbortHandle>,
    /// The cluster's count of bans, when they were last acted on.
    bans: usize,
    /// Whose results have been used since the shares were last taken.
    pub(super) credited: BTreeSet<Author>,
    /// The workers that have been logged as lagging.
    laggards: BTreeSet<WorkerId>,
    pub(super) has_had_any: bool,
    pub(super) logs_rates: bool,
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
        let shares = Shares::new(cluster.local_threads);
        Self {
            cluster: cluster.clone(),
            outboxes,
            shares,
            connector,
            bans: 0,
            credited: BTreeSet::new(),
            laggards: BTreeSet::new(),
            has_had_any: false,
            logs_rates: true,
            logged: Instant::now(),
            log_every: FIRST_LOG,
        }
    }

    pub(super) fn add(&mut self, worker: WorkerId, peer: &Peer, orders: UnboundedSender<Outgoing>) {
        let name = peer.label();
        let Profile {
            threads, kernel, ..
        } = &peer.profile;
        if let Some(fleet) = &self.cluster.fleet
            && fleet.mark_present(peer.id, true)
        {
            // Those that were there from the start are no news. The answer names them.
            match fleet.is_young() {
                true => debug!(worker = %name, threads, %kernel, "worker joined"),
                false => info!(worker = %name, threads, %kernel, "worker joined"),
            }
        }
        self.has_had_any = true;
        self.outboxes.insert(worker, Outbox::new(orders));
        self.shares.add(worker, Some(peer.id), name, *threads);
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

    /// Bans the machine from the whole cluster.
    pub(super) fn ban(&mut self, author: Author, fault: &str) {
        if let (Some(fleet), Author(Some(id))) = (&self.cluster.fleet, author)
            && fleet.ban(id, self.name_of(author).unwrap_or_default())
        {
            warn!(
                worker = self.name_of(author),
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

    pub(super) fn is_tainted(&self) -> bool {
        self.credited.iter().any(|&author| self.is_banned(author))
    }

    pub(super) fn name_of(&self, author: Author) -> Option<&str> {
        self.shares.name_of(author)
    }

    /// The machines that take tasks now.
    pub(super) fn present(&self) -> impl Iterator<Item = (WorkerId, &Member)> {
        self.shares.members().filter(|(worker, member)| {
            member.threads > 0 && (*worker == LOCAL || self.outboxes.contains_key(worker))
        })
    }

    pub(super) fn count_result(&mut self, worker: WorkerId) {
        self.shares.count_result(worker);
    }

    /// Logs each worker that has begun to lag, and now and then how fast each machine is working.
    pub(super) fn log(&mut self, is_lagging: impl Fn(WorkerId) -> bool) {
        for &worker in self.outboxes.keys() {
            if is_lagging(worker) && self.laggards.insert(worker) {
                let worker = self.shares.name(worker);
                info!(target: PROGRESS_LOG, worker, "worker is busy with other things; nobody waits for it");
            }
        }
        let elapsed = self.logged.elapsed();
        if self.logs_rates && elapsed >= self.log_every {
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
        let machines = authors.iter().map(|&worker| self.shares.author(worker));
        self.credited.extend(machines);
        self.shares.credit(authors, &self.cluster);
    }

    /// A machine with no threads only prepares the workers' tasks, which counts for nothing.
    pub(super) fn credit_local(&mut self, tasks: usize) {
        if self.cluster.local_threads > 0 {
            self.credit(&vec![LOCAL; tasks]);
        }
    }

    pub(super) fn take_shares(&mut self) -> Vec<Share> {
        self.logged = Instant::now();
        self.log_every = FIRST_LOG;
        self.credited.clear();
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
