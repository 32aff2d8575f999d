//! Decides who runs which task. A plain state machine: no clock, no socket, no thread.

mod queue;
#[cfg(test)]
mod scaling;
#[cfg(test)]
mod simulation;
mod stream;
#[cfg(test)]
mod tests;
mod worker_state;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use queue::Queue;
use worker_state::WorkerState;

use crate::window::Window;

/// Workers whose first result of a round is checked. More would swamp the local threads.
const FIRST_CHECKS: usize = 16;
/// Of the other results, one in this many is checked.
const CHECK_ONE_IN: u32 = 64;
/// Once rounds have waited for checks for one part in this many of their time, only new workers
/// are checked until that is no longer so.
const MOST_DELAY_ONE_IN: u32 = 20;

/// One more worker may race for a task after each such silence, which is longer than a Wi-Fi stall.
const SILENCE_A_RIVAL: Duration = Duration::from_millis(250);

/// One worker, for as long as it stays connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorkerId(pub(crate) u64);

/// This machine's threads. They are trusted, and run the spot checks.
pub(crate) const LOCAL: WorkerId = WorkerId(0);

/// Whether two results of one task are the same.
pub(crate) type Agrees<R> = fn(&R, &R) -> bool;

/// Each task's author and result, if it has one.
pub(crate) type Results<R> = Vec<Option<(WorkerId, R)>>;

/// What the scheduler wants done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Assign(WorkerId, usize),
    Cancel(WorkerId, usize),
    /// The worker failed a spot check. Its results are already withdrawn.
    Ban(WorkerId),
}

struct Slot<R> {
    holders: Vec<WorkerId>,
    result: Option<(WorkerId, R)>,
    awaits_check: bool,
    /// In a stream, it is no longer wanted.
    is_withdrawn: bool,
}

impl<R> Default for Slot<R> {
    fn default() -> Self {
        Self {
            holders: Vec::new(),
            result: None,
            awaits_check: false,
            is_withdrawn: false,
        }
    }
}

pub(crate) struct Scheduler<R> {
    workers: BTreeMap<WorkerId, WorkerState>,
    /// Threads that take tasks, over all workers.
    threads: usize,
    /// Workers that may have room for more.
    may_take_more: BTreeSet<WorkerId>,
    slots: Window<Slot<R>>,
    is_stream: bool,
    queue: Queue,
    /// Unfinished tasks that somebody holds, by how many hold them.
    running: BTreeSet<(usize, Reverse<usize>)>,
    checks: VecDeque<usize>,
    missing: usize,
    unchecked: usize,
    has_checks: bool,
    first_checks_left: usize,
    /// Compares two results of one task. `None` if the tasks do not repeat.
    agrees: Option<Agrees<R>>,
    /// What a task of this round is expected to take.
    task_time: Option<Duration>,
    /// When a result last came, or the round began.
    last_news: Duration,
    /// The time that all rounds have spent on tasks, and then on waiting for checks.
    worked: Duration,
    delayed: Duration,
    random: fastrand::Rng,
    commands: Vec<Command>,
}

impl<R> Scheduler<R> {
    /// With no `local_threads`, this machine only runs spot checks.
    pub(crate) fn new(local_threads: usize, seed: u64) -> Self {
        Self {
            workers: BTreeMap::from([(LOCAL, WorkerState::new(local_threads, Duration::ZERO))]),
            threads: local_threads,
            may_take_more: BTreeSet::new(),
            slots: Window::default(),
            is_stream: false,
            queue: Queue::default(),
            running: BTreeSet::new(),
            checks: VecDeque::new(),
            missing: 0,
            unchecked: 0,
            has_checks: true,
            first_checks_left: 0,
            agrees: None,
            task_time: None,
            last_news: Duration::ZERO,
            worked: Duration::ZERO,
            delayed: Duration::ZERO,
            random: fastrand::Rng::with_seed(seed),
            commands: Vec::new(),
        }
    }

    pub(crate) fn with_checks(self, has_checks: bool) -> Self {
        Self { has_checks, ..self }
    }

    /// Starts a round of `tasks`, and cancels what is left of the last.
    pub(crate) fn begin(&mut self, tasks: usize, agrees: Option<Agrees<R>>, now: Duration) {
        for (&worker, state) in &mut self.workers {
            self.commands
                .extend(state.restart().map(|task| Command::Cancel(worker, task)));
        }
        self.slots = (0..tasks).map(|_| Slot::default()).collect();
        self.is_stream = false;
        self.queue = Queue::new(tasks);
        self.running.clear();
        self.checks.clear();
        self.missing = tasks;
        self.unchecked = 0;
        self.first_checks_left = FIRST_CHECKS;
        self.agrees = agrees;
        self.last_news = now;
        self.wake_all();
    }

    /// Says how long the round's tasks take, so that a far worker's first order is large enough.
    pub(crate) fn expect(&mut self, task_time: Option<Duration>) {
        self.task_time = task_time;
    }

    pub(crate) fn join(&mut self, worker: WorkerId, threads: usize, round_trip: Duration) {
        self.workers
            .insert(worker, WorkerState::new(threads, round_trip));
        self.threads += threads;
        self.may_take_more.insert(worker);
    }

    /// The worker's unfinished tasks go back in the queue. Its results stand.
    pub(crate) fn leave(&mut self, worker: WorkerId) {
        let Some(mut state) = self.workers.remove(&worker) else {
            return;
        };
        self.threads -= state.threads;
        for task in state.restart() {
            self.set_holders(task, |holders| holders.retain(|&holder| holder != worker));
            if self.slots[task].holders.is_empty() {
                self.queue.put_back(task);
            }
        }
        self.wake_all();
    }

    /// Takes a result. One that the worker was not asked for, or no longer is, is ignored.
    pub(crate) fn finish(&mut self, worker: WorkerId, task: usize, result: R, now: Duration) {
        let Some(is_first) = self
            .workers
            .get_mut(&worker)
            .and_then(|state| state.finish(task, now))
        else {
            return;
        };
        let waited = now.saturating_sub(std::mem::replace(&mut self.last_news, now));
        *if self.missing == 0 {
            &mut self.delayed
        } else {
            &mut self.worked
        } += waited;
        self.may_take_more.insert(worker);
        if let Some((author, claimed)) = &self.slots[task].result {
            let author = *author;
            let is_right = self.agrees.is_none_or(|agrees| agrees(claimed, &result));
            self.end_check(task);
            if is_right {
                self.slots[task].holders.clear();
                self.workers
                    .entry(author)
                    .and_modify(|state| state.is_on_probation = false);
                return;
            }
            self.ban(author);
            self.commands.push(Command::Ban(author));
        }
        self.cancel_holders(task);
        self.slots[task].result = Some((worker, result));
        self.missing -= 1;
        if worker != LOCAL && self.has_checks && self.wants_check(worker, is_first) {
            self.slots[task].awaits_check = true;
            self.unchecked += 1;
            self.checks.push_back(task);
            self.may_take_more.insert(LOCAL);
        }
    }

    fn cancel_holders(&mut self, task: usize) {
        for holder in self.slots[task].holders.clone() {
            if self
                .workers
                .get_mut(&holder)
                .is_some_and(|state| state.release(task))
            {
                self.commands.push(Command::Cancel(holder, task));
                self.may_take_more.insert(holder);
            }
        }
        self.set_holders(task, Vec::clear);
    }

    fn wants_check(&mut self, worker: WorkerId, is_first: bool) -> bool {
        let Some(state) = self
            .workers
            .get_mut(&worker)
            .filter(|_| self.agrees.is_some())
        else {
            return false;
        };
        let can_afford = self.delayed * MOST_DELAY_ONE_IN <= self.worked;
        let is_due = is_first && self.first_checks_left > 0 && (can_afford || !state.was_checked);
        self.first_checks_left -= usize::from(is_due);
        state.is_on_probation |= is_due;
        state.was_checked |= is_due;
        is_due || (can_afford && self.checks.is_empty() && self.random.u32(..CHECK_ONE_IN) == 0)
    }

    fn end_check(&mut self, task: usize) {
        self.unchecked -= usize::from(std::mem::take(&mut self.slots[task].awaits_check));
    }

    /// Like [`leave`](Self::leave), and the worker's results of this round are redone too.
    pub(crate) fn ban(&mut self, worker: WorkerId) {
        self.leave(worker);
        for task in self.slots.numbers() {
            if self.slots[task]
                .result
                .take_if(|(author, _)| *author == worker)
                .is_some()
            {
                self.missing += 1;
                self.end_check(task);
                // A check that is under way becomes the task's new run.
                if self.slots[task].holders.is_empty() {
                    self.queue.put_back(task);
                }
            }
        }
        self.checks.retain(|&task| self.slots[task].awaits_check);
        self.wake_all();
    }

    fn set_holders(&mut self, task: usize, change: impl FnOnce(&mut Vec<WorkerId>)) {
        let slot = &mut self.slots[task];
        self.running.remove(&(slot.holders.len(), Reverse(task)));
        change(&mut slot.holders);
        if slot.result.is_none() && !slot.holders.is_empty() {
            self.running.insert((slot.holders.len(), Reverse(task)));
        }
    }

    /// Makes the next [`commands`](Self::commands) look at every worker. Call it now and then,
    /// since silence is a reason to hand a task to one more.
    pub(crate) fn wake_all(&mut self) {
        self.may_take_more.extend(self.workers.keys());
    }

    /// Hands out what can be handed out, and returns all that is to be done.
    pub(crate) fn commands(&mut self, now: Duration) -> Vec<Command> {
        self.stream_commands(now, &mut || false)
    }

    fn assign_one(&mut self, worker: WorkerId, now: Duration, make_task: &mut dyn FnMut() -> bool) {
        let queued = self.queue.len();
        let Some(task) = self.next_for(worker, now, make_task) else {
            return;
        };
        self.workers
            .get_mut(&worker)
            .expect("it was just seen")
            .hold(task);
        self.set_holders(task, |holders| holders.push(worker));
        self.commands.push(Command::Assign(worker, task));
        self.may_take_more.insert(worker);
        if queued > 0 && self.queue.is_empty() {
            self.wake_all();
        }
    }

    fn next_for(
        &mut self,
        worker: WorkerId,
        now: Duration,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        let state = self.workers.get_mut(&worker)?;
        if worker == LOCAL && !self.checks.is_empty() {
            return if state.held() < 2 * state.threads.max(1) {
                self.checks.pop_front()
            } else {
                None
            };
        }
        let threads = state.threads;
        if threads == 0 {
            return None;
        }
        let held = state.held();
        let credit = state.credit(now, self.task_time);
        if self.is_stream {
            let task = (held < credit).then(|| self.next_in_stream(worker, make_task))?;
            if task.is_some() {
                return task;
            }
        } else if !self.queue.is_empty() {
            // Near the end nobody prefetches more than a fair share of what is left.
            let share = (self.missing * threads).div_ceil(self.threads);
            return (held < credit.min(share.max(threads))).then(|| self.queue.take(worker))?;
        }
        // Of two runs of a task that does not repeat, the quicker would win, which is a bias.
        if held >= threads || self.agrees.is_none() {
            return None;
        }
        // An idle thread races whoever holds an unfinished task, since that one may be slow or
        // gone. A third joins only if it is local, or after a silence.
        let silence = now
            .saturating_sub(self.last_news)
            .div_duration_f64(SILENCE_A_RIVAL) as usize;
        let rivals = if worker == LOCAL {
            usize::MAX
        } else {
            1 + silence
        };
        // A holder works from the front, so the race starts at the back.
        let races = self
            .running
            .iter()
            .take_while(|&&(holders, _)| holders <= rivals);
        races
            .map(|&(_, Reverse(task))| task)
            .find(|&task| !self.slots[task].holders.contains(&worker))
    }

    /// Threads that take tasks.
    pub(crate) fn threads(&self) -> usize {
        self.threads
    }

    /// Whether the worker owes any result.
    pub(crate) fn is_busy(&self, worker: WorkerId) -> bool {
        self.workers
            .get(&worker)
            .is_some_and(|state| state.held() > 0)
    }

    /// Tasks with no result yet.
    pub(crate) fn missing(&self) -> usize {
        self.missing
    }

    /// The results, once at most `may_lack` are missing and every spot check has passed.
    pub(crate) fn take_results(&mut self, may_lack: usize) -> Option<Results<R>> {
        (self.missing <= may_lack && self.unchecked == 0)
            .then(|| self.slots.take_all().map(|slot| slot.result).collect())
    }
}
