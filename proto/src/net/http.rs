//! An HTTP port on which no client can hold on to anything.

use std::collections::VecDeque;

use axum::body::Body;
use axum::extract::{ConnectInfo, Request};
use axum::http::StatusCode;
use axum::middleware::{Next, from_fn};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Router};
use futures_util::StreamExt;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::{AbortHandle, JoinSet};
use tokio_io_timeout::TimeoutStream;
use tower_layer::Layer;

use super::{CLIENT_PATIENCE, accept};

/// Half of the files that macOS lets a process open. One more closes the oldest.
const MAX_CONNECTIONS: usize = 128;

/// Serves `routes` until this is dropped. A handler may ask for
/// the client's `ConnectInfo<SocketAddr>`.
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

/// The deadline is the client's. It ends once the body has been read, however long the answer takes.
async fn with_deadline(request: Request, next: Next) -> Response {
    let (reading, read) = oneshot::channel::<()>();
    let request = request.map(|body| {
        // The stream owns the sender, so dropping the one closes the other.
        Body::from_stream(body.into_data_stream().inspect(move |_| {
            let _ = &reading;
        }))
    });
    let is_late = async { tokio::time::timeout(CLIENT_PATIENCE, read).await.is_err() };
    tokio::select! {
        response = next.run(request) => response,
        true = is_late => {
            (StatusCode::REQUEST_TIMEOUT, "The request took too long to arrive.").into_response()
        }
    }
}
