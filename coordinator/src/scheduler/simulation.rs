//! Drives the real scheduler with imaginary machines on an imaginary clock.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::{Command, LOCAL, RunKind, Scheduler, WorkerId};

/// How long a silent worker takes to be noticed.
const KEEPALIVE: f64 = 4.0;
const TICK: f64 = 0.02;
/// The share of its processor that a worker gets while its owner is using it.
pub(super) const STARVED: f64 = 0.015;

/// Times are in seconds from when the machine joins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fault {
    Dies(f64),
    /// Goes silent without hanging up.
    Freezes(f64),
    Restarts(f64),
    /// Gets only this share of its processor. With none, it answers pings and no task.
    Starved(f64),
    /// Runs for the first time, and then stands still for the second, again and again.
    Stutters(f64, f64),
    /// Is starved until then.
    SlowUntil(f64),
    /// Is starved from then on.
    SlowFrom(f64),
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

impl Machine {
    pub(super) fn healthy(threads: usize) -> Self {
        Self {
            threads,
            speed: 1.0,
            round_trip: 0.002,
            joins: 0.0,
            fault: None,
        }
    }

    /// The share of its processor that it gets at that time, and until when.
    fn share_at(&self, now: f64) -> (f64, f64) {
        let age = now - self.joins;
        let (share, until) = match self.fault {
            Some(Fault::Starved(share)) => (share, f64::INFINITY),
            Some(Fault::SlowUntil(end)) if age < end => (STARVED, end),
            Some(Fault::SlowFrom(start)) if age < start => (1.0, start),
            Some(Fault::SlowFrom(_)) => (STARVED, f64::INFINITY),
            Some(Fault::Stutters(runs, stands)) => {
                let into = age % (runs + stands);
                if into < runs {
                    (1.0, age - into + runs)
                } else {
                    (0.0, age - into + runs + stands)
                }
            }
            _ => (1.0, f64::INFINITY),
        };
        (share, self.joins + until)
    }

    /// When a thread that starts `now` has computed for that many `seconds`.
    fn done_at(&self, mut now: f64, mut seconds: f64) -> f64 {
        loop {
            let (share, until) = self.share_at(now);
            if now + seconds / share <= until {
                return now + seconds / share;
            }
            seconds -= share * (until - now);
            now = until + 1e-9;
        }
    }
}

/// What the imaginary machines work on. The right result of task n is n.
pub(super) trait Work {
    /// How long a task takes a machine of speed 1.
    fn cost(&self, task: usize) -> f64;
    fn begin(&mut self, scheduler: &mut Scheduler<usize>);
    /// Takes what results there are. Returns whether the work is done.
    fn advance(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> bool;
    fn commands(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> Vec<Command>;

    /// What the coordinator spends on each result, while it does nothing else.
    fn coordination(&self) -> f64 {
        0.0
    }
}

/// Tasks whose costs are known in advance.
pub(super) struct List<'a> {
    costs: &'a [f64],
    kind: RunKind,
    /// A stream that `is_open` has more tasks after these, which nobody waits for.
    is_open: bool,
    made: usize,
    pub(super) results: Vec<(WorkerId, usize)>,
}

impl<'a> List<'a> {
    pub(super) fn new(costs: &'a [f64], kind: RunKind, is_open: bool) -> Self {
        Self {
            costs,
            kind,
            is_open,
            made: 0,
            results: Vec::new(),
        }
    }

    fn is_stream(&self) -> bool {
        matches!(self.kind, RunKind::Stream(_))
    }
}

impl Work for List<'_> {
    fn cost(&self, task: usize) -> f64 {
        self.costs[task % self.costs.len()]
    }

    fn begin(&mut self, scheduler: &mut Scheduler<usize>) {
        let tasks = if self.is_stream() {
            0
        } else {
            self.costs.len()
        };
        scheduler.begin(self.kind, tasks, Duration::ZERO);
        let mean = self.costs.iter().sum::<f64>() / self.costs.len() as f64;
        scheduler.expect(Some(Duration::from_secs_f64(mean)));
    }

    fn advance(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> bool {
        if self.is_stream() {
            let results = std::iter::from_fn(|| scheduler.take_next());
            self.results
                .extend(results.map(|(_, author, result)| (author, result)));
        } else if scheduler.missing() == 0 {
            self.results = scheduler.take_results().into_iter().flatten().collect();
            scheduler.begin(RunKind::Round, 0, now);
        }
        self.results.len() >= self.costs.len()
    }

    fn commands(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> Vec<Command> {
        scheduler.commands(now, &mut || {
            let has_more = self.is_open || self.made < self.costs.len();
            self.made += usize::from(has_more);
            has_more
        })
    }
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

/// Returns the seconds that the work took.
pub(super) fn simulate(local_threads: usize, workers: &[Machine], work: &mut dyn Work) -> f64 {
    let mut world = World {
        work,
        coordinator_free: 0.0,
        now: 0.0,
        serial: 0,
        events: BTreeMap::new(),
        connections: Vec::new(),
    };
    let local = Machine {
        round_trip: 0.0,
        ..Machine::healthy(local_threads)
    };
    assert_eq!(world.open(None, local), LOCAL);
    for (index, worker) in workers.iter().enumerate() {
        world.after(worker.joins, Event::Join(index));
    }
    world.after(0.0, Event::Tick);
    let mut scheduler = Scheduler::new(local_threads);
    world.work.begin(&mut scheduler);
    loop {
        let ((time, _), event) = world.events.pop_first().unwrap();
        world.now = f64::from_bits(time);
        assert!(world.now < 1000.0, "the work never ends");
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
            Event::Tick => world.tick(&mut scheduler),
        }
        if world.work.advance(&mut scheduler, now) {
            return world.now;
        }
        for command in world.work.commands(&mut scheduler, now) {
            let (Command::Assign(worker, _) | Command::Cancel(worker, _)) = command;
            world.send(worker, Event::Order(command));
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

    fn tick(&mut self, scheduler: &mut Scheduler<usize>) {
        for (worker, connection) in (0..).map(WorkerId).zip(&self.connections) {
            if self.now < connection.silent_from {
                let (share, _) = connection.machine.share_at(self.now);
                let thinking = TICK * share * connection.running.len() as f64;
                scheduler.note_thinking(worker, Duration::from_secs_f64(thinking));
            }
        }
        scheduler.tick(Duration::from_secs_f64(TICK));
        self.after(TICK, Event::Tick);
    }

    /// `index` is the machine's place among the workers. The local one has none.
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
        self.connections.push(Connection {
            machine,
            silent_from: self.now + lasts,
            queue: VecDeque::new(),
            running: Vec::new(),
        });
        worker
    }

    fn obey(&mut self, command: Command) {
        let (Command::Assign(worker, task) | Command::Cancel(worker, task)) = command;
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
            let machine = connection.machine;
            let has_room = connection.running.len() < machine.threads;
            let Some(task) = connection.queue.pop_front_if(|_| has_room) else {
                return;
            };
            connection.running.push((task, self.serial));
            let done = machine.done_at(self.now, self.work.cost(task) / machine.speed);
            self.after(done - self.now, Event::Computed(worker, task, self.serial));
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
        self.send(worker, Event::Arrival(worker, task, task));
        if fault == Some(Fault::Misbehaves) {
            self.send(worker, Event::Arrival(worker, task, task + 1));
            self.send(worker, Event::Arrival(worker, task + 1_000_000, 0));
        }
        self.start_tasks(worker);
    }
}
