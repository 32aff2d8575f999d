//! Which workers to use.

use std::net::SocketAddr;

use anyhow::Context;
use clap::Args;
use drop7_coordinator::{Cluster, DiscoveryOptions, household};
use drop7_proto::WORKER_PORT;

use super::address::{parse_port, parse_zoned};
use super::{MachineFlags, kernel};
use crate::config;

#[derive(Args)]
pub(crate) struct DiscoveryFlags {
    /// Use this worker, or every address of this name, and look for no others. :PORT is on this machine. Repeatable
    #[arg(long = "worker", value_name = "HOST:PORT", value_parser = parse_worker)]
    pub(crate) workers: Vec<String>,
    /// Use this join code instead of DROP7_CODE or the stored one
    #[arg(long)]
    pub(crate) code: Option<String>,
}

impl DiscoveryFlags {
    pub(crate) fn options(&self) -> anyhow::Result<DiscoveryOptions> {
        let code = config::code(self.code.as_deref())?;
        let folder = config::known_folder();
        Ok(household::discovery(
            self.workers.clone(),
            code,
            folder.as_deref(),
        ))
    }
}

/// Adds the usual port to a bare host, and this machine to a bare port.
fn parse_worker(text: &str) -> Result<String, String> {
    let is_host = |host: &str| {
        (1..=255).contains(&host.len())
            && host
                .chars()
                .all(|sign| sign.is_ascii_alphanumeric() || "-._".contains(sign))
    };
    if let Some(port) = parse_port(text) {
        return Ok(format!("127.0.0.1:{port}"));
    }
    if let Some(address) = parse_zoned(text, Some(WORKER_PORT)) {
        return address.map(|address| address.to_string());
    }
    if let Ok(ip) = text.trim_start_matches('[').trim_end_matches(']').parse() {
        return Ok(SocketAddr::new(ip, WORKER_PORT).to_string());
    }
    match text.rsplit_once(':') {
        _ if text.parse::<SocketAddr>().is_ok() => Ok(text.into()),
        Some((host, port)) if is_host(host) && port.parse::<u16>().is_ok() => Ok(text.into()),
        None if is_host(text) => Ok(format!("{text}:{WORKER_PORT}")),
        _ => Err(format!(
            "a worker is HOST:PORT, such as laptop.local:{WORKER_PORT}"
        )),
    }
}

#[derive(Args)]
#[command(next_help_heading = "Cluster")]
pub(crate) struct ClusterFlags {
    #[command(flatten)]
    machine: MachineFlags,
    #[command(flatten)]
    pub(crate) discovery: DiscoveryFlags,
    /// Use no workers, and look for none
    #[arg(long, conflicts_with = "workers")]
    local: bool,
}

impl ClusterFlags {
    pub(crate) fn start(&self) -> anyhow::Result<Cluster> {
        let discovery = if self.local {
            DiscoveryOptions::default()
        } else {
            self.discovery.options()?
        };
        Cluster::start(
            self.machine.threads.count(),
            kernel()?,
            self.machine.table_bytes(),
            discovery,
        )
        .context("cannot start the network thread")
    }
}
