//! Which workers to use.

use anyhow::Context;
use clap::Args;
use drop7_coordinator::{Cluster, DiscoveryOptions, household};
use drop7_proto::parse_worker;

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
