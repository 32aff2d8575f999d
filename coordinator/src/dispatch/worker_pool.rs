//! The workers that a dispatcher has a stream to, and how much of the work each machine has done.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use tokio::sync::mpsc::UnboundedSender;
use tokio::task::JoinSet;
use tracing::{debug, info, warn};

use super::Author;
use super::outbox::{Outbox, Outgoing};
use super::streams::{EventSink, keep_streams_open};
use crate::fleet::{Peer, Profile};
use crate::log_targets::PROGRESS_LOG;
use crate::scheduler::{LOCAL, WorkerId};
use crate::{Cluster, Share};

const FIRST_LOG: Duration = Duration::from_secs(3);
const RAREST_LOG: Duration = Duration::from_secs(30);

/// This machine, or one stream to a worker.
pub(super) struct Member {
    author: Author,
    /// `None` for this machine, and once the stream has closed.
    outbox: Option<Outbox>,
    pub(super) threads: usize,
    pub(super) share: Share,
    /// Its results since the shares were last taken, used or not.
    pub(super) results: u64,
    /// Its results since the rates were last taken.
    recent: u64,
    /// Whether it has been logged as lagging.
    has_lagged: bool,
}

impl Member {
    fn new(id: Option<u64>, name: String, threads: usize, outbox: Option<Outbox>) -> Self {
        Self {
            author: Author(id),
            outbox,
            threads,
            share: Share { name, tasks: 0 },
            results: 0,
            recent: 0,
            has_lagged: false,
        }
    }
}

/// Dropping it hangs up on every worker.
pub(super) struct WorkerPool {
    /// The task that keeps the streams open, which is aborted when this is dropped.
    _connector: JoinSet<()>,
    cluster: Cluster,
    members: BTreeMap<WorkerId, Member>,
    /// The cluster's count of bans, when they were last acted on.
    bans: usize,
    /// Whose results have been used since the shares were last taken.
    pub(super) credited: BTreeSet<Author>,
    pub(super) has_had_any: bool,
    pub(super) logs_rates: bool,
    logged: Instant,
    log_every: Duration,
}

impl WorkerPool {
    pub(super) fn new(cluster: &Cluster, events: EventSink) -> Self {
        let mut connector = JoinSet::new();
        if let Some(fleet) = &cluster.fleet {
            connector.spawn_on(
                keep_streams_open(fleet.directory.subscribe(), events),
                &fleet.handle,
            );
        }
        let local = Member::new(None, Share::LOCAL.into(), cluster.local_threads, None);
        Self {
            _connector: connector,
            cluster: cluster.clone(),
            members: [(LOCAL, local)].into(),
            bans: 0,
            credited: BTreeSet::new(),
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
        let member = Member::new(Some(peer.id), name, *threads, Some(Outbox::new(orders)));
        self.members.insert(worker, member);
        // Its stream may have been opening while it was banned.
        self.bans = 0;
    }

    pub(super) fn remove(&mut self, worker: WorkerId, reason: &str) {
        if let Some(member) = self.members.get_mut(&worker)
            && member.outbox.take().is_some()
            && let Some((fleet, id)) = self.cluster.fleet_of(member.author)
            && fleet.mark_present(id, false)
        {
            warn!(worker = %member.share.name, reason, "worker left; its tasks will be redone");
        }
    }

    /// Bans the machine from the whole cluster.
    pub(super) fn ban(&self, author: Author, fault: &str) {
        let worker = self.name_of(author);
        if let Some((fleet, id)) = self.cluster.fleet_of(author)
            && fleet.ban(id, worker.unwrap_or_default())
        {
            warn!(worker, "worker {fault}; dropping it and redoing its work");
        }
    }

    pub(super) fn has_new_ban(&self) -> bool {
        self.cluster.bans() != self.bans
    }

    /// Hangs up on the machines that are banned, and returns every stream that they have had here.
    pub(super) fn close_banned(&mut self) -> Vec<WorkerId> {
        self.bans = self.cluster.bans();
        let banned = self
            .members
            .extract_if(.., |_, member| self.cluster.is_banned(member.author));
        banned.map(|(worker, _)| worker).collect()
    }

    pub(super) fn author(&self, worker: WorkerId) -> Author {
        self.members
            .get(&worker)
            .map_or(Author(None), |member| member.author)
    }

    pub(super) fn name_of(&self, author: Author) -> Option<&str> {
        let member = self.members.values().find(|own| own.author == author)?;
        Some(&member.share.name)
    }

    /// The machines that take tasks now.
    pub(super) fn present(&self) -> impl Iterator<Item = (WorkerId, &Member)> {
        let members = self
            .members
            .iter()
            .map(|(&worker, member)| (worker, member));
        members.filter(|&(worker, member)| {
            member.threads > 0 && (worker == LOCAL || member.outbox.is_some())
        })
    }

    pub(super) fn outbox(&mut self, worker: WorkerId) -> Option<&mut Outbox> {
        self.members.get_mut(&worker)?.outbox.as_mut()
    }

    pub(super) fn flush(&mut self) {
        let outboxes = self.members.values_mut().flat_map(|own| &mut own.outbox);
        outboxes.for_each(Outbox::flush);
    }

    pub(super) fn count_result(&mut self, worker: WorkerId) {
        if let Some(member) = self.members.get_mut(&worker) {
            member.results += 1;
            member.recent += 1;
        }
    }

    /// Counts tasks as the worker's, here and in the cluster's totals.
    pub(super) fn credit(&mut self, worker: WorkerId, tasks: u64) {
        if let Some(member) = self.members.get_mut(&worker) {
            member.share.tasks += tasks;
            self.credited.insert(member.author);
            self.cluster.credit(member.author, tasks);
        }
    }

    /// The shares since the last call, with a worker that rejoined listed once. Then forgets the
    /// workers that are no longer present.
    pub(super) fn take_shares(&mut self) -> Vec<Share> {
        self.logged = Instant::now();
        self.log_every = FIRST_LOG;
        self.credited.clear();
        let mut shares = Vec::new();
        self.members.retain(|&worker, member| {
            member.share.clone().add_to(&mut shares);
            member.share.tasks = 0;
            member.results = 0;
            member.recent = 0;
            worker == LOCAL || member.outbox.is_some()
        });
        shares.retain(|share| !share.is_local() || self.cluster.local_threads > 0);
        shares
    }

    /// Logs each worker that has begun to lag, and now and then how fast each machine is working.
    pub(super) fn log(&mut self, is_lagging: impl Fn(WorkerId) -> bool) {
        for (&worker, member) in &mut self.members {
            if member.outbox.is_some() && !member.has_lagged && is_lagging(worker) {
                member.has_lagged = true;
                info!(target: PROGRESS_LOG, worker = member.share.name, "worker is busy with other things; nobody waits for it");
            }
        }
        let elapsed = self.logged.elapsed();
        if self.logs_rates && elapsed >= self.log_every {
            let rates = self.take_rates(elapsed);
            if self.members.values().any(|member| member.outbox.is_some()) {
                info!("machines: {rates}");
            }
            // A long job is reported less often.
            self.logged = Instant::now();
            self.log_every = (2 * self.log_every).min(RAREST_LOG);
        }
    }

    /// The busiest machines' rates and shares since the last call, which was `elapsed` ago.
    fn take_rates(&mut self, elapsed: Duration) -> String {
        const SHOWN: usize = 8;

        let recent = self
            .members
            .values_mut()
            .map(|member| (std::mem::take(&mut member.recent), &member.share.name));
        let mut recent = Vec::from_iter(recent.filter(|&(results, _)| results > 0));
        if recent.is_empty() {
            return "all are in long tasks".into();
        }
        recent.sort_by_key(|&(results, _)| Reverse(results));
        let total: u64 = recent.iter().map(|(results, _)| results).sum();
        let mut parts = Vec::from_iter(recent.iter().take(SHOWN).map(|&(results, name)| {
            let rate = results as f64 / elapsed.as_secs_f64();
            let decimals = usize::from(rate < 10.0);
            format!(
                "{name} {rate:.decimals$} tasks/s ({}%)",
                100 * results / total
            )
        }));
        if recent.len() > SHOWN {
            parts.push(format!("and {} more", recent.len() - SHOWN));
        }
        parts.join(", ")
    }
}
