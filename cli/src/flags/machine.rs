//! How much of this machine to use.

use clap::{Args, value_parser};
use drop7_core::Kernel;
use drop7_core::search::Table;
use drop7_jobs::pool::{Machine, chosen_kernel, cores};

use crate::failure::bad_input;

#[derive(Args)]
pub(crate) struct ThreadFlags {
    /// Compute threads on this machine [default: one a core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(..=Machine::MAX_THREADS as i64))]
    threads: Option<u32>,
}

impl ThreadFlags {
    pub(crate) fn count(&self) -> usize {
        self.threads.map_or_else(cores, |threads| threads as usize)
    }

    /// For commands that have no workers to leave the work to.
    pub(crate) fn at_least_one(&self) -> anyhow::Result<usize> {
        match self.count() {
            0 => Err(bad_input("--threads must be at least 1 here")),
            threads => Ok(threads),
        }
    }
}

#[derive(Args)]
pub(crate) struct MachineFlags {
    #[command(flatten)]
    pub(crate) threads: ThreadFlags,
    /// The transposition table's limit, in megabytes
    #[arg(long, value_name = "MB", default_value_t = (Table::DEFAULT_BYTES / 1_000_000) as u32, value_parser = value_parser!(u32).range(1..=65_536))]
    table: u32,
}

impl MachineFlags {
    /// The same flags, for another run of the program.
    pub(crate) fn arguments(&self) -> impl Iterator<Item = String> {
        let threads = self
            .threads
            .threads
            .map(|count| format!("--threads={count}"));
        threads
            .into_iter()
            .chain([format!("--table={}", self.table)])
    }

    pub(crate) fn table_bytes(&self) -> usize {
        (self.table as usize).saturating_mul(1_000_000)
    }
}

pub(crate) fn kernel() -> anyhow::Result<Kernel> {
    chosen_kernel().map_err(|error| bad_input(format!("DROP7_SIMD: {error}")))
}
