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

/// What the imaginary machines work on. The right result of task n is n.
pub(super) trait Work {
    /// How long a task takes a machine of speed 1.
    fn cost(&self, task: usize) -> f64;
    fn begin(&mut self, scheduler: &mut Scheduler<usize>);
    /// Takes what results there are. Returns whether the work is done.
    fn advance(&mut self, scheduler: &mut Scheduler<usize>) -> bool;
    fn commands(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> Vec<Command>;

    /// What the coordinator spends on each result, while it does nothing else.
    fn coordination(&self) -> f64 {
        0.0
    }
}

/// Tasks whose costs are known in advance, run as one round or as a stream.
struct List<'a> {
    costs: &'a [f64],
    is_stream: bool,
    made: usize,
    results: Vec<(WorkerId, usize)>,
}

impl Work for List<'_> {
    fn cost(&self, task: usize) -> f64 {
        self.costs[task]
    }

    fn begin(&mut self, scheduler: &mut Scheduler<usize>) {
        match self.is_stream {
            true => scheduler.begin_stream(Some(usize::eq), Duration::ZERO),
            false => scheduler.begin(self.costs.len(), Some(usize::eq), Duration::ZERO),
        }
        let mean = self.costs.iter().sum::<f64>() / self.costs.len() as f64;
        scheduler.expect(Some(Duration::from_secs_f64(mean)));
    }

    fn advance(&mut self, scheduler: &mut Scheduler<usize>) -> bool {
        if self.is_stream {
            let results = std::iter::from_fn(|| scheduler.take_next());
            self.results
                .extend(results.map(|(_, author, result)| (author, result)));
        } else {
            self.results = scheduler
                .take_results(0)
                .into_iter()
                .flatten()
                .flatten()
                .collect();
        }
        self.results.len() == self.costs.len()
    }

    fn commands(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> Vec<Command> {
        scheduler.stream_commands(now, &mut || {
            let has_more = self.made < self.costs.len();
            self.made += usize::from(has_more);
            has_more
        })
    }
}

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
    /// A result reaches the coordinator, and then has its turn.
    Arrival(WorkerId, usize, usize),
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
    work: &'a mut dyn Work,
    /// When the coordinator will have dealt with the results that have come.
    coordinator_free: f64,
    now: f64,
    serial: u64,
    /// By time; positive floats sort as their bits do.
    events: BTreeMap<(u64, u64), Event>,
    connections: Vec<Connection>,
}

pub(super) fn simulate(local_threads: usize, workers: &[Machine], costs: &[f64], seed: u64) -> Run {
    simulate_list(local_threads, workers, costs, seed, false)
}

pub(super) fn simulate_stream(
    local_threads: usize,
    workers: &[Machine],
    costs: &[f64],
    seed: u64,
) -> Run {
    simulate_list(local_threads, workers, costs, seed, true)
}

fn simulate_list(
    local_threads: usize,
    workers: &[Machine],
    costs: &[f64],
    seed: u64,
    is_stream: bool,
) -> Run {
    let mut list = List {
        costs,
        is_stream,
        made: 0,
        results: Vec::new(),
    };
    let Ending {
        seconds,
        banned,
        places,
    } = simulate_work(local_threads, workers, &mut list, seed);
    let mut tasks_by_worker = vec![0; workers.len()];
    for place in list
        .results
        .iter()
        .filter_map(|(author, _)| places[author.0 as usize])
    {
        tasks_by_worker[place] += 1;
    }
    let results = list.results.into_iter().map(|(_, result)| result).collect();
    Run {
        results,
        seconds,
        banned,
        tasks_by_worker,
    }
}

pub(super) struct Ending {
    pub(super) seconds: f64,
    banned: Vec<usize>,
    /// Each connection's place among the workers.
    places: Vec<Option<usize>>,
}

pub(super) fn simulate_work(
    local_threads: usize,
    workers: &[Machine],
    work: &mut dyn Work,
    seed: u64,
) -> Ending {
    let local = Machine {
        threads: local_threads.max(1),
        speed: 1.0,
        round_trip: 0.0,
        joins: 0.0,
        fault: None,
    };
    let mut world = World {
        work,
        coordinator_free: 0.0,
        now: 0.0,
        serial: 0,
        events: BTreeMap::new(),
        connections: Vec::new(),
    };
    world.open(None, local);
    for (index, worker) in workers.iter().enumerate() {
        world.after(worker.joins, Event::Join(index));
    }
    world.after(0.0, Event::Tick);
    let mut scheduler = Scheduler::new(local_threads, seed);
    let mut banned = Vec::new();
    world.work.begin(&mut scheduler);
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
            Event::Arrival(worker, task, result) => {
                world.coordinator_free =
                    world.coordinator_free.max(world.now) + world.work.coordination();
                world.after(
                    world.coordinator_free - world.now,
                    Event::Result(worker, task, result),
                );
            }
            Event::Result(worker, task, result) => scheduler.finish(worker, task, result, now),
            Event::Tick => {
                scheduler.wake_all();
                world.after(TICK, Event::Tick);
            }
        }
        let is_done = world.work.advance(&mut scheduler);
        for command in world.work.commands(&mut scheduler, now) {
            match command {
                Command::Assign(worker, _) | Command::Cancel(worker, _) => {
                    world.send(worker, Event::Order(command))
                }
                Command::Ban(worker) => banned.extend(world.connections[worker.0 as usize].index),
            }
        }
        if is_done {
            let places = world
                .connections
                .iter()
                .map(|connection| connection.index)
                .collect();
            return Ending {
                seconds: world.now,
                banned,
                places,
            };
        }
    }
}

impl World<'_> {
    fn after(&mut self, delay: f64, event: Event) {
        self.serial += 1;
        self.events
            .insert(((self.now + delay).to_bits(), self.serial), event);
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
            let Some(task) = connection.queue.pop_front_if(|_| has_room) else {
                return;
            };
            connection.running.push((task, self.serial));
            let seconds = self.work.cost(task) / connection.machine.speed;
            self.after(seconds, Event::Computed(worker, task, self.serial));
        }
    }

    fn report(&mut self, worker: WorkerId, task: usize, serial: u64) {
        let connection = &mut self.connections[worker.0 as usize];
        let Some(place) = connection
            .running
            .iter()
            .position(|&running| running == (task, serial))
        else {
            return;
        };
        connection.running.swap_remove(place);
        let fault = connection.machine.fault;
        self.send(
            worker,
            Event::Arrival(worker, task, task + usize::from(fault == Some(Fault::Lies))),
        );
        if fault == Some(Fault::Misbehaves) {
            self.send(worker, Event::Arrival(worker, task, task + 1));
            self.send(worker, Event::Arrival(worker, task + 1_000_000, 0));
        }
        self.start_tasks(worker);
    }
}
