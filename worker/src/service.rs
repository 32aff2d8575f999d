//! The `Worker` gRPC service.

use std::net::SocketAddr;
use std::sync::Arc;

use drop7_jobs::pool::Machine;
use drop7_proto::TAB_METADATA;
use drop7_proto::v1::worker_server::Worker;
use drop7_proto::v1::{
    DescribeRequest, Description, DismissRequest, Dismissed, NetworkPart, Order, Report, Stored,
};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status, Streaming};
use tracing::{debug, warn};

use crate::battery::Battery;
use crate::browsers::{TabRunner, Tabs};
use crate::metrics::Metrics;
use crate::networks::Networks;
use crate::orders::OrderStream;
use crate::runner::{Runner, Threads};

/// The most streams of orders to the worker itself, and to each of its tabs.
pub(crate) const MAX_STREAMS: usize = 64;

pub(crate) struct Service {
    pub(crate) machine: Arc<Machine>,
    pub(crate) description: Description,
    pub(crate) metrics: Arc<Metrics>,
    /// A permit for each stream of orders that it may have.
    pub(crate) streams: Arc<Semaphore>,
    pub(crate) tabs: Arc<Tabs>,
    pub(crate) networks: Arc<Mutex<Networks>>,
    pub(crate) battery: Battery,
}

#[tonic::async_trait]
impl Worker for Service {
    type WorkStream = ReceiverStream<Result<Report, Status>>;

    async fn describe(&self, _: Request<DescribeRequest>) -> Result<Response<Description>, Status> {
        Ok(Response::new(Description {
            tabs: self.tabs.descriptions(),
            is_on_battery: self.battery.is_in_use(),
            ..self.description.clone()
        }))
    }

    async fn dismiss(
        &self,
        request: Request<DismissRequest>,
    ) -> Result<Response<Dismissed>, Status> {
        self.tabs.dismiss(request.get_ref().tab);
        Ok(Response::new(Dismissed {}))
    }

    async fn store(&self, request: Request<NetworkPart>) -> Result<Response<Stored>, Status> {
        let networks = Arc::clone(&self.networks);
        // Applying a patch takes long enough to hold up a ping.
        let stored =
            tokio::task::spawn_blocking(move || networks.lock().store(request.into_inner()));
        Ok(Response::new(
            stored
                .await
                .map_err(|error| Status::internal(error.to_string()))??,
        ))
    }

    async fn work(
        &self,
        request: Request<Streaming<Order>>,
    ) -> Result<Response<Self::WorkStream>, Status> {
        let metrics = Arc::clone(&self.metrics);
        let tab = request.metadata().get(TAB_METADATA).map(|id| {
            let id = id.to_str().ok().and_then(|id| id.parse().ok());
            id.and_then(|id| self.tabs.get(id))
                .ok_or_else(|| Status::unavailable("the tab has gone"))
        });
        let tab = tab.transpose()?;
        let permit = Arc::clone(tab.as_ref().map_or(&self.streams, |tab| &tab.streams))
            .try_acquire_owned()
            .map_err(|_| {
                metrics.refused.inc();
                Status::resource_exhausted(format!(
                    "this worker already serves {MAX_STREAMS} coordinators"
                ))
            })?;
        // A tab runs on another device's power.
        let mut battery = match tab {
            Some(_) => Battery::ignored(),
            None => self.battery.clone(),
        };
        let coordinator = request.remote_addr().map(plainly).unwrap_or_default();
        let (reports, stream) = mpsc::channel(2);
        let runner = |deliveries| -> Box<dyn Runner> {
            match tab {
                Some(tab) => Box::new(TabRunner::new(tab, deliveries)),
                None => Box::new(Threads::new(&self.machine, deliveries)),
            }
        };
        let orders = OrderStream::new(
            runner,
            Arc::clone(&metrics),
            Arc::clone(&self.networks),
            coordinator.clone(),
        );
        tokio::spawn(async move {
            debug!(%coordinator, "coordinator connected");
            tokio::select! {
                biased;
                () = battery.comes_into_use() => {
                    let _ = reports.send(Err(Status::unavailable("it is on battery"))).await;
                }
                ended = orders.run(request.into_inner(), &reports) => if let Err(refusal) = ended {
                    metrics.refused.inc();
                    warn!(%coordinator, reason = refusal.message(), "refused an order");
                    let _ = reports.send(Err(refusal)).await;
                }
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
