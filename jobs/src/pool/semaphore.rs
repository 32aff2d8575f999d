//! Lets a fixed number of threads compute at once, in turns.

use std::collections::VecDeque;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a thread keeps its permit while others wait.
const SLICE: Duration = Duration::from_millis(10);

/// Hands out permits in the order that they were asked for.
pub(super) struct FairSemaphore {
    queue: Mutex<WaitingThreads>,
    has_waiters: AtomicBool,
}

struct WaitingThreads {
    free_permits: usize,
    waiting: VecDeque<Thread>,
}

/// The right to compute.
pub(super) struct Permit<'a> {
    semaphore: &'a FairSemaphore,
    since: Instant,
}

impl FairSemaphore {
    pub(super) fn new(permits: usize) -> Self {
        let queue = WaitingThreads {
            free_permits: permits,
            waiting: VecDeque::new(),
        };
        Self {
            queue: Mutex::new(queue),
            has_waiters: AtomicBool::new(false),
        }
    }

    pub(super) fn acquire(&self) -> Permit<'_> {
        self.wait();
        Permit {
            semaphore: self,
            since: Instant::now(),
        }
    }

    fn wait(&self) {
        let me = thread::current();
        let mut queue = self.queue.lock();
        if queue.free_permits > 0 {
            queue.free_permits -= 1;
            return;
        }
        queue.waiting.push_back(me.clone());
        self.has_waiters.store(true, Relaxed);
        while queue.waiting.iter().any(|waiting| waiting.id() == me.id()) {
            parking_lot::MutexGuard::unlocked(&mut queue, thread::park);
        }
    }

    /// Hands the permit straight to the first in line, so that nobody can push in.
    fn release(&self) {
        let mut queue = self.queue.lock();
        match queue.waiting.pop_front() {
            Some(next) => next.unpark(),
            None => queue.free_permits += 1,
        }
        self.has_waiters.store(!queue.waiting.is_empty(), Relaxed);
    }
}

impl Permit<'_> {
    /// Goes to the back of the line, if there is one and this turn is used up.
    pub(super) fn yield_if_due(&mut self) {
        if self.semaphore.has_waiters.load(Relaxed) && self.since.elapsed() > SLICE {
            self.semaphore.release();
            self.semaphore.wait();
            self.since = Instant::now();
        }
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        self.semaphore.release();
    }
}
