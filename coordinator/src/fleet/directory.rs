//! Every address that is being tried, and how that is going.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Instant;

use drop7_proto::v1::worker_client::WorkerClient;
use tonic::transport::Channel;

use super::dial::Peer;
use super::status::{WorkerError, WorkerStatus};

/// How an address came to be known, with the name that it came under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Named(String),
    Discovered(String),
    Remembered(String),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) origin: Origin,
    /// When it was last named or discovered, or last answered.
    pub(super) seen: Instant,
    /// `None` until the first dial ends.
    pub(super) reached: Option<Result<Peer, WorkerError>>,
}

#[derive(Debug, Default)]
pub(crate) struct Directory {
    pub(super) entries: BTreeMap<SocketAddr, Entry>,
    /// Names with no address: `true` once a look-up has failed.
    pub(super) unresolved: BTreeMap<String, bool>,
    /// The name that last answered at each address.
    pub(super) last_names: BTreeMap<SocketAddr, String>,
    /// The names of the workers that gave wrong results, by id.
    pub(crate) banned: BTreeMap<u64, String>,
    /// The tasks that each worker has done, by id.
    pub(super) tasks: BTreeMap<u64, u64>,
}

impl Directory {
    /// One peer for each worker, the quickest if it has several addresses.
    fn peers(&self) -> impl Iterator<Item = &Peer> {
        let mut by_id: BTreeMap<u64, &Peer> = BTreeMap::new();
        let reached = self
            .entries
            .values()
            .filter_map(|entry| entry.reached.as_ref()?.as_ref().ok());
        for peer in reached.flat_map(Peer::with_tabs) {
            let kept = by_id.entry(peer.id).or_insert(peer);
            if peer.profile.round_trip_ms * 2.0 < kept.profile.round_trip_ms {
                *kept = peer;
            }
        }
        by_id.into_values()
    }

    /// The worker through which that tab is reached, if it is one.
    pub(super) fn host_of_tab(&self, id: u64) -> Option<WorkerClient<Channel>> {
        let tab = self.peers().find(|peer| peer.id == id && peer.is_tab)?;
        Some(tab.client.clone())
    }

    fn error_of(&self, peer: &Peer) -> Option<WorkerError> {
        let is_banned = self.banned.contains_key(&peer.id);
        (!peer.is_compatible)
            .then_some(WorkerError::OtherVersion)
            .or(is_banned.then_some(WorkerError::WrongResults))
            .or(peer.is_on_battery.then_some(WorkerError::OnBattery))
    }

    pub(crate) fn usable(&self) -> impl Iterator<Item = &Peer> {
        self.peers()
            .filter(|peer| peer.profile.threads > 0 && self.error_of(peer).is_none())
    }

    /// The named workers that have neither answered nor failed yet.
    pub(super) fn awaited(&self) -> BTreeSet<&str> {
        let names = self
            .unresolved
            .iter()
            .filter(|&(_, &has_failed)| !has_failed)
            .map(|(name, _)| &**name);
        let dialled =
            self.entries
                .values()
                .filter_map(|entry| match (&entry.origin, &entry.reached) {
                    (Origin::Named(name), None) => Some(&**name),
                    _ => None,
                });
        names.chain(dialled).collect()
    }

    /// Whether every address known so far has answered or failed.
    pub(crate) fn is_settled(&self) -> bool {
        self.awaited().is_empty() && self.entries.values().all(|entry| entry.reached.is_some())
    }

    /// One status for each worker. A remembered address that no longer answers is usually just a
    /// machine that is off, so it is listed only `with_offline`.
    pub(crate) fn statuses(&self, with_offline: bool) -> Vec<WorkerStatus> {
        let status =
            |address: String, peer: Option<&Peer>, error: Option<WorkerError>| WorkerStatus {
                address,
                profile: peer.map(|peer| peer.profile.clone()),
                last_name: None,
                trouble: error,
                remedy: error.map(WorkerError::remedy),
                tasks: peer
                    .and_then(|peer| self.tasks.get(&peer.id))
                    .copied()
                    .unwrap_or(0),
            };
        let reached = self
            .peers()
            .map(|peer| status(peer.address.to_string(), Some(peer), self.error_of(peer)));
        let mut statuses = Vec::from_iter(reached);
        for (address, entry) in &self.entries {
            let Some(Err(error)) = entry.reached else {
                continue;
            };
            let is_offline =
                matches!(entry.origin, Origin::Remembered(_)) && error == WorkerError::Unreachable;
            if (with_offline || !is_offline) && !self.has_better_address(address, entry, error) {
                statuses.push(WorkerStatus {
                    last_name: self.last_names.get(address).cloned(),
                    ..status(address.to_string(), None, Some(error))
                });
            }
        }
        for (name, &has_failed) in &self.unresolved {
            if has_failed {
                statuses.push(status(name.clone(), None, Some(WorkerError::UnknownName)));
            }
        }
        statuses.sort_by(|a, b| a.address.cmp(&b.address).then(a.name().cmp(&b.name())));
        statuses
    }

    /// Whether another address, which seems to be the same worker's, got further or still may.
    fn has_better_address(&self, address: &SocketAddr, entry: &Entry, error: WorkerError) -> bool {
        let is_same_worker = |other_address: &SocketAddr, other: &Entry| match &entry.origin {
            // A name's other addresses in one family are other workers.
            Origin::Named(_) => {
                other.origin == entry.origin && other_address.is_ipv4() != address.is_ipv4()
            }
            Origin::Discovered(_) => other.origin == entry.origin,
            Origin::Remembered(name) => {
                matches!(&other.reached, Some(Ok(peer)) if peer.profile.name == *name)
            }
        };
        error == WorkerError::Unreachable
            && self.entries.iter().any(|(other_address, other)| {
                !matches!(other.reached, Some(Err(WorkerError::Unreachable)))
                    && is_same_worker(other_address, other)
            })
    }
}
