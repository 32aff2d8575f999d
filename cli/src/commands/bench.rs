//! `drop7 bench`

use std::time::Duration;

use clap::Args;
use drop7_coordinator::{Adviser, Cluster, DiscoveryOptions, Stop};
use drop7_core::search::{Objective, Settings};
use drop7_core::stopwatch::thinking_time;
use drop7_core::{Kernel, Mode};
use drop7_jobs::arena::search_flags;
use drop7_jobs::{benchmark, signature};

use crate::flags::{MachineFlags, kernel};
use crate::output::print;
use crate::table::table;

const TIME: Duration = Duration::from_millis(300);

/// Measure this machine: moves a second, search times, and the search's signature
#[derive(Args)]
#[command(after_help = "Example:\n  drop7 bench --threads 1")]
pub(crate) struct Bench {
    /// Print only the signature
    #[arg(long)]
    signature: bool,
    #[command(flatten)]
    machine: MachineFlags,
}

impl Bench {
    pub(super) fn run(&self) -> anyhow::Result<()> {
        let kernel = kernel()?;
        let threads = self.machine.threads.at_least_one()?;
        if self.signature {
            return print(format!("{:016x}", signature(kernel)));
        }
        let rates = Kernel::available().into_iter().map(|kernel| {
            let millions = |rate: f64| format!("{:.1}", rate / 1e6);
            [
                kernel.to_string(),
                millions(benchmark::moves_per_second(kernel, TIME, thinking_time)),
                millions(benchmark::game_moves_per_second(
                    kernel,
                    TIME,
                    thinking_time,
                )),
            ]
        });
        let rates = table(&["kernel", "mid-game", "whole games"], &[0], rates);
        print(format!("Million moves a second, one thread\n{rates}"))?;

        print(format!(
            "\nSeconds for each built-in position; kernel {kernel}, threads: {threads}"
        ))?;
        let cluster = Cluster::start(
            threads,
            kernel,
            self.machine.table_bytes(),
            DiscoveryOptions::default(),
        )?;
        let mut rows = Vec::new();
        for (objective, depth) in [
            (Objective::Average, Some(5)),
            (Objective::Points, Some(4)),
            (Objective::Game, None),
        ] {
            let mut settings = Settings::new(objective);
            settings.depth = depth;
            let mut row = vec![search_flags(&settings)];
            for position in benchmark::positions(Mode::Hardcore.into()) {
                let answer = Adviser::new(&cluster).solve(
                    &position,
                    &settings,
                    &Stop::default(),
                    &mut |_| {},
                )?;
                row.push(format!("{:.3}", answer.seconds));
            }
            rows.push(row);
        }
        print(table(&[], &[0], rows))?;
        print(format!("\nSignature: {:016x}", signature(kernel)))
    }
}
