//! Reaches one worker, and checks that it can be used.

use std::error::Error;
use std::io;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use drop7_jobs::SIGNATURE;
use drop7_jobs::pool::Machine;
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::v1::{DescribeRequest, Description};
use drop7_proto::{MAX_TABS, PING_EVERY, PING_TIMEOUT, PROTOCOL, STREAM_WINDOW_BYTES};
use drop7_text::printable;
use tonic::transport::{Channel, ClientTlsConfig, Endpoint};

use super::status::{Profile, WorkerError};

const DIAL_TIMEOUT: Duration = Duration::from_secs(2);
/// What a home Wi-Fi adds to the round trip of a task that a worker passes on to a tab.
const TAB_ROUND_TRIP_MS: f64 = 10.0;

/// A worker that answered.
#[derive(Clone, Debug)]
pub(crate) struct Peer {
    pub(crate) id: u64,
    pub(crate) address: SocketAddr,
    pub(crate) profile: Profile,
    pub(crate) client: WorkerClient<Channel>,
    pub(crate) is_compatible: bool,
    pub(super) is_on_battery: bool,
    /// Whether it is a browser tab, which is reached through the worker at its address.
    pub(crate) is_tab: bool,
    pub(super) tabs: Vec<Peer>,
}

impl Peer {
    /// It, and each of its tabs.
    pub(super) fn with_tabs(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.tabs)
    }

    /// Whether its address still leads to it. The channel redials by itself, and may find a
    /// restarted worker, whose name, threads and version are not these.
    pub(crate) async fn is_still_there(&self) -> bool {
        refresh(self)
            .await
            .is_some_and(|found| found.with_tabs().any(|own| own.id == self.id))
    }

    /// What logs and answers call it. Two workers on one host differ only in their addresses.
    pub(crate) fn label(&self) -> String {
        format!("{} ({})", self.profile.name, self.address)
    }
}

pub(super) async fn dial(
    address: SocketAddr,
    tls: Option<&ClientTlsConfig>,
) -> Result<Peer, WorkerError> {
    let attempt = async {
        let scheme = if tls.is_some() { "https" } else { "http" };
        let mut endpoint = Endpoint::from_shared(format!("{scheme}://{address}"))?
            .initial_stream_window_size(STREAM_WINDOW_BYTES)
            .http2_keep_alive_interval(PING_EVERY)
            .keep_alive_timeout(PING_TIMEOUT);
        if let Some(tls) = tls {
            endpoint = endpoint.tls_config(tls.clone())?;
        }
        let client = WorkerClient::new(endpoint.connect().await?);
        Ok::<_, Box<dyn Error + Send + Sync>>(describe(client, address).await?)
    };
    match tokio::time::timeout(DIAL_TIMEOUT, attempt).await {
        Ok(Ok(peer)) => Ok(peer),
        Ok(Err(error)) => {
            tracing::trace!(%address, ?error, "dial failed");
            Err(diagnose(&*error, tls.is_some()))
        }
        Err(_) => Err(WorkerError::Unreachable),
    }
}

/// Asks again over the same channel.
pub(super) async fn refresh(peer: &Peer) -> Option<Peer> {
    tokio::time::timeout(PING_TIMEOUT, describe(peer.client.clone(), peer.address))
        .await
        .ok()?
        .ok()
}

async fn describe(
    mut client: WorkerClient<Channel>,
    address: SocketAddr,
) -> Result<Peer, tonic::Status> {
    let asked = Instant::now();
    let description = client.describe(DescribeRequest {}).await?.into_inner();
    let round_trip_ms = asked.elapsed().as_secs_f64() * 1e3;
    let peer = |description: &Description, is_tab| Peer {
        id: description.id,
        address,
        profile: Profile {
            name: printable(&description.name, 64),
            threads: (description.threads as usize).min(Machine::MAX_THREADS),
            kernel: printable(&description.kernel, 16),
            moves_per_second: description.moves_per_second.max(0.0),
            version: printable(&description.version, 32),
            round_trip_ms: round_trip_ms + if is_tab { TAB_ROUND_TRIP_MS } else { 0.0 },
        },
        client: client.clone(),
        is_compatible: description.protocol == PROTOCOL && description.signature == SIGNATURE,
        is_on_battery: description.is_on_battery,
        is_tab,
        tabs: Vec::new(),
    };
    let tabs = description
        .tabs
        .iter()
        .take(MAX_TABS)
        .map(|tab| peer(tab, true));
    Ok(Peer {
        tabs: tabs.collect(),
        ..peer(&description, false)
    })
}

/// A failure after the TCP connection stands means that the two ends disagree about TLS.
fn diagnose(error: &(dyn Error + 'static), has_code: bool) -> WorkerError {
    let mut causes = std::iter::successors(Some(error), |&error| error.source());
    let never_connected = |error: &io::Error| {
        use io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset};
        error.raw_os_error().is_some()
            && !matches!(
                error.kind(),
                BrokenPipe | ConnectionAborted | ConnectionReset
            )
    };
    if error
        .downcast_ref::<tonic::Status>()
        .is_some_and(|status| status.code() == tonic::Code::Unimplemented)
    {
        WorkerError::OtherVersion
    } else if causes.any(|cause| cause.downcast_ref().is_some_and(never_connected)) {
        WorkerError::Unreachable
    } else if has_code {
        WorkerError::WrongCode
    } else {
        WorkerError::NeedsCode
    }
}
