//! A gRPC port that follows the rules on join codes.

use std::convert::Infallible;
use std::net::SocketAddr;
use std::time::Duration;

use futures_util::stream;
use socket2::{Domain, Socket, Type};
use tokio::net::TcpListener;
use tonic::service::Routes;
use tonic::transport::Server;

use super::connection::GrpcConnection;
use crate::{DESCRIPTORS, JoinCode, PING_EVERY, PING_TIMEOUT, STREAM_WINDOW_BYTES};

/// Graceful shutdown waits for open streams, which may never close.
const SHUTDOWN_GRACE: Duration = Duration::from_millis(300);

/// `[::]` takes IPv4 as well, which systems do not agree on by default.
fn listen(address: SocketAddr) -> std::io::Result<std::net::TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() && address.ip().is_unspecified() {
        socket.set_only_v6(false)?;
    }
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(128)?;
    Ok(socket.into())
}

/// Why a port cannot be served.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ListenError {
    /// Anyone could use it.
    #[error("{0} is open to the network, which needs a join code (see `drop7 pair`) or --insecure")]
    Exposed(SocketAddr),
    /// The system refused the address.
    #[error("cannot listen on {0}: {1}; choose another address or port")]
    Bind(SocketAddr, std::io::Error),
    /// The server failed.
    #[error("the gRPC server failed: {0}")]
    Serve(#[from] tonic::transport::Error),
}

/// A bound port, not yet served.
pub struct GrpcListener {
    listener: TcpListener,
    address: SocketAddr,
    code: Option<JoinCode>,
}

impl GrpcListener {
    /// With a code the port speaks mutual TLS. Without one it is plain, and must be on loopback
    /// unless `is_insecure`.
    pub fn bind(
        address: SocketAddr,
        code: Option<JoinCode>,
        is_insecure: bool,
    ) -> Result<Self, ListenError> {
        if code.is_none() && !is_insecure && !address.ip().is_loopback() {
            return Err(ListenError::Exposed(address));
        }
        let refused = |error| ListenError::Bind(address, error);
        let listener = listen(address).map_err(refused)?;
        let listener = TcpListener::from_std(listener).map_err(refused)?;
        Ok(Self {
            address: listener.local_addr().map_err(refused)?,
            listener,
            code,
        })
    }

    /// The address bound, with the port that the system chose if that was 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves `routes`, with standard health and reflection, until `stop` completes.
    pub async fn serve(
        self,
        routes: Routes,
        service: &str,
        stop: impl Future<Output = ()>,
    ) -> Result<(), ListenError> {
        let (health, health_service) = tonic_health::server::health_reporter();
        health
            .set_service_status(service, tonic_health::ServingStatus::Serving)
            .await;
        let reflection = || {
            tonic_reflection::server::Builder::configure()
                .register_encoded_file_descriptor_set(DESCRIPTORS)
                .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
                .with_service_name(service)
                .with_service_name("grpc.health.v1.Health")
        };
        let routes = routes
            .add_service(health_service)
            .add_service(reflection().build_v1().expect("the descriptors are valid"))
            .add_service(
                reflection()
                    .build_v1alpha()
                    .expect("the descriptors are valid"),
            );
        let mut server = Server::builder()
            .initial_stream_window_size(STREAM_WINDOW_BYTES)
            .http2_keepalive_interval(Some(PING_EVERY))
            .http2_keepalive_timeout(Some(PING_TIMEOUT));
        if let Some(code) = &self.code {
            server = server.tls_config(code.server_tls())?;
        }
        let (begin_shutdown, shutdown) = tokio::sync::oneshot::channel();
        let incoming = stream::unfold(&self.listener, async |listener| {
            let connection = GrpcConnection::accept(listener).await;
            Some((Ok::<_, Infallible>(connection), listener))
        });
        let serving = server
            .add_routes(routes)
            .serve_with_incoming_shutdown(incoming, async {
                let _ = shutdown.await;
            });
        let deadline = async {
            stop.await;
            let _ = begin_shutdown.send(());
            tokio::time::sleep(SHUTDOWN_GRACE).await;
        };
        tokio::select! {
            served = serving => Ok(served?),
            () = deadline => Ok(()),
        }
    }
}
