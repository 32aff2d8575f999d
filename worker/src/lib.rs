//! Lends a machine's cores to coordinators: accepts tasks, runs them, and streams results back.
//!
//! This crate serves the `drop7` binary, and its Rust interface may change.

mod activity;
mod advert;
mod battery;
pub mod boot;
mod browsers;
#[cfg(target_os = "linux")]
mod cpu_group;
mod listen;
mod metrics;
mod networks;
mod orders;
mod priority;
mod runner;
mod service;

use std::net::SocketAddr;
use std::sync::Arc;

use advert::Advert;
use battery::Battery;
pub use browsers::BrowserPort;
use browsers::Tabs;
#[cfg(target_os = "linux")]
pub use cpu_group::run_apart;
use drop7_jobs::SIGNATURE;
use drop7_jobs::pool::Machine;
use drop7_proto::v1::{Description, worker_server};
use drop7_proto::{JoinCode, ListenError, MAX_ORDER_BYTES, PROTOCOL};
pub use listen::Listen;
use metrics::Metrics;
pub use priority::lower_priority;
use service::{MAX_STREAMS, Service};
use tokio::sync::Semaphore;
use tonic::service::Routes;
use tracing::{info, warn};

/// How a worker runs.
pub struct Options {
    /// Where to listen.
    pub listen: Listen,
    /// Serve only coordinators that hold this code.
    pub code: Option<JoinCode>,
    /// With no code, allow plain gRPC beyond loopback.
    pub is_insecure: bool,
    /// Advertise over mDNS, if there is a code.
    pub advertises: bool,
    /// Where to serve health and metrics over plain HTTP.
    pub metrics: Option<SocketAddr>,
    /// What coordinators call this worker. By default the host's name.
    pub name: Option<String>,
    /// The cores to lend. Its threads should start with [`lower_priority`].
    pub machine: Arc<Machine>,
    /// If not, only its browser tabs take any.
    pub takes_tasks: bool,
    /// If not, they pause while the machine is unplugged.
    pub works_on_battery: bool,
    /// Where browsers may lend their cores.
    pub browsers: Option<BrowserPort>,
    /// The speed that it tells coordinators of.
    pub moves_per_second: f64,
}

/// Serves coordinators until `stop` completes.
pub async fn run(options: Options, stop: impl Future<Output = ()>) -> Result<(), ListenError> {
    let machine = options.machine;
    let kernel = machine.kernel();
    let has_code = options.code.is_some();
    let listener = options.listen.bind(options.code, options.is_insecure)?;
    let address = listener.address();

    let description = Description {
        id: fastrand::u64(..),
        name: options
            .name
            .unwrap_or_else(|| gethostname::gethostname().to_string_lossy().into()),
        version: env!("CARGO_PKG_VERSION").into(),
        protocol: PROTOCOL,
        signature: SIGNATURE,
        threads: if options.takes_tasks {
            machine.threads() as u32
        } else {
            0
        },
        tabs: Vec::new(),
        is_on_battery: false,
        kernel: kernel.to_string(),
        moves_per_second: options.moves_per_second,
    };
    let metrics = Arc::new(Metrics::new(machine.threads()));
    if let Some(address) = options.metrics {
        metrics::serve(address, Arc::clone(&metrics)).await?;
    }
    let networks = Arc::default();
    let tabs = Arc::new(Tabs::new(&description));
    if let Some(port) = options.browsers {
        port.serve(Arc::clone(&tabs), Arc::clone(&networks))?;
    }
    let advert = (has_code && options.advertises).then(|| Advert::publish(description.id, address));
    if let Some(Err(error)) = &advert {
        warn!(%error, "cannot advertise over mDNS; coordinators will need --worker");
    }
    let battery = if options.takes_tasks && !options.works_on_battery {
        Battery::watched()
    } else {
        Battery::ignored()
    };
    let security = if has_code { "join code" } else { "none" };
    info!(%address, threads = description.threads, %kernel, security, pid = std::process::id(), "worker listening");

    let service = worker_server::WorkerServer::new(Service {
        machine,
        description,
        metrics,
        streams: Arc::new(Semaphore::new(MAX_STREAMS)),
        tabs,
        networks,
        battery,
    });
    let service = service.max_decoding_message_size(MAX_ORDER_BYTES);
    listener
        .serve(Routes::new(service), worker_server::SERVICE_NAME, stop)
        .await?;
    info!("worker stopped");
    Ok(())
}
