//! The `Worker` gRPC service.

use std::net::SocketAddr;
use std::sync::Arc;

use drop7_proto::v1::{DescribeRequest, Description, Order, Report, worker_server::Worker};
use drop7_work::{Machine, Registry};
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};
use tracing::{debug, warn};

use crate::metrics::Metrics;
use crate::orders::OrderStream;

const MAX_STREAMS: usize = 64;

pub(crate) struct Service {
    machine: Arc<Machine>,
    registry: Registry,
    description: Description,
    metrics: Arc<Metrics>,
    streams: Arc<Semaphore>,
}

impl Service {
    pub(crate) fn new(
        machine: Arc<Machine>,
        registry: Registry,
        description: Description,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self {
            machine,
            registry,
            description,
            metrics,
            streams: Arc::new(Semaphore::new(MAX_STREAMS)),
        }
    }
}

#[tonic::async_trait]
impl Worker for Service {
    type WorkStream = ReceiverStream<Result<Report, Status>>;

    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<Description>, Status> {
        Ok(Response::new(self.description.clone()))
    }

    async fn work(
        &self,
        request: Request<Streaming<Order>>,
    ) -> Result<Response<Self::WorkStream>, Status> {
        let metrics = Arc::clone(&self.metrics);
        let permit = Arc::clone(&self.streams).try_acquire_owned().map_err(|_| {
            metrics.refused.inc();
            Status::resource_exhausted(format!(
                "this worker already serves {MAX_STREAMS} coordinators"
            ))
        })?;
        let coordinator = request.remote_addr().map(plainly).unwrap_or_default();
        let (reports, stream) = mpsc::channel(2);
        let orders = OrderStream::new(
            &self.machine,
            self.registry.clone(),
            Arc::clone(&metrics),
            coordinator.clone(),
        );
        tokio::spawn(async move {
            debug!(%coordinator, "coordinator connected");
            if let Err(refusal) = orders.run(request.into_inner(), &reports).await {
                metrics.refused.inc();
                warn!(%coordinator, reason = refusal.message(), "refused an order");
                let _ = reports.send(Err(refusal)).await;
            }
            debug!(%coordinator, "coordinator left");
            drop(permit);
        });
        Ok(Response::new(ReceiverStream::new(stream)))
    }
}

/// An IPv4 client of an IPv6 socket is given as IPv4.
fn plainly(address: SocketAddr) -> String {
    SocketAddr::new(address.ip().to_canonical(), address.port()).to_string()
}
