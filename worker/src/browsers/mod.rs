//! Browser tabs that lend their cores. A coordinator sees each as a worker of its own, so it races
//! a slow one, and can take out all the work of one that lies.

mod checker;
mod loan;
mod messages;
mod socket;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use axum::extract::{Path, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::routing::get;
use drop7_net::{Guard, Token, serve_http};
use drop7_pool::Machine;
use drop7_proto::ListenError;
use drop7_proto::v1::Description;
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc};

use crate::networks::Networks;
use checker::Checker;
use loan::Account;
pub(crate) use loan::Loan;
use messages::ToTab;

/// The largest message from a tab. It holds the longest game of self-play.
const MAX_MESSAGE_BYTES: usize = 2 << 20;

/// A bound port, on which those who have the token get the page.
pub struct BrowserPort {
    /// The port.
    pub listener: std::net::TcpListener,
    /// The secret in the page's link.
    pub token: Token,
}

impl BrowserPort {
    /// Serves it in the background.
    pub(crate) fn serve(
        self,
        tabs: &Arc<Tabs>,
        networks: &Arc<Mutex<Networks>>,
    ) -> Result<(), ListenError> {
        let address = self.listener.local_addr().expect("it is bound");
        let refused = |error| ListenError::Bind(address, error);
        self.listener.set_nonblocking(true).map_err(refused)?;
        let listener = tokio::net::TcpListener::from_std(self.listener).map_err(refused)?;
        let tabs = Arc::clone(tabs);
        let lend = async move |upgrade: WebSocketUpgrade| {
            let upgrade = upgrade
                .max_message_size(MAX_MESSAGE_BYTES)
                .max_frame_size(MAX_MESSAGE_BYTES);
            upgrade.on_upgrade(|socket| socket::serve(socket, tabs))
        };
        let networks = Arc::clone(networks);
        let network = async move |Path(hash): Path<String>| {
            let hash = data_encoding::HEXLOWER
                .decode(hash.as_bytes())
                .unwrap_or_default();
            networks
                .lock()
                .get(&hash)
                .map(<[u8]>::to_vec)
                .ok_or(StatusCode::NOT_FOUND)
        };
        let routes = drop7_page::routes(drop7_page::LENDER)
            .route("/lend", get(lend))
            .route("/network/{hash}", get(network));
        let guard = Guard {
            token: Some(self.token),
            command: "worker",
        };
        tokio::spawn(serve_http(listener, guard.around(routes)));
        tracing::info!(browsers = %address, "serving the page for browsers");
        Ok(())
    }
}

/// The tabs that are connected.
pub(crate) struct Tabs {
    /// What a tab's description starts from.
    host: Description,
    machine: Arc<Machine>,
    connected: Mutex<BTreeMap<u64, Arc<Tab>>>,
    /// One for each connection, whether or not it has said who it is.
    places: Semaphore,
}

impl Tabs {
    pub(crate) fn new(host: &Description, machine: &Arc<Machine>) -> Self {
        Self {
            host: host.clone(),
            machine: Arc::clone(machine),
            connected: Mutex::default(),
            places: Semaphore::new(drop7_proto::MAX_TABS),
        }
    }

    pub(crate) fn descriptions(&self) -> Vec<Description> {
        self.connected
            .lock()
            .values()
            .map(|tab| tab.description.clone())
            .collect()
    }

    pub(crate) fn get(&self, id: u64) -> Option<Arc<Tab>> {
        self.connected.lock().get(&id).cloned()
    }
}

/// One connected tab.
pub(crate) struct Tab {
    description: Description,
    /// A permit for each stream of orders that it may have.
    pub(crate) streams: Arc<Semaphore>,
    /// A tab that does not read these is dropped within seconds.
    outbox: mpsc::UnboundedSender<ToTab>,
    /// By stream.
    accounts: Mutex<HashMap<u32, Account>>,
    checker: Checker,
}
