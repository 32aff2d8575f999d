//! Decides who runs which task. A plain state machine: no clock, no socket, no thread.

mod queue;
#[cfg(test)]
mod scaling;
mod seat;
#[cfg(test)]
mod simulation;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use queue::Queue;
use seat::Seat;

/// Workers whose first result of a round is checked. More would swamp the local threads.
const FIRST_CHECKS: usize = 16;
/// Of the other results, one in this many is checked.
const CHECK_ONE_IN: u32 = 64;

/// One worker, for as long as it stays connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorkerId(pub(crate) u64);

/// This machine's threads. They are trusted, and run the spot checks.
pub(crate) const LOCAL: WorkerId = WorkerId(0);

/// What the scheduler wants done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Assign(WorkerId, usize),
    Cancel(WorkerId, usize),
    /// The worker failed a spot check. Its results are already withdrawn.
    Expel(WorkerId),
}

struct Slot<R> {
    holders: Vec<WorkerId>,
    result: Option<(WorkerId, R)>,
    /// The result awaits a spot check.
    is_doubted: bool,
}

pub(crate) struct Scheduler<R> {
    seats: BTreeMap<WorkerId, Seat>,
    /// Threads that take tasks, over all seats.
    threads: usize,
    /// Seats that may have room for more.
    hungry: BTreeSet<WorkerId>,
    slots: Vec<Slot<R>>,
    queue: Queue,
    /// Unfinished tasks that somebody holds, by how many hold them.
    running: BTreeSet<(usize, usize)>,
    checks: VecDeque<usize>,
    missing: usize,
    doubted: usize,
    first_checks_left: usize,
    /// Compares two results of one task. `None` if the tasks do not repeat.
    agrees: Option<fn(&R, &R) -> bool>,
    /// When a result last came, or the round began.
    last_news: Duration,
    random: fastrand::Rng,
    commands: Vec<Command>,
}

impl<R> Scheduler<R> {
    /// With no `local_threads`, this machine only runs spot checks.
    pub(crate) fn new(local_threads: usize, seed: u64) -> Self {
        Self {
            seats: BTreeMap::from([(LOCAL, Seat::new(local_threads, Duration::ZERO))]),
            threads: local_threads,
            hungry: BTreeSet::new(),
            slots: Vec::new(),
            queue: Queue::default(),
            running: BTreeSet::new(),
            checks: VecDeque::new(),
            missing: 0,
            doubted: 0,
            first_checks_left: 0,
            agrees: None,
            last_news: Duration::ZERO,
            random: fastrand::Rng::with_seed(seed),
            commands: Vec::new(),
        }
    }

    /// Starts a round of `tasks`, and cancels what is left of the last.
    pub(crate) fn begin(
        &mut self,
        tasks: usize,
        agrees: Option<fn(&R, &R) -> bool>,
        now: Duration,
    ) {
        for (&worker, seat) in &mut self.seats {
            self.commands.extend(seat.restart().map(|task| Command::Cancel(worker, task)));
        }
        self.slots = (0..tasks)
            .map(|_| Slot { holders: Vec::new(), result: None, is_doubted: false })
            .collect();
        self.queue = Queue::new(tasks);
        self.running.clear();
        self.checks.clear();
        (self.missing, self.doubted, self.first_checks_left) = (tasks, 0, FIRST_CHECKS);
        (self.agrees, self.last_news) = (agrees, now);
        self.wake_all();
    }

    pub(crate) fn join(&mut self, worker: WorkerId, threads: usize, round_trip: Duration) {
        self.seats.insert(worker, Seat::new(threads, round_trip));
        self.threads += threads;
        self.hungry.insert(worker);
    }

    /// The worker's unfinished tasks go back in the queue. Its results stand.
    pub(crate) fn leave(&mut self, worker: WorkerId) {
        let Some(mut seat) = self.seats.remove(&worker) else { return };
        self.threads -= seat.threads;
        for task in seat.restart().rev() {
            self.set_holders(task, |holders| holders.retain(|&holder| holder != worker));
            if self.slots[task].holders.is_empty() {
                self.queue.put_back(task);
            }
        }
        self.wake_all();
    }

    /// Takes a result. One that the worker was not asked for, or no longer is, is ignored.
    pub(crate) fn finish(&mut self, worker: WorkerId, task: usize, result: R, now: Duration) {
        let Some(is_first) = self.seats.get_mut(&worker).and_then(|seat| seat.finish(task, now))
        else {
            return;
        };
        self.last_news = now;
        self.hungry.insert(worker);
        if let Some((author, claimed)) = &self.slots[task].result {
            let (author, is_right) =
                (*author, self.agrees.is_none_or(|agrees| agrees(claimed, &result)));
            self.clear_doubt(task);
            if is_right {
                self.slots[task].holders.clear();
                return;
            }
            self.expel(author);
            self.commands.push(Command::Expel(author));
        }
        for holder in self.slots[task].holders.clone() {
            if self.seats.get_mut(&holder).is_some_and(|seat| seat.release(task)) {
                self.commands.push(Command::Cancel(holder, task));
                self.hungry.insert(holder);
            }
        }
        self.set_holders(task, Vec::clear);
        self.slots[task].result = Some((worker, result));
        self.missing -= 1;
        if worker != LOCAL && self.wants_check(is_first) {
            self.slots[task].is_doubted = true;
            self.doubted += 1;
            self.checks.push_back(task);
            self.hungry.insert(LOCAL);
        }
    }

    fn wants_check(&mut self, is_first: bool) -> bool {
        let is_due = is_first && self.first_checks_left > 0;
        self.first_checks_left -= usize::from(is_due);
        self.agrees.is_some()
            && (is_due || (self.checks.is_empty() && self.random.u32(..CHECK_ONE_IN) == 0))
    }

    fn clear_doubt(&mut self, task: usize) {
        self.doubted -= usize::from(std::mem::take(&mut self.slots[task].is_doubted));
    }

    /// Like [`leave`](Self::leave), and the worker's results of this round are redone too.
    pub(crate) fn expel(&mut self, worker: WorkerId) {
        self.leave(worker);
        for task in 0..self.slots.len() {
            if self.slots[task].result.take_if(|(author, _)| *author == worker).is_some() {
                self.missing += 1;
                self.clear_doubt(task);
                // A check that is under way becomes the task's new run.
                if self.slots[task].holders.is_empty() {
                    self.queue.put_back(task);
                }
            }
        }
        self.checks.retain(|&task| self.slots[task].is_doubted);
        self.wake_all();
    }

    fn set_holders(&mut self, task: usize, change: impl FnOnce(&mut Vec<WorkerId>)) {
        let slot = &mut self.slots[task];
        self.running.remove(&(slot.holders.len(), task));
        change(&mut slot.holders);
        if slot.result.is_none() && !slot.holders.is_empty() {
            self.running.insert((slot.holders.len(), task));
        }
    }

    /// Makes the next [`commands`](Self::commands) look at every worker. Call it now and then,
    /// since silence is a reason to hand a task to one more.
    pub(crate) fn wake_all(&mut self) {
        self.hungry.extend(self.seats.keys());
    }

    /// Hands out what can be handed out, and returns all that is to be done.
    pub(crate) fn commands(&mut self, now: Duration) -> Vec<Command> {
        // One task each in turn, so that every thread starts before any prefetches.
        while !self.hungry.is_empty() {
            for worker in std::mem::take(&mut self.hungry) {
                self.feed(worker, now);
            }
        }
        std::mem::take(&mut self.commands)
    }

    fn feed(&mut self, worker: WorkerId, now: Duration) {
        let queued = self.queue.len();
        let Some(task) = self.next_for(worker, now) else { return };
        self.seats.get_mut(&worker).expect("it was just seen").hold(task);
        self.set_holders(task, |holders| holders.push(worker));
        self.commands.push(Command::Assign(worker, task));
        self.hungry.insert(worker);
        if queued > 0 && self.queue.is_empty() {
            self.wake_all();
        }
    }

    fn next_for(&mut self, worker: WorkerId, now: Duration) -> Option<usize> {
        let seat = self.seats.get_mut(&worker)?;
        if worker == LOCAL && !self.checks.is_empty() {
            return if seat.held() < 2 * seat.threads.max(1) {
                self.checks.pop_front()
            } else {
                None
            };
        }
        if !self.queue.is_empty() {
            // Near the end nobody prefetches more than a fair share of what is left.
            let share =
                seat.threads + (self.queue.len() * seat.threads).div_ceil(self.threads.max(1));
            return if seat.held() < seat.credit(now).min(share) {
                self.queue.take(worker)
            } else {
                None
            };
        }
        if seat.held() >= seat.threads {
            return None;
        }
        // An idle thread races whoever holds an unfinished task, since that one may be slow or
        // gone. A third joins only if it is local, or after a silence.
        let silence = now.saturating_sub(self.last_news).as_millis() as usize / 250;
        let rivals = if worker == LOCAL { usize::MAX } else { 1 + silence };
        let races = self.running.iter().take_while(|&&(holders, _)| holders <= rivals);
        races.map(|&(_, task)| task).find(|&task| !self.slots[task].holders.contains(&worker))
    }

    /// Threads that take tasks.
    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Whether the worker owes any result.
    pub(crate) fn is_busy(&self, worker: WorkerId) -> bool {
        self.seats.get(&worker).is_some_and(|seat| seat.held() > 0)
    }

    /// Tasks with no result yet.
    pub(crate) fn missing(&self) -> usize {
        self.missing
    }

    /// Each task's author and result, once all are in and every spot check has passed.
    pub(crate) fn take_results(&mut self) -> Option<Vec<(WorkerId, R)>> {
        (self.missing + self.doubted == 0)
            .then(|| self.slots.drain(..).filter_map(|slot| slot.result).collect())
    }
}
