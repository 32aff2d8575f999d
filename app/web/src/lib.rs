//! A long-running adviser: a page for people, and a streaming gRPC call for programs.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod api;
mod grpc;
pub mod page;
mod searches;

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use drop7_coordinator::Cluster;
use drop7_core::search::Settings;
use drop7_proto::v1::adviser_server;
use drop7_proto::{GrpcListener, Guard, ListenError, Token, serve_http};
use drop7_session::library::Library;
pub use grpc::decode_request;
use searches::Searches;
use tokio::net::TcpListener;
use tonic::service::Routes;

/// The largest request. The longest session fits.
const MAX_REQUEST_BYTES: usize = 1 << 20;

/// Why the page cannot be served.
#[derive(Debug, thiserror::Error)]
pub enum PageError {
    /// Anyone could use it.
    #[error("{0} is open to the network, which needs --lan")]
    NoToken(SocketAddr),
    /// The system refused the address.
    #[error(transparent)]
    Listen(#[from] ListenError),
}

/// The page's port, bound but not yet served.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: Option<Token>,
}

impl Server {
    /// With a `token`, only those who have it are served. Without one, it must be on loopback.
    pub async fn bind(address: SocketAddr, token: Option<Token>) -> Result<Self, PageError> {
        if token.is_none() && !address.ip().is_loopback() {
            return Err(PageError::NoToken(address));
        }
        let refused = |error| ListenError::Bind(address, error);
        let listener = TcpListener::bind(address).await.map_err(refused)?;
        Ok(Self {
            address: listener.local_addr().map_err(refused)?,
            listener,
            token,
        })
    }

    /// The address bound, with the port that the system chose if that was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves the page, and `grpc` if given, until `stop` completes. Searches default to `settings`.
    /// Without a `library`, each browser keeps its own games.
    pub async fn serve(
        self,
        grpc: Option<GrpcListener>,
        cluster: Cluster,
        settings: Settings,
        library: Option<Library>,
        stop: impl Future<Output = ()>,
    ) -> Result<(), ListenError> {
        let files = page::routes(page::ADVISER, settings.network.clone());
        let searches = Arc::new(Searches::new(cluster, settings));
        let routes = files
            .merge(api::routes(Arc::clone(&searches)))
            .merge(library.map(api::library::routes).unwrap_or_default())
            .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES));
        let routes = Guard {
            token: self.token,
            command: "serve",
        }
        .around(routes);
        let http = tokio::spawn(serve_http(self.listener, routes));
        let served = match grpc {
            Some(listener) => {
                let service = adviser_server::AdviserServer::new(grpc::Service::new(searches))
                    .max_decoding_message_size(MAX_REQUEST_BYTES);
                listener
                    .serve(Routes::new(service), adviser_server::SERVICE_NAME, stop)
                    .await
            }
            None => {
                stop.await;
                Ok(())
            }
        };
        http.abort();
        served
    }
}
