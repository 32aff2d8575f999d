//! Browser tabs that lend their cores. A coordinator sees each as a worker of its own, so it backs up
//! a slow one, checks it, and can take out all the work of one that is wrong.

mod messages;
mod socket;
mod tab_runner;

use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use axum::extract::{ConnectInfo, Path, WebSocketUpgrade};
use axum::http::StatusCode;
use axum::routing::get;
use drop7_proto::v1::Description;
use drop7_proto::{Guard, ListenError, Token, serve_http};
use messages::ToTab;
use parking_lot::Mutex;
use tab_runner::StreamState;
pub(crate) use tab_runner::TabRunner;
use tokio::sync::{Notify, Semaphore, mpsc};

use crate::networks::Networks;

/// The largest message from a tab. It holds the longest game of self-play.
const MAX_MESSAGE_BYTES: usize = 2 << 20;

/// A bound port, on which those who have the token get the page.
pub struct BrowserPort {
    /// The port.
    pub listener: std::net::TcpListener,
    /// The secret in the page's link.
    pub token: Token,
    /// Serves the page on which a device lends its cores.
    pub page: axum::Router,
}

impl BrowserPort {
    /// Serves it in the background.
    pub(crate) fn serve(
        self,
        tabs: Arc<Tabs>,
        networks: Arc<Mutex<Networks>>,
    ) -> Result<(), ListenError> {
        let address = self.listener.local_addr().expect("it is bound");
        let refused = |error| ListenError::Bind(address, error);
        self.listener.set_nonblocking(true).map_err(refused)?;
        let listener = tokio::net::TcpListener::from_std(self.listener).map_err(refused)?;
        let lend = async move |ConnectInfo(peer): ConnectInfo<SocketAddr>,
                               upgrade: WebSocketUpgrade| {
            let upgrade = upgrade
                .max_message_size(MAX_MESSAGE_BYTES)
                .max_frame_size(MAX_MESSAGE_BYTES);
            upgrade.on_upgrade(move |socket| socket::serve(socket, peer.ip().to_canonical(), tabs))
        };
        let network = async move |Path(hash): Path<String>| {
            let hash = data_encoding::HEXLOWER
                .decode(hash.as_bytes())
                .unwrap_or_default();
            networks
                .lock()
                .get(&hash)
                .cloned()
                .ok_or(StatusCode::NOT_FOUND)
        };
        let routes = self
            .page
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
    connected: Mutex<BTreeMap<u64, Arc<Tab>>>,
    /// Turns a device's address into its tabs' ids.
    ids: RandomState,
    /// The addresses of the devices that gave wrong results.
    dismissed: Mutex<HashSet<IpAddr>>,
    /// One for each connection, whether or not it has said who it is.
    places: Semaphore,
}

impl Tabs {
    pub(crate) fn new(host: &Description) -> Self {
        Self {
            host: host.clone(),
            connected: Mutex::default(),
            ids: RandomState::new(),
            dismissed: Mutex::default(),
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

    /// Adds a tab under its device's first free id. So one that reconnects has its old id, and
    /// answers for its earlier work.
    fn connect(&self, mut tab: Tab) -> Arc<Tab> {
        let mut connected = self.connected.lock();
        let mut ids = (0_u32..).map(|place| self.ids.hash_one((tab.device, place)));
        let id = ids.find(|id| !connected.contains_key(id));
        tab.description.id = id.expect("ids never run out");
        Arc::clone(connected.entry(tab.description.id).or_insert(Arc::new(tab)))
    }

    /// Drops a tab that gave a wrong result.
    pub(crate) fn dismiss(&self, id: u64) {
        if let Some(tab) = self.get(id) {
            tab.dismissal.notify_one();
        }
    }
}

/// One connected tab.
pub(crate) struct Tab {
    description: Description,
    device: IpAddr,
    /// A permit for each stream of orders that it may have.
    pub(crate) streams: Arc<Semaphore>,
    /// A tab that does not read these is dropped within seconds.
    outbox: mpsc::UnboundedSender<ToTab>,
    /// By stream.
    stream_states: Mutex<HashMap<u32, StreamState>>,
    dismissal: Notify,
}
