//! drop7's gRPC protocol: the messages, and channel security.
//!
//! Without the default `grpc` feature it is the messages alone, and builds for a browser. Only
//! [`JoinCode`] is promised to stay.
//! Other programs should generate their own code from the `.proto` files.

#[cfg(feature = "grpc")]
mod net;
#[cfg(all(test, feature = "grpc"))]
mod released;

/// The messages and services of `drop7.v1`.
#[allow(missing_docs, clippy::all)]
pub mod v1 {
    include!(concat!(env!("OUT_DIR"), "/drop7.v1.rs"));
}

use std::time::Duration;

#[cfg(feature = "grpc")]
pub use net::*;

/// The protocol's version.
pub const PROTOCOL: u32 = 1;

/// Where a worker listens unless told otherwise.
pub const WORKER_PORT: u16 = 7707;

/// What workers advertise over mDNS.
pub const MDNS_SERVICE: &str = "_drop7._tcp.local.";

/// The metadata that names the browser tab which a stream of orders is for.
pub const TAB_METADATA: &str = "drop7-tab";

/// The most browser tabs that one worker takes.
pub const MAX_TABS: usize = 64;

/// The most unfinished tasks that one stream of orders may hold.
pub const MAX_BACKLOG: usize = 4096;

/// The largest message to a worker. It holds any network.
pub const MAX_ORDER_BYTES: usize = 25_000_000;

/// The most that may be on its way in one stream. A ping waits behind it: 0.7 s at 3 Mbit/s.
pub const STREAM_WINDOW_BYTES: u32 = 256 << 10;

/// A closed lid sends no FIN, so both ends ping this often…
pub const PING_EVERY: Duration = Duration::from_secs(1);

/// …and hang up if a ping goes unanswered for this long.
pub const PING_TIMEOUT: Duration = Duration::from_secs(3);

/// Why a message cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct BadMessage(pub String);
