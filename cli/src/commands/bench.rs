//! `drop7 bench`

use std::time::Duration;

use clap::Args;
use drop7_arena::tournament::search_flags;
use drop7_benchmark as benchmark;
use drop7_coordinator::{Adviser, Cluster, DiscoveryOptions, Stop};
use drop7_core::search::{Objective, Settings};
use drop7_core::{Kernel, Mode};

use crate::flags::{MachineFlags, kernel};
use crate::output::print;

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
        let (kernel, threads) = (kernel()?, self.machine.threads.at_least_one()?);
        if self.signature {
            return print(format!("{:016x}", benchmark::signature(kernel)));
        }
        print("Million moves a second, one thread\nkernel   mid-game  whole games")?;
        for kernel in Kernel::available() {
            let [mid_game, whole] = [benchmark::moves_per_second, benchmark::game_moves_per_second]
                .map(|rate| rate(kernel, TIME) / 1e6);
            print(format!("{kernel:<8} {mid_game:>8.1} {whole:>12.1}"))?;
        }
        print(format!(
            "\nSeconds for each built-in position; kernel {kernel}, threads: {threads}"
        ))?;
        let cluster = Cluster::start(
            threads,
            kernel,
            self.machine.table_bytes(),
            DiscoveryOptions::default(),
        )?;
        for (objective, depth) in
            [(Objective::Average, Some(5)), (Objective::Points, Some(4)), (Objective::Game, None)]
        {
            let mut settings = Settings::new(objective);
            settings.depth = depth;
            let mut line = format!("{:<30}", search_flags(&settings));
            for position in benchmark::positions(Mode::Hardcore.into()) {
                let answer = Adviser::new(&cluster).solve(
                    &position,
                    &settings,
                    &Stop::default(),
                    &mut |_| {},
                )?;
                line += &format!(" {:>6.3}", answer.seconds);
            }
            print(line)?;
        }
        print(format!("\nSignature: {:016x}", benchmark::signature(kernel)))
    }
}
