//! A report, not a check of speed: how well large fleets are used, given real task costs.

use std::time::{Duration, Instant};

use drop7_core::internal::{Deepening, Goal, Node, Round, Searcher, Split};
use drop7_core::search::{Budget, Settings, Table};
use drop7_core::{Clock, Kernel, Mode, Position};

use super::simulation::{Machine, simulate};
use crate::adviser::PIECES_A_THREAD;

/// What a real coordinator spends on sending one task and taking its result.
const COORDINATION: f64 = 20e-6;
/// How long tasks are run for, to learn how their times stand to their estimates.
const SAMPLING: Duration = Duration::from_secs(10);

fn seconds(goal: &Goal, nodes: &[Node]) -> f64 {
    let (mut searcher, table) = (Searcher::new(Kernel::best()), Table::new(Table::DEFAULT_BYTES));
    let started = Instant::now();
    for node in nodes {
        searcher.evaluate(goal, node, &table, &mut || Ok(())).unwrap();
    }
    started.elapsed().as_secs_f64()
}

fn estimate(goal: &Goal, nodes: &[Node]) -> f64 {
    nodes.iter().map(|node| node.duration(goal).as_secs_f64()).sum()
}

/// A first round of `game`, in which every column gets the same budget.
fn round_of(doublings: u32) -> (Goal, Round) {
    let mut settings = Settings::default();
    settings.budget = Budget::from_doublings(doublings);
    let (board, mode) = ("..1*1../.61**../563XX*X/XXXXXXX".parse().unwrap(), Mode::Hardcore);
    let clock = Clock::new(mode, 1, Some(3)).unwrap();
    let position = Position::new(board, "3".parse().unwrap(), clock, mode.into()).unwrap();
    let mut deepening = Deepening::new(&position, &settings).unwrap();
    let round = std::iter::from_fn(|| deepening.next_round()).last().unwrap();
    (deepening.goal().clone(), round)
}

/// The time that splitting takes, and each task's: its estimate, times what one of a timed sample
/// of the tasks took over its own.
fn split_and_time(doublings: u32, threads: usize) -> (f64, Vec<f64>) {
    let ((goal, round), mut random) = (round_of(doublings), fastrand::Rng::with_seed(1));
    let (searcher, started) = (&mut Searcher::new(Kernel::best()), Instant::now());
    let split =
        Split::new(searcher, &goal, &round.nodes, PIECES_A_THREAD * threads, &mut || Ok(()));
    let tasks = split.unwrap().tasks();
    let (splitting, started) = (started.elapsed().as_secs_f64(), Instant::now());
    let sample = std::iter::repeat_with(|| random.choice(&tasks).unwrap());
    let sample = sample.take_while(|_| started.elapsed() < SAMPLING);
    let ratios = Vec::from_iter(sample.map(|task| seconds(&goal, task) / estimate(&goal, task)));
    let cost = |task: &Vec<Node>| estimate(&goal, task) * random.choice(&ratios).unwrap();
    (splitting, tasks.iter().map(cost).collect())
}

#[test]
#[ignore = "a report that takes a minute"]
fn report_simulated_scaling() {
    for (count, wanted_seconds) in [(7, 1.0), (64, 10.0)] {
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
        let is_long_enough = |&doublings: &u32| {
            let (goal, round) = round_of(doublings);
            estimate(&goal, &round.nodes) > power * wanted_seconds / 1.5
        };
        let (splitting, mut costs) = split_and_time((10..).find(is_long_enough).unwrap(), threads);
        // Budgets come in doublings, so the tasks are stretched to the length that is wanted.
        let (work, measured) = (power * wanted_seconds, costs.iter().sum::<f64>());
        costs.iter_mut().for_each(|cost| *cost *= work / measured);
        let run = simulate(4, &workers, &costs, 1);
        assert_eq!(run.results.len(), costs.len());
        // As if none of the coordinator's time overlapped the workers'.
        let seconds = splitting + run.seconds + COORDINATION * costs.len() as f64;
        println!(
            "{count} workers, {threads} threads, {} tasks stretched {:.2}x, split in {splitting:.3} s: done in {seconds:.2} s, efficiency {:.0}%",
            costs.len(),
            work / measured,
            100.0 * wanted_seconds / seconds
        );
    }
}

/// Each worker has a table of its own, and takes one run of the tasks.
#[test]
#[ignore = "a report that takes a minute"]
fn report_total_cpu() {
    let (goal, round) = round_of(16);
    let whole = seconds(&goal, &round.nodes);
    for workers in [8, 64] {
        let (searcher, started) = (&mut Searcher::new(Kernel::best()), Instant::now());
        let split =
            Split::new(searcher, &goal, &round.nodes, PIECES_A_THREAD * workers, &mut || Ok(()));
        let tasks = split.unwrap().tasks();
        let own = started.elapsed().as_secs_f64() + 2.0 * COORDINATION * tasks.len() as f64;
        let runs = tasks.chunks(tasks.len().div_ceil(workers));
        let total = own + runs.map(|run| seconds(&goal, &run.concat())).sum::<f64>();
        println!("{workers} workers, {} tasks: {:.2}x of {whole:.2} s", tasks.len(), total / whole);
    }
}
