//! Finds workers and stays connected to them.

mod address_book;
mod dial;
mod directory;
mod discovery;
mod status;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::mpsc;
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
    pub(crate) handle: Handle,
    pub(crate) directory: watch::Sender<Directory>,
    present: Mutex<HashSet<u64>>,
    /// Each closes when a worker has been told to dismiss a tab.
    dismissals: Mutex<Vec<mpsc::Receiver<()>>>,
    started: Instant,
}

impl Fleet {
    /// Starts looking in the background, if `options` gives anywhere to look.
    pub(crate) fn start(options: DiscoveryOptions) -> std::io::Result<Option<Self>> {
        if options.names.is_empty() && options.code.is_none() {
            return Ok(None);
        }
        let runtime = tokio::runtime::Builder::new_multi_thread()
            .worker_threads(1)
            .enable_all()
            .build()?;
        let context = runtime.enter();
        let directory = Discovery::start(options);
        drop(context);
        Ok(Some(Self {
            handle: runtime.handle().clone(),
            runtime: Some(runtime),
            directory,
            present: Mutex::default(),
            dismissals: Mutex::default(),
            started: Instant::now(),
        }))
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
        let host = self.directory.borrow().host_of_tab(id);
        let is_new = self
            .directory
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

    pub(crate) fn credit(&self, id: u64, tasks: u64) {
        self.directory.send_if_modified(|directory| {
            *directory.tasks.entry(id).or_default() += tasks;
            false
        });
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        for name in self.directory.borrow().awaited() {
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
