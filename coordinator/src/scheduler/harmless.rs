//! The scheduler's promise, as a seeded property: whatever a worker does, the work takes at most 5%
//! longer than without it.

use fastrand::Rng;

use super::simulation::{Fault, List, Machine, STARVED, simulate};
use super::{RunKind, Urgency};

const SEEDS: u64 = 200;

/// A worker that misbehaves at some point of a run that takes about `seconds`.
fn unkind_worker(random: &mut Rng, seconds: f64) -> Machine {
    let at = seconds * random.f64();
    let late = seconds * random.f64();
    let burst = 0.002 + 0.2 * random.f64().powi(2);
    let faults = [
        Fault::Starved(STARVED),
        Fault::Starved(0.3 * random.f64()),
        Fault::Starved(0.0),
        Fault::Stutters(burst, 66.0 * burst),
        Fault::Stutters(burst, 3.0 * burst),
        Fault::SlowUntil(at),
        Fault::SlowFrom(at),
        Fault::Dies(at),
        Fault::Freezes(at),
        Fault::Restarts(at),
    ];
    Machine {
        threads: random.choice([1, 4, 8, 32]).unwrap(),
        speed: random.choice([0.5, 1.0, 2.0]).unwrap(),
        round_trip: random.choice([0.0005, 0.02, 0.1]).unwrap(),
        joins: random.choice([0.0, 0.0, late]).unwrap(),
        fault: random.choice(faults),
    }
}

/// This machine's threads, and the healthy workers.
fn household(random: &mut Rng) -> (usize, Vec<Machine>) {
    let local_threads = random.choice([0, 1, 1, 4]).unwrap();
    let count = random.usize(usize::from(local_threads == 0)..3);
    let healthy = |_| Machine {
        round_trip: random.choice([0.002, 0.02]).unwrap(),
        ..Machine::healthy(random.usize(1..=4))
    };
    (local_threads, (0..count).map(healthy).collect())
}

/// Each run takes the healthy machines about `seconds`, in tasks of about `task_seconds`.
#[track_caller]
fn assert_harmless(kind: RunKind, is_open: bool, seconds: f64, task_seconds: f64) {
    for seed in 0..SEEDS {
        let random = &mut Rng::with_seed(seed);
        let (local_threads, mut workers) = household(random);
        let threads = local_threads + workers.iter().map(|own| own.threads).sum::<usize>();
        let tasks = threads * (seconds / task_seconds) as usize;
        let costs = Vec::from_iter((0..tasks).map(|_| task_seconds * (0.5 + random.f64())));
        let time = |workers: &[Machine]| {
            simulate(
                local_threads,
                workers,
                &mut List::new(&costs, kind, is_open),
            )
        };
        let without = time(&workers);
        workers.push(unkind_worker(random, seconds));
        let ratio = time(&workers) / without;
        assert!(
            ratio < 1.05,
            "seed {seed}: {ratio:.3} with {local_threads} local threads and {workers:?}"
        );
    }
}

/// A timed race, or one that ends when it is settled, never runs out of tasks.
#[test]
fn no_worker_holds_up_a_stream_that_has_no_last_task() {
    assert_harmless(RunKind::Stream(Urgency::Steering), true, 2.0, 0.005);
}

#[test]
fn no_worker_holds_up_a_stream_of_a_fixed_effort() {
    assert_harmless(RunKind::Stream(Urgency::Steering), false, 2.0, 0.005);
}

#[test]
fn no_worker_holds_up_a_batch() {
    assert_harmless(RunKind::Stream(Urgency::Ordering), false, 4.0, 0.015);
}

#[test]
fn no_worker_holds_up_a_round() {
    assert_harmless(RunKind::Round, false, 2.0, 0.02);
}

#[test]
fn no_worker_holds_up_games_that_do_not_repeat() {
    assert_harmless(RunKind::UnrepeatableRound, false, 20.0, 0.25);
}
