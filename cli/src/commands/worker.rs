//! `drop7 worker`

use std::net::SocketAddr;
use std::time::Duration;

use clap::Args;
use drop7_pool::Machine;
use drop7_worker::{Options, lower_priority};

use crate::failure::listen_failure;
use crate::flags::{MachineFlags, kernel, parse_address};
use crate::{config, interrupt};

/// Lend this machine's cores to whoever holds the join code
#[derive(Args)]
#[command(
    after_help = "Example, with the code that `drop7 pair` printed on the asking machine:\n  drop7 worker --code CODE"
)]
pub(crate) struct Worker {
    /// The join code. It is stored, so give it only once
    #[arg(long)]
    code: Option<String>,
    /// Where to listen [default: port 7707, on all interfaces with a code and on loopback without]
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    listen: Option<SocketAddr>,
    /// With no code, serve plain gRPC to anyone on the network
    #[arg(long)]
    insecure: bool,
    /// Serve /healthz and /metrics over plain HTTP here
    #[arg(long, value_name = "ADDR", value_parser = parse_address)]
    metrics: Option<SocketAddr>,
    /// Do not advertise over mDNS
    #[arg(long)]
    no_mdns: bool,
    /// What coordinators call this worker [default: the host's name]
    #[arg(long)]
    name: Option<String>,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Worker {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        #[cfg(target_os = "linux")]
        if let Some(status) = drop7_worker::run_apart()? {
            std::process::exit(status.code().unwrap_or(1));
        }
        let threads = self.machine.threads.at_least_one()?;
        let kernel = kernel()?;
        let code = config::code(self.code.as_deref())?;
        if let Some(code) = code.as_ref().filter(|_| self.code.is_some()) {
            config::store_code(code)?;
        }
        let options = Options {
            listen: self.listen,
            code,
            is_insecure: self.insecure,
            advertises: !self.no_mdns,
            metrics: self.metrics,
            name: self.name.clone(),
            machine: Machine::new(threads, kernel, self.machine.table_bytes(), lower_priority),
            moves_per_second: drop7_benchmark::moves_per_second(
                kernel,
                Duration::from_millis(5),
                drop7_pool::thinking_time,
            ),
            registry: drop7_benchmark::kinds_of_work(),
        };
        interrupt::serve(|signal| {
            drop7_worker::run(options, async { signal.await.unwrap_or_default() })
        })?
        .map_err(listen_failure)
    }
}
