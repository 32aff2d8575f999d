//! This machine's threads and the workers around it.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use drop7_core::Kernel;
use drop7_jobs::pool::Machine;
use drop7_jobs::{Author, Executor, Job};

use crate::dispatch::Dispatcher;
use crate::fleet::{Directory, DiscoveryOptions, Fleet, WorkerStatus};

/// A handle that any number of [`Adviser`](crate::Adviser)s share. Workers stay connected while it lives.
#[derive(Clone)]
pub struct Cluster {
    pub(crate) machine: Arc<Machine>,
    pub(crate) local_threads: usize,
    pub(crate) fleet: Option<Arc<Fleet>>,
    local_tasks: Arc<AtomicU64>,
}

impl Cluster {
    /// Returns at once; workers are admitted as they answer. With no `threads`, this machine only
    /// splits, combines and spot-checks.
    pub fn start(
        threads: usize,
        kernel: Kernel,
        table_bytes: usize,
        options: DiscoveryOptions,
    ) -> std::io::Result<Self> {
        let machine = Machine::new(threads, kernel, table_bytes, || {});
        let local_threads = threads.min(machine.threads());
        Ok(Self {
            machine,
            local_threads,
            fleet: Fleet::start(options)?.map(Arc::new),
            local_tasks: Arc::default(),
        })
    }

    /// Runs drop7's other kinds of work, and may change in any release. It starts to open a stream
    /// to each worker, and dropping it stops its tasks everywhere.
    pub fn executor<J: Job>(&self) -> impl Executor<J> + use<J> {
        Dispatcher::new(self)
    }

    /// This machine's threads that take tasks.
    pub fn local_threads(&self) -> usize {
        self.local_threads
    }

    /// The tasks that they have done.
    pub fn local_tasks(&self) -> u64 {
        self.local_tasks.load(Relaxed)
    }

    /// The fleet that the author belongs to and its id there, unless it is this machine.
    pub(crate) fn fleet_of(&self, Author(id): Author) -> Option<(&Fleet, u64)> {
        self.fleet.as_deref().zip(id)
    }

    /// Counts tasks that the author has done.
    pub(crate) fn credit(&self, author: Author, tasks: u64) {
        match self.fleet_of(author) {
            Some((fleet, id)) => fleet.credit(id, tasks),
            None => drop(self.local_tasks.fetch_add(tasks, Relaxed)),
        }
    }

    /// Looks something up in the directory of workers. With no fleet, the answer is the default.
    fn look_up<T: Default>(&self, read: impl FnOnce(&Directory) -> T) -> T {
        let fleet = self.fleet.as_ref();
        fleet.map_or_else(T::default, |fleet| read(&fleet.directory.borrow()))
    }

    /// How many workers have been banned.
    pub(crate) fn bans(&self) -> usize {
        self.look_up(|directory| directory.banned.len())
    }

    pub(crate) fn is_banned(&self, Author(id): Author) -> bool {
        id.is_some_and(|id| self.look_up(|directory| directory.banned.contains_key(&id)))
    }

    /// This machine's instruction set.
    pub fn kernel(&self) -> Kernel {
        self.machine.kernel()
    }

    /// Whether it looks for workers at all.
    pub fn is_networked(&self) -> bool {
        self.fleet.is_some()
    }

    /// Every worker known now.
    pub fn workers(&self) -> Vec<WorkerStatus> {
        self.look_up(|directory| directory.statuses(true))
    }

    /// The workers that have given a wrong result, named as in a [`Share`](crate::Share). One that has
    /// been restarted since has the same name, and is trusted again.
    pub fn caught(&self) -> Vec<String> {
        self.look_up(|directory| directory.banned.values().cloned().collect())
    }

    /// Listens for workers for `time`, waits for the last of them to answer or fail, and lists them.
    pub fn roll_call(&self, time: Duration) -> Vec<WorkerStatus> {
        const PATIENCE: Duration = Duration::from_secs(5);

        if self.is_networked() {
            std::thread::sleep(time);
            let asked = Instant::now();
            while !self.look_up(Directory::is_settled) && asked.elapsed() < PATIENCE {
                std::thread::sleep(Duration::from_millis(20));
            }
        }
        self.workers()
    }
}
