//! Finds workers and stays connected to them.

mod address_book;
mod dial;
mod directory;
mod discovery;
mod status;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

pub(crate) use dial::Peer;
pub(crate) use directory::Directory;
use discovery::Discovery;
use drop7_proto::JoinCode;
use drop7_proto::v1::DismissRequest;
use parking_lot::Mutex;
pub use status::{Profile, WorkerError, WorkerStatus};
use tokio::runtime::{Handle, Runtime};
use tokio::sync::watch;

/// The time in which the workers that were already running answer.
const YOUTH: Duration = Duration::from_secs(2);
/// How long a process that is ending waits to have a wrong tab dismissed.
const DISMISSAL_PATIENCE: Duration = Duration::from_secs(1);

/// Where to look for workers. With no names and no code, nothing touches the network.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct DiscoveryOptions {
    /// `HOST:PORT`s, each of which may resolve to many workers. Giving any turns discovery off.
    pub names: Vec<String>,
    /// The household's code. It turns on mutual TLS, and discovery.
    pub code: Option<JoinCode>,
    /// The file that remembers workers' addresses, if there is a code.
    pub address_book: Option<PathBuf>,
}

pub(crate) struct Fleet {
    runtime: Option<Runtime>,
    handle: Handle,
    discovery: Arc<Discovery>,
    present: Mutex<HashSet<u64>>,
    /// Each closes when a worker has been told to dismiss a tab.
    dismissals: Mutex<Vec<mpsc::Receiver<()>>>,
    started: Instant,
}

impl Fleet {
    /// Starts looking in the background, if `options` gives anywhere to look.
    pub(crate) fn start(options: DiscoveryOptions) -> std::io::Result<Option<Self>> {
        let DiscoveryOptions {
            names,
            code,
            address_book,
        } = options;
        if names.is_empty() && code.is_none() {
            return Ok(None);
        }
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let unresolved = names.iter().map(|name| (name.clone(), false)).collect();
        let discovery = Arc::new(Discovery {
            directory: watch::Sender::new(Directory {
                unresolved,
                ..Directory::default()
            }),
            tls: code.as_ref().map(JoinCode::client_tls),
            address_book: address_book.filter(|_| code.is_some()),
            warned: Default::default(),
        });
        let context = runtime.enter();
        discovery.add_remembered(names.is_empty());
        drop(context);
        if names.is_empty() {
            runtime.spawn(Arc::clone(&discovery).browse());
        }
        for name in names {
            runtime.spawn(Arc::clone(&discovery).follow_name(name));
        }
        Ok(Some(Self {
            handle: runtime.handle().clone(),
            runtime: Some(runtime),
            discovery,
            present: Mutex::default(),
            dismissals: Mutex::default(),
            started: Instant::now(),
        }))
    }

    pub(crate) fn handle(&self) -> &Handle {
        &self.handle
    }

    pub(crate) fn directory(&self) -> watch::Receiver<Directory> {
        self.discovery.directory.subscribe()
    }

    pub(crate) fn statuses(&self) -> Vec<WorkerStatus> {
        self.discovery.directory.borrow().statuses(true)
    }

    /// Whether every address known so far has answered or failed.
    pub(crate) fn is_settled(&self) -> bool {
        self.discovery.directory.borrow().is_settled()
    }

    /// Notes that a worker has joined a search, or left one. Returns whether that is news: every
    /// search opens a stream of its own, and only the first to see a change should log it.
    pub(crate) fn mark_present(&self, id: u64, is_present: bool) -> bool {
        let mut present = self.present.lock();
        if is_present {
            present.insert(id)
        } else {
            present.remove(&id)
        }
    }

    /// Whether the first workers are still being reached.
    pub(crate) fn is_young(&self) -> bool {
        self.started.elapsed() < YOUTH
    }

    /// Returns whether the ban is new. A tab's worker is told, so that the device stays out.
    pub(crate) fn ban(&self, id: u64, name: &str) -> bool {
        let directory = &self.discovery.directory;
        let host = directory.borrow().host_of_tab(id);
        let is_new = directory
            .send_if_modified(|directory| directory.banned.insert(id, name.into()).is_none());
        if let Some(mut host) = host.filter(|_| is_new) {
            let (told, dismissal) = mpsc::channel();
            self.dismissals.lock().push(dismissal);
            self.handle.spawn(async move {
                let _ = host.dismiss(DismissRequest { tab: id }).await;
                let _ = told.send(());
            });
        }
        is_new
    }

    pub(crate) fn bans(&self) -> usize {
        self.discovery.directory.borrow().banned.len()
    }

    pub(crate) fn banned_names(&self) -> Vec<String> {
        self.discovery
            .directory
            .borrow()
            .banned
            .values()
            .cloned()
            .collect()
    }

    pub(crate) fn is_banned(&self, id: u64) -> bool {
        self.discovery.directory.borrow().banned.contains_key(&id)
    }

    pub(crate) fn credit(&self, id: u64, tasks: u64) {
        self.discovery.directory.send_if_modified(|directory| {
            *directory.tasks.entry(id).or_default() += tasks;
            false
        });
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        for name in self.discovery.directory.borrow().awaited() {
            tracing::warn!(target: crate::log_targets::UNUSABLE_WORKER_LOG, "the work ended before worker {name} answered; `drop7 status` shows whether it is unreachable");
        }
        let deadline = Instant::now() + DISMISSAL_PATIENCE;
        for dismissal in self.dismissals.get_mut() {
            let _ = dismissal.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        }
        // A name look-up cannot be cancelled, so it is not waited for.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
