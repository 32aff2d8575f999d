//! Drives the real scheduler with imaginary machines on an imaginary clock.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{Command, LOCAL, Scheduler, WorkerId};

/// How long a silent worker takes to be noticed.
const KEEPALIVE: f64 = 4.0;
const TICK: f64 = 0.02;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    Dies(f64),
    /// Goes silent without hanging up.
    Freezes(f64),
    Restarts(f64),
    Lies,
    /// Ignores cancels, repeats each result with a wrong value, and answers what it was not asked.
    Misbehaves,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Machine {
    pub(super) threads: usize,
    pub(super) speed: f64,
    pub(super) round_trip: f64,
    pub(super) joins: f64,
    pub(super) fault: Option<Fault>,
}

/// The right result of task n is n.
pub(super) struct Run {
    pub(super) results: Vec<usize>,
    pub(super) seconds: f64,
    pub(super) banned: Vec<usize>,
    pub(super) tasks_by_worker: Vec<usize>,
}

enum Event {
    Join(usize),
    Leave(WorkerId),
    Order(Command),
    Computed(WorkerId, usize, u64),
    Result(WorkerId, usize, usize),
    Tick,
}

struct Connection {
    /// Its place among the workers. The local machine has none.
    index: Option<usize>,
    machine: Machine,
    silent_from: f64,
    queue: VecDeque<usize>,
    /// Each task under way, with the serial number of its `Computed` event.
    running: Vec<(usize, u64)>,
}

struct World<'a> {
    costs: &'a [f64],
    now: f64,
    serial: u64,
    /// By time; positive floats sort as their bits do.
    events: BTreeMap<(u64, u64), Event>,
    connections: Vec<Connection>,
}

pub(super) fn simulate(local_threads: usize, workers: &[Machine], costs: &[f64], seed: u64) -> Run {
    let local = Machine {
        threads: local_threads.max(1),
        speed: 1.0,
        round_trip: 0.0,
        joins: 0.0,
        fault: None,
    };
    let mut world =
        World { costs, now: 0.0, serial: 0, events: BTreeMap::new(), connections: Vec::new() };
    world.open(None, local);
    for (index, worker) in workers.iter().enumerate() {
        world.after(worker.joins, Event::Join(index));
    }
    world.after(0.0, Event::Tick);
    let (mut scheduler, mut banned) = (Scheduler::new(local_threads, seed), Vec::new());
    scheduler.begin(costs.len(), Some(usize::eq), Duration::ZERO);
    scheduler.expect(Some(Duration::from_secs_f64(costs.iter().sum::<f64>() / costs.len() as f64)));
    loop {
        let ((time, _), event) = world.events.pop_first().unwrap();
        world.now = f64::from_bits(time);
        assert!(world.now < 1000.0, "the round never ends");
        let now = Duration::from_secs_f64(world.now);
        match event {
            Event::Join(index) => scheduler.join(
                world.open(Some(index), workers[index]),
                workers[index].threads,
                Duration::from_secs_f64(workers[index].round_trip),
            ),
            Event::Leave(worker) => scheduler.leave(worker),
            Event::Order(command) => world.obey(command),
            Event::Computed(worker, task, serial) => world.report(worker, task, serial),
            Event::Result(worker, task, result) => scheduler.finish(worker, task, result, now),
            Event::Tick => {
                scheduler.wake_all();
                world.after(TICK, Event::Tick);
            }
        }
        for command in scheduler.commands(now) {
            match command {
                Command::Assign(worker, _) | Command::Cancel(worker, _) => {
                    world.send(worker, Event::Order(command))
                }
                Command::Ban(worker) => banned.extend(world.connections[worker.0 as usize].index),
            }
        }
        if let Some(results) = scheduler.take_results() {
            let mut tasks_by_worker = vec![0; workers.len()];
            for index in
                results.iter().filter_map(|(author, _)| world.connections[author.0 as usize].index)
            {
                tasks_by_worker[index] += 1;
            }
            return Run {
                results: results.into_iter().map(|(_, result)| result).collect(),
                seconds: world.now,
                banned,
                tasks_by_worker,
            };
        }
    }
}

impl World<'_> {
    fn after(&mut self, delay: f64, event: Event) {
        self.serial += 1;
        self.events.insert(((self.now + delay).to_bits(), self.serial), event);
    }

    fn send(&mut self, worker: WorkerId, event: Event) {
        let connection = &self.connections[worker.0 as usize];
        if self.now < connection.silent_from {
            self.after(connection.machine.round_trip / 2.0, event);
        }
    }

    fn open(&mut self, index: Option<usize>, machine: Machine) -> WorkerId {
        let worker = WorkerId(self.connections.len() as u64);
        let (lasts, noticed_after) = match machine.fault {
            Some(Fault::Dies(lasts) | Fault::Restarts(lasts)) => (lasts, 0.0),
            Some(Fault::Freezes(lasts)) => (lasts, KEEPALIVE),
            _ => (f64::INFINITY, 0.0),
        };
        self.after(lasts + noticed_after, Event::Leave(worker));
        if let (Some(index), Some(Fault::Restarts(_))) = (index, machine.fault) {
            self.after(lasts + 0.1, Event::Join(index));
        }
        assert_eq!(index.is_none(), worker == LOCAL);
        self.connections.push(Connection {
            index,
            machine,
            silent_from: self.now + lasts,
            queue: VecDeque::new(),
            running: Vec::new(),
        });
        worker
    }

    fn obey(&mut self, command: Command) {
        let (Command::Assign(worker, task) | Command::Cancel(worker, task)) = command else {
            return;
        };
        let connection = &mut self.connections[worker.0 as usize];
        if matches!(command, Command::Assign(..)) {
            connection.queue.push_back(task);
        } else if connection.machine.fault != Some(Fault::Misbehaves) {
            connection.queue.retain(|&queued| queued != task);
            connection.running.retain(|&(running, _)| running != task);
        }
        self.start_tasks(worker);
    }

    fn start_tasks(&mut self, worker: WorkerId) {
        loop {
            let connection = &mut self.connections[worker.0 as usize];
            let has_room = connection.running.len() < connection.machine.threads;
            let Some(task) = connection.queue.pop_front_if(|_| has_room) else { return };
            connection.running.push((task, self.serial));
            let seconds = self.costs[task] / connection.machine.speed;
            self.after(seconds, Event::Computed(worker, task, self.serial));
        }
    }

    fn report(&mut self, worker: WorkerId, task: usize, serial: u64) {
        let connection = &mut self.connections[worker.0 as usize];
        let Some(place) = connection.running.iter().position(|&running| running == (task, serial))
        else {
            return;
        };
        connection.running.swap_remove(place);
        let fault = connection.machine.fault;
        self.send(
            worker,
            Event::Result(worker, task, task + usize::from(fault == Some(Fault::Lies))),
        );
        if fault == Some(Fault::Misbehaves) {
            self.send(worker, Event::Result(worker, task, task + 1));
            self.send(worker, Event::Result(worker, task + self.costs.len(), 0));
        }
        self.start_tasks(worker);
    }
}
