//! The background tasks that find addresses and keep trying them.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_proto::{JoinCode, MDNS_SERVICE};
use drop7_storage::Document;
use drop7_text::printable;
use mdns_sd::{IfKind, ServiceDaemon, ServiceEvent};
use parking_lot::Mutex;
use tokio::sync::watch;
use tokio::time::sleep;
use tonic::transport::ClientTlsConfig;
use tracing::warn;

use super::DiscoveryOptions;
use super::address_book::AddressBook;
use super::dial::{Peer, dial, refresh};
use super::directory::{Directory, Entry, Origin};
use super::status::WorkerError;

/// More addresses than this are ignored.
const MAX_ADDRESSES: usize = 4096;
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LAST_RETRY: Duration = Duration::from_secs(2);
/// How often names are looked up again, and workers asked again who they are.
const REFRESH: Duration = Duration::from_secs(1);
/// A name's old address is dropped after this long. Others are kept: the machine may wake.
const FORGET_AFTER: Duration = Duration::from_secs(30);

pub(super) struct Discovery {
    directory: watch::Sender<Directory>,
    tls: Option<ClientTlsConfig>,
    address_book: Option<PathBuf>,
    warned: Mutex<HashSet<(String, WorkerError)>>,
}

impl Discovery {
    /// Spawns the tasks on the current runtime, and returns the directory that they keep.
    pub(super) fn start(options: DiscoveryOptions) -> watch::Sender<Directory> {
        let DiscoveryOptions {
            names,
            code,
            address_book,
        } = options;
        let discovery = Arc::new(Self {
            directory: watch::Sender::new(Directory {
                unresolved: names.iter().map(|name| (name.clone(), false)).collect(),
                ..Directory::default()
            }),
            tls: code.as_ref().map(JoinCode::client_tls),
            address_book: code.and(address_book),
            warned: Mutex::default(),
        });
        discovery.add_remembered(names.is_empty());
        if names.is_empty() {
            tokio::spawn(Arc::clone(&discovery).browse());
        }
        for name in names {
            tokio::spawn(Arc::clone(&discovery).follow_name(name));
        }
        discovery.directory.clone()
    }

    async fn follow_name(self: Arc<Self>, name: String) {
        loop {
            let found: Vec<SocketAddr> = tokio::net::lookup_host(&name)
                .await
                .into_iter()
                .flatten()
                .collect();
            for &address in &found {
                self.add_address(address, Origin::Named(name.clone()));
            }
            let is_news = self
                .directory
                .send_if_modified(|directory| match found.is_empty() {
                    true => directory.unresolved.insert(name.clone(), true) != Some(true),
                    false => directory.unresolved.remove(&name).is_some(),
                });
            if is_news {
                self.warn_of_unusable();
            }
            sleep(REFRESH).await;
        }
    }

    /// Learns the remembered workers' names. If it `dials` them, it also tries their addresses.
    fn add_remembered(self: &Arc<Self>, dials: bool) {
        match self
            .address_book
            .as_deref()
            .map(AddressBook::load_if_present)
        {
            Some(Ok(Some(book))) => {
                for (address, entry) in book.workers {
                    let name = printable(&entry.name, 64);
                    self.directory
                        .send_modify(|own| drop(own.last_names.insert(address, name.clone())));
                    if dials {
                        self.add_address(address, Origin::Remembered(name));
                    }
                }
            }
            Some(Err(error)) => {
                warn!(%error, "cannot read the remembered workers; delete that file")
            }
            _ => {}
        }
    }

    async fn browse(self: Arc<Self>) {
        let browsing = ServiceDaemon::new().and_then(|daemon| {
            daemon.disable_interface(IfKind::IPv6)?;
            Ok((daemon.browse(MDNS_SERVICE)?, Browser(daemon)))
        });
        let (events, _browser) = match browsing {
            Ok(browsing) => browsing,
            Err(error) => return warn!(%error, "cannot look for workers over mDNS; use --worker"),
        };
        while let Ok(event) = events.recv_async().await {
            if let ServiceEvent::ServiceResolved(service) = event {
                for ip in service.get_addresses_v4() {
                    self.add_address(
                        (ip, service.port).into(),
                        Origin::Discovered(service.fullname.clone()),
                    );
                }
            }
        }
    }

    fn add_address(self: &Arc<Self>, address: SocketAddr, origin: Origin) {
        let is_new = self.directory.send_if_modified(|directory| {
            if let Some(entry) = directory.entries.get_mut(&address) {
                entry.origin = origin;
                entry.seen = Instant::now();
                return false;
            }
            let entry = Entry {
                origin,
                seen: Instant::now(),
                reached: None,
            };
            directory.entries.len() < MAX_ADDRESSES
                && directory.entries.insert(address, entry).is_none()
        });
        if is_new {
            tokio::spawn(Arc::clone(self).monitor(address));
        }
    }

    /// Dials an address, watches it while it answers, and dials again when it stops.
    async fn monitor(self: Arc<Self>, address: SocketAddr) {
        let mut retry = FIRST_RETRY;
        loop {
            let reached = dial(address, self.tls.as_ref()).await;
            if !self.note(address, reached.clone()) {
                return;
            }
            if let Ok(peer) = reached {
                self.remember(&peer);
                retry = FIRST_RETRY;
                // The first call also paid for the handshake, so the round trip is taken again.
                while let Some(fresh) = refresh(&peer).await {
                    self.note(address, Ok(fresh));
                    sleep(REFRESH).await;
                }
            }
            sleep(retry).await;
            retry = (retry * 2).min(LAST_RETRY);
        }
    }

    /// Returns whether the address is still worth trying.
    fn note(&self, address: SocketAddr, reached: Result<Peer, WorkerError>) -> bool {
        let mut is_kept = false;
        let is_news = self.directory.send_if_modified(|directory| {
            let Some(entry) = directory.entries.get_mut(&address) else {
                return false;
            };
            if let Ok(peer) = &reached {
                directory
                    .last_names
                    .insert(address, peer.profile.name.clone());
                entry.seen = Instant::now();
            }
            let state = |reached: &Result<Peer, WorkerError>| {
                reached
                    .as_ref()
                    .map(|peer| {
                        Vec::from_iter(peer.with_tabs().map(|own| (own.id, own.is_on_battery)))
                    })
                    .map_err(|&error| error)
            };
            let is_news = entry.reached.as_ref().map(state) != Some(state(&reached));
            entry.reached = Some(reached);
            is_kept =
                !matches!(entry.origin, Origin::Named(_)) || entry.seen.elapsed() < FORGET_AFTER;
            if !is_kept {
                directory.entries.remove(&address);
                directory.last_names.remove(&address);
            }
            is_news
        });
        if is_news {
            self.warn_of_unusable();
        }
        is_kept
    }

    fn remember(&self, peer: &Peer) {
        let Some(path) = &self.address_book else {
            return;
        };
        if let Err(error) = AddressBook::remember(path, peer.address, &peer.profile.name) {
            warn!(%error, "cannot remember this worker's address");
        }
    }

    fn warn_of_unusable(&self) {
        let statuses = self.directory.borrow().statuses(false);
        for status in statuses {
            let is_news =
                |&error: &WorkerError| self.warned.lock().insert((status.address.clone(), error));
            if let Some(error) = status.trouble.filter(is_news) {
                warn!(target: crate::log_targets::UNUSABLE_WORKER_LOG, "cannot use worker {}: {error}; {}", status.address, error.remedy());
            }
        }
    }
}

/// Stops the mDNS thread when dropped.
struct Browser(ServiceDaemon);

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.0.shutdown();
    }
}
