//! Ports on which no client can hold on to anything, and pages that only the invited can open.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod connection;
mod guard;
mod http;

use std::time::Duration;

pub use connection::GrpcConnection;
pub use guard::{Guard, Token};
pub use http::serve_http;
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
