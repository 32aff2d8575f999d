//! Lets a fixed number of threads compute at once, in turns.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a thread keeps its seat while others wait.
const SLICE: Duration = Duration::from_millis(10);

pub(super) struct Gate {
    line: Mutex<Line>,
    has_line: AtomicBool,
}

struct Line {
    free_seats: usize,
    waiting: VecDeque<Thread>,
}

/// The right to compute.
pub(super) struct Seat<'a> {
    gate: &'a Gate,
    since: Instant,
}

impl Gate {
    pub(super) fn new(seats: usize) -> Self {
        let line = Line { free_seats: seats, waiting: VecDeque::new() };
        Self { line: Mutex::new(line), has_line: AtomicBool::new(false) }
    }

    pub(super) fn enter(&self) -> Seat<'_> {
        self.wait();
        Seat { gate: self, since: Instant::now() }
    }

    fn wait(&self) {
        let (me, mut line) = (thread::current(), self.line.lock());
        if line.free_seats > 0 {
            line.free_seats -= 1;
            return;
        }
        line.waiting.push_back(me.clone());
        self.has_line.store(true, Relaxed);
        while line.waiting.iter().any(|waiting| waiting.id() == me.id()) {
            parking_lot::MutexGuard::unlocked(&mut line, thread::park);
        }
    }

    /// Hands the seat straight to the first in line, so that nobody can push in.
    fn leave(&self) {
        let mut line = self.line.lock();
        match line.waiting.pop_front() {
            Some(next) => next.unpark(),
            None => line.free_seats += 1,
        }
        self.has_line.store(!line.waiting.is_empty(), Relaxed);
    }
}

impl Seat<'_> {
    /// Goes to the back of the line, if there is one and this turn is used up.
    pub(super) fn share(&mut self) {
        if self.gate.has_line.load(Relaxed) && self.since.elapsed() > SLICE {
            self.gate.leave();
            self.gate.wait();
            self.since = Instant::now();
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.gate.leave();
    }
}
