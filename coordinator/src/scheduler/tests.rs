//! The scheduler under faults.

use std::time::Duration;

use fastrand::Rng;

use super::simulation::{Fault, Machine, simulate, simulate_stream};
use super::*;

const MS: Duration = Duration::from_millis(1);

fn healthy(threads: usize) -> Machine {
    Machine {
        threads,
        speed: 1.0,
        round_trip: 0.002,
        joins: 0.0,
        fault: None,
    }
}

fn costs(random: &mut Rng, tasks: usize) -> Vec<f64> {
    (0..tasks)
        .map(|_| 0.002 + 0.02 * random.f64().powi(3))
        .collect()
}

#[test]
fn a_thousand_fault_schedules_all_end_with_the_right_results() {
    let mut liars_caught = 0;
    for seed in 0..1000 {
        let mut random = Rng::with_seed(seed);
        let local_threads = random.usize(..3);
        let mut workers: Vec<Machine> = (0..random.usize(..6))
            .map(|_| random_machine(&mut random))
            .collect();
        if local_threads == 0 {
            workers.push(Machine {
                joins: random.f64(),
                ..healthy(1)
            });
        }
        let tasks = random.usize(1..150);
        let simulate = if seed % 2 == 0 {
            simulate
        } else {
            simulate_stream
        };
        let run = simulate(local_threads, &workers, &costs(&mut random, tasks), seed);
        assert_eq!(run.results, (0..tasks).collect::<Vec<_>>(), "seed {seed}");
        assert!(
            run.banned
                .iter()
                .all(|&worker| workers[worker].fault == Some(Fault::Lies)),
            "seed {seed}"
        );
        liars_caught += run.banned.len();
    }
    assert!(liars_caught > 100);
}

fn random_machine(random: &mut Rng) -> Machine {
    let at = 0.3 * random.f64();
    let faults = [
        None,
        Some(Fault::Dies(at)),
        Some(Fault::Freezes(at)),
        Some(Fault::Restarts(at)),
        Some(Fault::Lies),
        Some(Fault::Misbehaves),
    ];
    Machine {
        threads: random.usize(1..5),
        speed: random.choice([0.1, 0.5, 1.0, 3.0]).unwrap(),
        round_trip: random.choice([0.001, 0.01, 0.2]).unwrap(),
        joins: random.choice([0.0, 0.1 * at]).unwrap(),
        fault: random.choice(faults).unwrap(),
    }
}

#[test]
fn a_bad_worker_costs_little_against_having_none() {
    let costs = costs(&mut Rng::with_seed(1), 200);
    let alone = simulate(2, &[], &costs, 0).seconds;
    for (worker, most) in [
        (
            Machine {
                fault: Some(Fault::Dies(0.1)),
                ..healthy(2)
            },
            1.05,
        ),
        (
            Machine {
                fault: Some(Fault::Freezes(0.0)),
                ..healthy(8)
            },
            1.05,
        ),
        (
            Machine {
                fault: Some(Fault::Lies),
                ..healthy(2)
            },
            1.05,
        ),
        (
            Machine {
                speed: 0.1,
                ..healthy(2)
            },
            1.02,
        ),
        (
            Machine {
                round_trip: 0.2,
                ..healthy(2)
            },
            1.02,
        ),
        (healthy(2), 0.6),
    ] {
        for simulate in [simulate, simulate_stream] {
            let ratio = simulate(2, &[worker], &costs, 0).seconds / alone;
            assert!(ratio < most, "{worker:?}: {ratio}");
        }
    }
}

#[test]
fn a_faster_worker_takes_more() {
    let run = simulate(
        0,
        &[
            Machine {
                speed: 3.0,
                ..healthy(1)
            },
            healthy(1),
        ],
        &costs(&mut Rng::with_seed(1), 400),
        0,
    );
    assert!(
        run.tasks_by_worker[0] > 2 * run.tasks_by_worker[1],
        "{:?}",
        run.tasks_by_worker
    );
}

#[test]
fn a_round_waits_for_its_spot_check_and_counts_a_result_once() {
    let mut scheduler = Scheduler::new(0, 0);
    let worker = WorkerId(1);
    scheduler.join(worker, 1, MS);
    scheduler.begin(1, Some(u8::eq), MS);
    assert_eq!(scheduler.commands(MS), [Command::Assign(worker, 0)]);
    scheduler.finish(worker, 0, 7, MS);
    scheduler.finish(worker, 0, 8, MS);
    scheduler.finish(worker, 99, 9, MS);
    assert_eq!(
        (scheduler.take_results(0), scheduler.commands(MS)),
        (None, vec![Command::Assign(LOCAL, 0)])
    );
    scheduler.finish(LOCAL, 0, 7, MS);
    assert_eq!(scheduler.take_results(0), Some(vec![Some((worker, 7))]));
}

#[test]
fn a_task_that_does_not_repeat_is_never_raced() {
    let mut scheduler = Scheduler::<u8>::new(1, 0);
    let worker = WorkerId(1);
    scheduler.join(worker, 4, MS);
    scheduler.begin(1, None, MS);
    assert_eq!(scheduler.commands(MS), [Command::Assign(LOCAL, 0)]);
    scheduler.wake_all();
    assert_eq!(scheduler.commands(5000 * MS), []);
}

/// Each round is one long task, and its check takes as long again.
#[test]
fn slow_checks_delay_a_long_job_by_about_a_twentieth() {
    let mut scheduler = Scheduler::new(0, 0);
    let worker = WorkerId(1);
    let mut now = Duration::ZERO;
    let mut checks = 0;
    scheduler.join(worker, 1, MS);
    for _ in 0..200 {
        scheduler.begin(1, Some(u8::eq), now);
        while scheduler.take_results(0).is_none() {
            let [Command::Assign(runner, 0)] = scheduler.commands(now)[..] else {
                panic!("one runs it")
            };
            now += 1000 * MS;
            checks += u32::from(runner == LOCAL);
            scheduler.finish(runner, 0, 7, now);
        }
    }
    assert!((9..=11).contains(&checks), "{checks}");
}

#[test]
fn an_endless_stream_gets_past_the_tasks_of_a_frozen_worker() {
    let mut scheduler = Scheduler::new(1, 0);
    let frozen = WorkerId(1);
    scheduler.join(frozen, 2, MS);
    scheduler.begin_stream(Some(usize::eq), MS);
    let mut taken = Vec::new();
    for step in 1..100 {
        for command in scheduler.stream_commands(step * 10 * MS, &mut || true) {
            if let Command::Assign(LOCAL, task) = command {
                scheduler.finish(LOCAL, task, task, step * 10 * MS);
            }
        }
        taken.extend(std::iter::from_fn(|| scheduler.take_next()).map(|(.., result)| result));
    }
    assert!(
        taken.len() > 100 && taken.iter().copied().eq(0..taken.len()),
        "{taken:?}"
    );
}

#[test]
fn a_stream_skips_withdrawn_tasks_and_takes_nothing_from_a_worker_not_yet_checked() {
    let mut scheduler = Scheduler::new(0, 0);
    let worker = WorkerId(1);
    scheduler.join(worker, 2, MS);
    scheduler.begin_stream(Some(u8::eq), MS);
    assert_eq!(scheduler.stream_commands(MS, &mut || true).len(), 4);
    scheduler.withdraw(|task| task == 0);
    scheduler.finish(worker, 2, 22, MS);
    scheduler.finish(worker, 1, 11, MS);
    assert_eq!(scheduler.take_next(), None);
    assert_eq!(
        scheduler.commands(MS),
        [Command::Cancel(worker, 0), Command::Assign(LOCAL, 2)]
    );
    scheduler.finish(LOCAL, 2, 22, MS);
    let taken = Vec::from_iter(std::iter::from_fn(|| scheduler.take_next()));
    assert_eq!(taken, [(1, worker, 11), (2, worker, 22)]);
}

#[test]
fn a_machine_with_no_threads_takes_none_of_a_stream_after_its_check() {
    let mut scheduler = Scheduler::new(0, 0);
    let worker = WorkerId(1);
    scheduler.join(worker, 1, MS);
    scheduler.begin_stream(Some(u8::eq), MS);
    scheduler.stream_commands(MS, &mut || true);
    scheduler.finish(worker, 0, 7, MS);
    let commands = scheduler.stream_commands(MS, &mut || true);
    assert!(commands.contains(&Command::Assign(LOCAL, 0)));
    scheduler.finish(LOCAL, 0, 7, MS);
    assert_eq!(scheduler.stream_commands(MS, &mut || true), []);
}

#[test]
fn a_round_can_end_without_a_late_result() {
    let mut scheduler = Scheduler::new(2, 0);
    scheduler.begin(2, None, MS);
    scheduler.commands(MS);
    assert_eq!(scheduler.take_results(1), None);
    scheduler.finish(LOCAL, 1, 7, MS);
    assert_eq!(scheduler.take_results(0), None);
    assert_eq!(
        scheduler.take_results(1),
        Some(vec![None, Some((LOCAL, 7))])
    );
}
