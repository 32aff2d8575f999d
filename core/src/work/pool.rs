//! One client's queue of tasks, run on plain threads.

use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::job::Runner;
use super::{Job, Machine, Outcome, Task};
use crate::search::{Stopped, Table};

/// Pulses that a thread counts by itself before it touches the shared count.
const PULSES_A_BEAT: u64 = 64;

/// Runs tasks in the order given. Dropping it stops them all.
pub struct Pool(Arc<Shared>);

struct Shared {
    machine: Arc<Machine>,
    table: Arc<Table>,
    deliver: Box<dyn Fn(u64, Outcome) + Send + Sync>,
    state: Mutex<State>,
    has_news: Condvar,
    beats: AtomicU64,
}

#[derive(Default)]
struct State {
    queue: VecDeque<(u64, Arc<Job>, Task)>,
    /// The tasks under way, each with the flag that stops it.
    running: Vec<(u64, Arc<AtomicBool>)>,
    threads: usize,
    is_closed: bool,
}

impl Pool {
    /// `deliver` gets each finished task's id and outcome, on the thread that ran it.
    /// It must not block or use the pool.
    pub fn new(
        machine: &Arc<Machine>,
        deliver: impl Fn(u64, Outcome) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Shared {
            machine: Arc::clone(machine),
            table: machine.table(),
            deliver: Box::new(deliver),
            state: Mutex::default(),
            has_news: Condvar::new(),
            beats: AtomicU64::new(0),
        }))
    }

    /// Queues a task. Fails only if the pool has no thread and cannot start one.
    pub fn submit(&self, id: u64, job: &Arc<Job>, task: Task) -> std::io::Result<()> {
        let mut state = self.0.state.lock();
        state.queue.push_back((id, Arc::clone(job), task));
        self.0.has_news.notify_one();
        if state.threads < self.0.machine.threads().min(state.queue.len() + state.running.len()) {
            let shared = Arc::clone(&self.0);
            let work = move || {
                // A lost task would be waited for for ever. A dead worker's tasks are redone.
                if catch_unwind(AssertUnwindSafe(|| shared.work())).is_err() {
                    std::process::abort();
                }
            };
            match std::thread::Builder::new().name("compute".into()).spawn(work) {
                Ok(_) => state.threads += 1,
                Err(error) if state.threads == 0 => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }

    /// Forgets or stops the tasks whose ids `is_unwanted` picks.
    pub fn cancel(&self, is_unwanted: impl Fn(u64) -> bool) {
        let mut state = self.0.state.lock();
        state.queue.retain(|&(id, ..)| !is_unwanted(id));
        for (_, stop) in state.running.iter().filter(|&&(id, _)| is_unwanted(id)) {
            stop.store(true, Relaxed);
        }
    }

    /// Tasks queued or under way.
    pub fn backlog(&self) -> usize {
        let state = self.0.state.lock();
        state.queue.len() + state.running.len()
    }

    /// A count that grows only while a task makes progress.
    pub fn beats(&self) -> u64 {
        self.0.beats.load(Relaxed)
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.0.state.lock().is_closed = true;
        self.cancel(|_| true);
        self.0.has_news.notify_all();
    }
}

impl Shared {
    fn work(&self) {
        (self.machine.prepare_thread)();
        let (mut runner, mut seat, mut pulses) = (Runner::new(self.machine.kernel()), None, 0_u64);
        let mut state = self.state.lock();
        while !state.is_closed {
            let Some((id, job, task)) = state.queue.pop_front() else {
                seat = None;
                self.has_news.wait(&mut state);
                continue;
            };
            let stop = Arc::new(AtomicBool::new(false));
            state.running.push((id, Arc::clone(&stop)));
            let outcome = MutexGuard::unlocked(&mut state, || {
                let seat = seat.get_or_insert_with(|| self.machine.gate.enter());
                runner.run(&job, &task, &self.table, &mut || {
                    pulses += 1;
                    if pulses.is_multiple_of(PULSES_A_BEAT) {
                        self.beats.fetch_add(1, Relaxed);
                    }
                    seat.share();
                    if stop.load(Relaxed) { Err(Stopped) } else { Ok(()) }
                })
            });
            state.running.retain(|(_, other)| !Arc::ptr_eq(other, &stop));
            if let Ok(outcome) = outcome {
                // Under the lock, so that no task is ever neither in the backlog nor delivered.
                (self.deliver)(id, outcome);
            }
        }
    }
}
