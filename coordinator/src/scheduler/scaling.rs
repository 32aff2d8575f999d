//! A report, not a check of speed: how well large fleets are used, given real task costs.

use std::time::Instant;

use drop7_core::internal::{Deepening, Searcher, Split};
use drop7_core::search::{Objective, Settings, Table};
use drop7_core::{Clock, Kernel, Mode, Position};

use super::simulation::{Machine, simulate};
use crate::adviser::PIECES_A_THREAD;

/// Times each task of the last round of a depth-6 `points` search, with a table of its own.
fn measured_costs(threads: usize) -> Vec<f64> {
    let mut settings = Settings::new(Objective::Points);
    settings.depth = Some(6);
    let (board, mode) = ("..1*1../.61**../563XX*X/XXXXXXX".parse().unwrap(), Mode::Hardcore);
    let clock = Clock::new(mode, 1, Some(3)).unwrap();
    let position = Position::new(board, "3".parse().unwrap(), clock, mode.into()).unwrap();
    let mut deepening = Deepening::new(&position, &settings).unwrap();
    let round = std::iter::from_fn(|| deepening.next_round()).last().unwrap();
    let (mut searcher, started) = (Searcher::new(Kernel::best()), Instant::now());
    let split = Split::new(
        &mut searcher,
        deepening.goal(),
        &round.nodes,
        PIECES_A_THREAD * threads,
        &mut || Ok(()),
    )
    .unwrap();
    print!("split in {:.3} s; ", started.elapsed().as_secs_f64());
    let time = |task| {
        let started = Instant::now();
        searcher
            .evaluate(deepening.goal(), &task, &Table::new(Table::DEFAULT_BYTES), &mut || Ok(()))
            .unwrap();
        started.elapsed().as_secs_f64()
    };
    split.tasks().map(time).collect()
}

#[test]
#[ignore = "a report that takes minutes"]
fn report_simulated_scaling() {
    for count in [7, 64, 1000] {
        let mut random = fastrand::Rng::with_seed(1);
        let uneven = |_| Machine {
            threads: random.choice([1, 2, 4, 8]).unwrap(),
            speed: 0.3 + 1.2 * random.f64(),
            round_trip: 0.002 + 0.018 * random.f64(),
            joins: 0.0,
            fault: None,
        };
        let workers: Vec<Machine> = (0..count).map(uneven).collect();
        let threads = 4 + workers.iter().map(|worker| worker.threads).sum::<usize>();
        let power =
            4.0 + workers.iter().map(|worker| worker.threads as f64 * worker.speed).sum::<f64>();
        let costs = measured_costs(threads);
        let (run, work) = (simulate(4, &workers, &costs, 1), costs.iter().sum::<f64>());
        assert_eq!(run.results.len(), costs.len());
        println!(
            "{count} workers, {threads} threads, {} tasks, {work:.1} s of work, longest {:.3} s: done in {:.3} s, efficiency {:.0}%",
            costs.len(),
            costs.iter().copied().fold(0.0, f64::max),
            run.seconds,
            100.0 * work / power / run.seconds
        );
    }
}
