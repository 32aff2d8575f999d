//! Finds workers and stays connected to them.

mod address_book;
mod dial;
mod roster;
mod scout;
mod status;

use std::path::PathBuf;
use std::sync::Arc;

use drop7_proto::JoinCode;
use tokio::runtime::{Handle, Runtime};
use tokio::sync::watch;

pub(crate) use dial::Contact;
pub(crate) use roster::Roster;
use scout::Scout;
pub use status::{Profile, Trouble, WorkerStatus};

/// Where to look for workers. With no names and no code, nothing touches the network.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reach {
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
    scout: Arc<Scout>,
}

impl Fleet {
    /// Starts looking in the background, if `reach` gives anywhere to look.
    pub(crate) fn start(reach: Reach) -> std::io::Result<Option<Self>> {
        let Reach { names, code, address_book } = reach;
        if names.is_empty() && code.is_none() {
            return Ok(None);
        }
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let unresolved = names.iter().map(|name| (name.clone(), false)).collect();
        let scout = Arc::new(Scout {
            roster: watch::Sender::new(Roster { unresolved, ..Roster::default() }),
            tls: code.as_ref().map(JoinCode::client_tls),
            address_book: address_book.filter(|_| code.is_some()),
            warned: Default::default(),
        });
        if names.is_empty() {
            let _context = runtime.enter();
            scout.recall();
            runtime.spawn(Arc::clone(&scout).browse());
        }
        for name in names {
            runtime.spawn(Arc::clone(&scout).follow_name(name));
        }
        Ok(Some(Self { handle: runtime.handle().clone(), runtime: Some(runtime), scout }))
    }

    pub(crate) fn handle(&self) -> &Handle {
        &self.handle
    }

    pub(crate) fn roster(&self) -> watch::Receiver<Roster> {
        self.scout.roster.subscribe()
    }

    pub(crate) fn statuses(&self) -> Vec<WorkerStatus> {
        self.scout.roster.borrow().statuses(true)
    }

    /// Whether every address known so far has answered or failed.
    pub(crate) fn is_settled(&self) -> bool {
        self.scout.roster.borrow().is_settled()
    }

    pub(crate) fn expel(&self, id: u64) {
        self.scout.roster.send_modify(|roster| {
            roster.expelled.insert(id);
        });
    }

    pub(crate) fn credit(&self, id: u64, tasks: u64) {
        self.scout.roster.send_if_modified(|roster| {
            *roster.tasks.entry(id).or_default() += tasks;
            false
        });
    }
}

impl Drop for Fleet {
    fn drop(&mut self) {
        for name in self.scout.roster.borrow().awaited() {
            tracing::warn!(target: crate::TROUBLE_LOG, "worker {name} had not answered by the end; it may be unreachable");
        }
        // A name look-up cannot be cancelled, so it is not waited for.
        if let Some(runtime) = self.runtime.take() {
            runtime.shutdown_background();
        }
    }
}
