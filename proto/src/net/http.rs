//! An HTTP port on which no client can hold on to anything.

use std::collections::VecDeque;

use axum::extract::{ConnectInfo, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::IntoResponse;
use axum::{Extension, Router};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::task::{AbortHandle, JoinSet};
use tokio_io_timeout::TimeoutStream;
use tower_layer::Layer;

use super::{CLIENT_PATIENCE, accept};

/// Half of the files that macOS lets a process open. One more closes the oldest.
const MAX_CONNECTIONS: usize = 128;

/// Serves `routes` until this is dropped. A handler must answer quickly, if only with a stream. It
/// may ask for the client's `ConnectInfo<SocketAddr>`.
pub async fn serve_http(listener: TcpListener, routes: Router) {
    let routes = routes.layer(from_fn(with_deadline));
    let mut connections = JoinSet::new();
    let mut by_age = VecDeque::<AbortHandle>::new();
    loop {
        let stream = accept(&listener).await;
        let Ok(client) = stream.peer_addr() else {
            continue;
        };
        let service =
            TowerToHyperService::new(Extension(ConnectInfo(client)).layer(routes.clone()));
        let mut stream = TimeoutStream::new(stream);
        stream.set_write_timeout(Some(CLIENT_PATIENCE));
        let mut server = http1::Builder::new();
        server
            .timer(TokioTimer::new())
            .header_read_timeout(CLIENT_PATIENCE)
            .max_buf_size(64 << 10);
        while connections.try_join_next().is_some() {}
        by_age.retain(|connection| !connection.is_finished());
        if by_age.len() >= MAX_CONNECTIONS {
            by_age.pop_front().inspect(AbortHandle::abort);
        }
        let io = TokioIo::new(Box::pin(stream));
        by_age.push_back(connections.spawn(server.serve_connection(io, service).with_upgrades()));
    }
}

async fn with_deadline(request: Request, next: Next) -> impl IntoResponse {
    let answered = tokio::time::timeout(CLIENT_PATIENCE, next.run(request)).await;
    answered.map_err(|_| {
        (
            StatusCode::REQUEST_TIMEOUT,
            "The request took too long to arrive.",
        )
    })
}
