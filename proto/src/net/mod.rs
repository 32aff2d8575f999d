//! Channels and ports: join codes, TLS, and servers on which no client can hold on to anything.

mod address;
mod code;
mod connection;
mod guard;
mod http;
mod listen;
pub mod patch;
mod tls;

use std::time::Duration;

pub use code::{BadJoinCode, JoinCode};
pub use guard::{Guard, Token};
pub use http::serve_http;
pub use listen::{GrpcListener, ListenError};
use tokio::net::{TcpListener, TcpStream};

/// How long a client may take over a request's head, over its body, or over reading any of the answer.
const CLIENT_PATIENCE: Duration = Duration::from_secs(10);

/// The next connection. With no file descriptors left it waits for one, instead of spinning.
async fn accept(listener: &TcpListener) -> TcpStream {
    loop {
        match listener.accept().await {
            Ok((stream, _)) if stream.set_nodelay(true).is_ok() => return stream,
            Ok(_) => {}
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
    }
}

/// The encoded descriptors of the `.proto` files, which reflection serves.
pub(crate) const DESCRIPTORS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/descriptors.bin"));

impl From<crate::BadMessage> for tonic::Status {
    fn from(error: crate::BadMessage) -> Self {
        Self::invalid_argument(error.0)
    }
}
pub use address::{Address, parse_worker};
