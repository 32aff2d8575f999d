//! `drop7 status`

use std::time::Duration;

use clap::Args;
use drop7_coordinator::{Cluster, WorkerStatus};

use crate::flags::{DiscoveryFlags, kernel};
use crate::output::{print, print_json};
use crate::table::table;

/// An mDNS responder answers at most once a second, and the second query goes out after one.
const DISCOVERY: Duration = Duration::from_millis(1500);

const NOT_PAIRED: &str = "No workers: this machine has no join code, so it looks for none.
Run `drop7 pair`, or name a worker with --worker HOST:PORT.";

const NONE_FOUND: &str = "No workers found. The usual causes:
  - `drop7 worker --code CODE` is not running there, or that machine is asleep.
  - A firewall blocks TCP port 7707, or mDNS on UDP port 5353.
  - One machine is on guest Wi-Fi or a VPN, which keeps it apart from the others.
  - A Mac has not allowed its terminal in System Settings > Privacy & Security > Local Network.
If only mDNS is blocked, run `drop7 status --worker HOST:PORT` once; the address is remembered.";

/// List the workers, and why any cannot be used
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 status")]
pub(crate) struct Status {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    discovery: DiscoveryFlags,
}

impl Status {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let cluster = Cluster::start(0, kernel()?, 0, self.discovery.options()?)?;
        let workers = cluster.roll_call(if self.discovery.workers.is_empty() {
            DISCOVERY
        } else {
            DISCOVERY / 10
        });
        match &workers[..] {
            _ if self.json => print_json(&serde_json::json!({ "workers": workers })),
            [] if cluster.is_networked() => print(NONE_FOUND),
            [] => print(NOT_PAIRED),
            _ => print(table(&[], &[0, 1], workers.iter().map(row))),
        }
    }
}

fn row(worker: &WorkerStatus) -> [String; 2] {
    let profile = worker.profile.as_ref().map(|profile| {
        format!(
            "{}, threads: {}, kernel: {}, {:.0} million moves/s a thread, version {}, round trip {:.1} ms",
            profile.name,
            profile.threads,
            profile.kernel,
            profile.moves_per_second / 1e6,
            profile.version,
            profile.round_trip_ms
        )
    });
    let error = worker
        .trouble
        .map(|error| format!("cannot be used: {error}; {}", error.remedy()));
    let parts: Vec<String> = profile
        .or(worker.last_name.clone())
        .into_iter()
        .chain(error)
        .collect();
    [worker.address.to_string(), parts.join("\n")]
}
