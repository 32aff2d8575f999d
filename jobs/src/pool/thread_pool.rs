//! One client's queue of tasks, run on plain threads.

use std::any::Any;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use drop7_core::search::Table;
use drop7_core::search::parts::Stopped;
use drop7_core::stopwatch::processor_time;
use parking_lot::{Condvar, Mutex, MutexGuard};

use super::Machine;
use crate::{Context, ReadyTask};

/// Stop checks between two readings of a thread's processor time.
const CHECKS_A_READING: u64 = 64;

/// A task panicked, with this message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Panic(pub String);

/// Runs tasks of any kind in the order given, and turns their outputs into `R`s. Dropping it
/// stops them all.
pub struct ThreadPool<R>(Arc<Shared<R>>);

struct Shared<R> {
    machine: Arc<Machine>,
    table: Arc<Table>,
    deliver: Box<dyn Fn(u64, Result<R, Panic>) + Send + Sync>,
    state: Mutex<State<R>>,
    has_changed: Condvar,
    thinking_nanoseconds: AtomicU64,
}

struct State<R> {
    queue: VecDeque<(u64, ReadyTask<R>)>,
    /// The tasks under way, each with the flag that stops it.
    running: Vec<(u64, Arc<AtomicBool>)>,
    threads: usize,
    is_closed: bool,
}

impl<R: 'static> ThreadPool<R> {
    /// `deliver` gets each finished task's id and result, on the thread that ran it.
    /// It must not block or use the pool.
    pub fn new(
        machine: &Arc<Machine>,
        deliver: impl Fn(u64, Result<R, Panic>) + Send + Sync + 'static,
    ) -> Self {
        Self(Arc::new(Shared {
            machine: Arc::clone(machine),
            table: machine.table(),
            deliver: Box::new(deliver),
            state: Mutex::new(State {
                queue: VecDeque::new(),
                running: Vec::new(),
                threads: 0,
                is_closed: false,
            }),
            has_changed: Condvar::new(),
            thinking_nanoseconds: AtomicU64::new(0),
        }))
    }

    /// Queues a task. Fails only if the pool has no thread and cannot start one.
    pub fn submit(&self, id: u64, task: ReadyTask<R>) -> std::io::Result<()> {
        let mut state = self.0.state.lock();
        state.queue.push_back((id, task));
        self.0.has_changed.notify_one();
        if state.threads
            < self
                .0
                .machine
                .threads()
                .min(state.queue.len() + state.running.len())
        {
            let shared = Arc::clone(&self.0);
            match std::thread::Builder::new()
                .name("compute".into())
                .spawn(move || shared.work())
            {
                Ok(_) => state.threads += 1,
                Err(error) if state.threads == 0 => return Err(error),
                Err(_) => {}
            }
        }
        Ok(())
    }
}

impl<R> ThreadPool<R> {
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

    /// The processor time that its tasks have had so far.
    pub fn thinking_time(&self) -> Duration {
        Duration::from_nanos(self.0.thinking_nanoseconds.load(Relaxed))
    }
}

impl<R> Drop for ThreadPool<R> {
    fn drop(&mut self) {
        self.0.state.lock().is_closed = true;
        self.cancel(|_| true);
        self.0.has_changed.notify_all();
    }
}

impl<R> Shared<R> {
    fn work(&self) {
        (self.machine.prepare_thread)();
        let mut scratch: Box<dyn Any> = Box::new(());
        let mut permit = None;
        let mut checks = 0_u64;
        let mut counted = processor_time();
        let mut count_thinking = || {
            let before = std::mem::replace(&mut counted, processor_time());
            let spent = counted.saturating_sub(before).as_nanos() as u64;
            self.thinking_nanoseconds.fetch_add(spent, Relaxed);
        };
        let mut state = self.state.lock();
        while !state.is_closed {
            let Some((id, task)) = state.queue.pop_front() else {
                permit = None;
                self.has_changed.wait(&mut state);
                continue;
            };
            let stop = Arc::new(AtomicBool::new(false));
            state.running.push((id, Arc::clone(&stop)));
            let ended = MutexGuard::unlocked(&mut state, || {
                let permit = permit.get_or_insert_with(|| self.machine.cores.acquire());
                let check_stop = &mut || {
                    checks += 1;
                    if checks.is_multiple_of(CHECKS_A_READING) {
                        count_thinking();
                    }
                    permit.yield_if_due();
                    if stop.load(Relaxed) {
                        Err(Stopped)
                    } else {
                        Ok(())
                    }
                };
                let context = Context {
                    kernel: self.machine.kernel(),
                    table: &self.table,
                    stopwatch: drop7_core::stopwatch::thinking_time,
                    clock: drop7_core::stopwatch::wall_time,
                    check_stop,
                };
                let ended = catch_unwind(AssertUnwindSafe(|| task.run(&mut scratch, context)));
                count_thinking();
                ended
            });
            state
                .running
                .retain(|(_, other)| !Arc::ptr_eq(other, &stop));
            // Under the lock, so that no task is ever neither in the backlog nor delivered.
            match ended {
                Ok(Ok(result)) => (self.deliver)(id, Ok(result)),
                Ok(Err(Stopped)) => {}
                Err(payload) => {
                    // The panic may have left it half changed.
                    scratch = Box::new(());
                    (self.deliver)(id, Err(Panic::from(payload)));
                }
            }
        }
    }
}

impl From<Box<dyn Any + Send>> for Panic {
    fn from(payload: Box<dyn Any + Send>) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Self(
            text.or(payload.downcast_ref().copied())
                .unwrap_or("no message")
                .into(),
        )
    }
}
