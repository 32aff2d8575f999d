//! The scheduler's results under faults, and its single steps.

use std::time::Duration;

use fastrand::Rng;

use super::simulation::{Fault, List, Machine, simulate};
use super::*;

const MS: Duration = Duration::from_millis(1);
const RACE: RunKind = RunKind::Stream(Urgency::Steering);
const WORKER: WorkerId = WorkerId(1);

fn costs(random: &mut Rng, tasks: usize) -> Vec<f64> {
    (0..tasks)
        .map(|_| 0.002 + 0.02 * random.f64().powi(3))
        .collect()
}

#[test]
fn a_thousand_fault_schedules_all_end_with_the_right_results() {
    for seed in 0..1000 {
        let mut random = Rng::with_seed(seed);
        let local_threads = random.usize(..3);
        let mut workers: Vec<Machine> = (0..random.usize(..6))
            .map(|_| random_machine(&mut random))
            .collect();
        if local_threads == 0 {
            workers.push(Machine {
                joins: random.f64(),
                ..Machine::healthy(1)
            });
        }
        let tasks = random.usize(1..150);
        let costs = costs(&mut random, tasks);
        let batch = RunKind::Stream(Urgency::Ordering);
        let kind = random.choice([RunKind::Round, RunKind::UnrepeatableRound, RACE, batch]);
        let mut list = List::new(&costs, kind.unwrap(), false);
        simulate(local_threads, &workers, &mut list);
        let results = list.results.iter().map(|&(_, result)| result);
        assert!(results.eq(0..tasks), "seed {seed}");
    }
}

fn random_machine(random: &mut Rng) -> Machine {
    let at = 0.3 * random.f64();
    let faults = [
        None,
        Some(Fault::Dies(at)),
        Some(Fault::Freezes(at)),
        Some(Fault::Restarts(at)),
        Some(Fault::Starved(0.0)),
        Some(Fault::Stutters(0.01, at)),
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
fn a_healthy_worker_gives_nearly_all_its_speed_from_near_or_far_and_after_a_slow_start() {
    let costs = costs(&mut Rng::with_seed(1), 3000);
    for (round_trip, fault, most) in [
        (0.001, None, 0.52),
        (0.02, None, 0.53),
        (0.02, Some(Fault::SlowUntil(0.5)), 0.56),
    ] {
        let worker = Machine {
            round_trip,
            fault,
            ..Machine::healthy(2)
        };
        for (kind, is_open) in [(RunKind::Round, false), (RACE, false), (RACE, true)] {
            let time = |workers| simulate(2, workers, &mut List::new(&costs, kind, is_open));
            let ratio = time(std::slice::from_ref(&worker)) / time(&[]);
            assert!(ratio < most, "{worker:?} in {kind:?}: {ratio}");
        }
    }
}

#[test]
fn a_faster_worker_takes_more() {
    let fast = Machine {
        speed: 3.0,
        ..Machine::healthy(1)
    };
    let costs = costs(&mut Rng::with_seed(1), 400);
    let mut list = List::new(&costs, RunKind::Round, false);
    simulate(0, &[fast, Machine::healthy(1)], &mut list);
    let by_the_fast = list.results.iter().filter(|own| own.0 == WORKER).count();
    assert!(3 * by_the_fast > 2 * costs.len(), "{by_the_fast}");
}

fn commands<R>(scheduler: &mut Scheduler<R>, now: Duration) -> Vec<Command> {
    scheduler.commands(now, &mut || false)
}

#[test]
fn a_result_counts_once_and_is_redone_if_its_author_is_banned() {
    let mut scheduler = Scheduler::new(0);
    scheduler.join(WORKER, 1, MS);
    scheduler.begin(RunKind::Round, 1, MS);
    assert_eq!(commands(&mut scheduler, MS), [Command::Assign(WORKER, 0)]);
    scheduler.finish(WORKER, 0, 7, MS);
    scheduler.finish(WORKER, 0, 8, MS);
    scheduler.finish(WORKER, 99, 9, MS);
    assert_eq!(scheduler.result(0), Some(&(WORKER, 7)));
    scheduler.ban(WORKER);
    let other = WorkerId(2);
    scheduler.join(other, 1, MS);
    assert_eq!(commands(&mut scheduler, MS), [Command::Assign(other, 0)]);
}

#[test]
fn a_task_that_does_not_repeat_is_never_raced_and_a_laggard_loses_its_finished_ones_too() {
    let second = 1000 * MS;
    for (thinking, redone) in [(2 * second, 0), (second / 10, 2)] {
        let mut scheduler = Scheduler::new(1);
        scheduler.join(WORKER, 2, MS);
        scheduler.begin(RunKind::UnrepeatableRound, 4, MS);
        commands(&mut scheduler, MS);
        scheduler.tick(second);
        scheduler.note_thinking(WORKER, thinking);
        for worker in [LOCAL, LOCAL, WORKER] {
            let task = scheduler.tasks_of(worker).next().unwrap();
            scheduler.finish(worker, task, (), second);
        }
        commands(&mut scheduler, second);
        assert_eq!(scheduler.is_busy(WORKER), redone == 0);
        assert_eq!(scheduler.tasks_of(LOCAL).count(), redone);
    }
}

#[test]
fn a_stream_skips_withdrawn_tasks_and_gives_results_in_order() {
    let mut scheduler = Scheduler::new(0);
    scheduler.join(WORKER, 2, MS);
    scheduler.begin(RACE, 0, MS);
    assert_eq!(scheduler.commands(MS, &mut || true).len(), 4);
    scheduler.withdraw(|task| task == 0);
    scheduler.finish(WORKER, 2, 22, MS);
    assert_eq!(scheduler.take_next(), None);
    scheduler.finish(WORKER, 1, 11, MS);
    assert_eq!(commands(&mut scheduler, MS), [Command::Cancel(WORKER, 0)]);
    let taken = Vec::from_iter(std::iter::from_fn(|| scheduler.take_next()));
    assert_eq!(taken, [(1, WORKER, 11), (2, WORKER, 22)]);
}
