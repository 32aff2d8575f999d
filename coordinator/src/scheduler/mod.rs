//! Decides who runs which task. A plain state machine: no clock, no socket, no thread.
//!
//! No machine is ever waited for while another could do its task, so a bad one costs nothing but
//! its own help. `backups` says when a task goes to a second machine, and `lookahead` keeps slow
//! machines away from the tasks that a stream needs next.

mod backups;
#[cfg(test)]
mod harmless;
mod lookahead;
mod pace;
mod queue;
#[cfg(test)]
mod scaling;
#[cfg(test)]
mod simulation;
mod stream;
#[cfg(test)]
mod tests;
mod worker_state;

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use lookahead::Lookahead;
pub(crate) use lookahead::Urgency;
use queue::Queue;
use worker_state::WorkerState;

use crate::window::Window;

/// One worker, for as long as it stays connected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorkerId(pub(crate) u64);

/// This machine's threads.
pub(crate) const LOCAL: WorkerId = WorkerId(0);

/// What the scheduler wants done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    Assign(WorkerId, usize),
    Cancel(WorkerId, usize),
}

/// What kind of run is under way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RunKind {
    /// A list of tasks that give the same result on any machine.
    Round,
    /// A list of tasks that do not. Of two runs of one the quicker would win, which is a bias.
    UnrepeatableRound,
    /// Tasks that are made as threads ask for them, and whose results are taken in order.
    Stream(Urgency),
}

struct Slot<R> {
    holders: Vec<WorkerId>,
    result: Option<(WorkerId, R)>,
    /// Whether a stream no longer wants the task.
    is_withdrawn: bool,
}

impl<R> Default for Slot<R> {
    fn default() -> Self {
        Self {
            holders: Vec::new(),
            result: None,
            is_withdrawn: false,
        }
    }
}

pub(crate) struct Scheduler<R> {
    workers: BTreeMap<WorkerId, WorkerState>,
    /// The threads of the reliable workers, as of the last tick.
    reliable_threads: usize,
    /// Workers that may have room for more.
    may_take_more: BTreeSet<WorkerId>,
    kind: RunKind,
    slots: Window<Slot<R>>,
    queue: Queue,
    /// Unfinished tasks that somebody holds.
    running: BTreeSet<usize>,
    /// How many tasks have no result yet.
    missing: usize,
    /// What a task of this run is expected to take.
    task_time: Option<Duration>,
    lookahead: Lookahead,
    commands: Vec<Command>,
}

impl<R> Scheduler<R> {
    pub(crate) fn new(local_threads: usize) -> Self {
        Self {
            workers: BTreeMap::from([(LOCAL, WorkerState::new(local_threads, Duration::ZERO))]),
            reliable_threads: local_threads,
            may_take_more: BTreeSet::new(),
            kind: RunKind::Round,
            slots: Window::default(),
            queue: Queue::default(),
            running: BTreeSet::new(),
            missing: 0,
            task_time: None,
            lookahead: Lookahead::new(Duration::ZERO),
            commands: Vec::new(),
        }
    }

    /// Starts a run with its first `tasks`, and cancels what is left of the last.
    pub(crate) fn begin(&mut self, kind: RunKind, tasks: usize, now: Duration) {
        for (&worker, state) in &mut self.workers {
            let cancels = state.restart().map(|task| Command::Cancel(worker, task));
            self.commands.extend(cancels);
        }
        self.kind = kind;
        self.slots = (0..tasks).map(|_| Slot::default()).collect();
        self.queue = Queue::new(tasks);
        self.running.clear();
        self.missing = tasks;
        self.lookahead = Lookahead::new(now);
        self.count_reliable_threads();
        self.wake_all();
    }

    /// Says how long the run's tasks take, so that a far worker's first order is large enough.
    pub(crate) fn expect(&mut self, task_time: Option<Duration>) {
        self.task_time = task_time;
        for state in self.workers.values_mut() {
            state.expect(task_time);
        }
    }

    pub(crate) fn join(&mut self, worker: WorkerId, threads: usize, round_trip: Duration) {
        let mut state = WorkerState::new(threads, round_trip);
        state.expect(self.task_time);
        self.workers.insert(worker, state);
        self.lookahead.expire();
        self.may_take_more.insert(worker);
    }

    /// The worker's unfinished tasks go back in the queue. Its results stand.
    pub(crate) fn leave(&mut self, worker: WorkerId) {
        self.take_back_tasks(worker);
        if self.workers.remove(&worker).is_some() {
            for state in self.workers.values_mut() {
                state.is_set_aside = false;
            }
            self.count_reliable_threads();
            self.lookahead.expire();
        }
    }

    /// Like [`leave`](Self::leave), and the worker's results that have not been taken are redone.
    pub(crate) fn ban(&mut self, worker: WorkerId) {
        self.leave(worker);
        self.forget_results(worker);
    }

    fn take_back_tasks(&mut self, worker: WorkerId) -> Vec<usize> {
        let state = self.workers.get_mut(&worker);
        let tasks = Vec::from_iter(state.into_iter().flat_map(WorkerState::restart));
        for &task in &tasks {
            let holders = &mut self.slots[task].holders;
            holders.retain(|&holder| holder != worker);
            if holders.is_empty() {
                self.running.remove(&task);
                self.queue.put_back(task);
            }
        }
        self.wake_all();
        tasks
    }

    fn forget_results(&mut self, worker: WorkerId) {
        for task in self.slots.numbers() {
            let result = &mut self.slots[task].result;
            if result.take_if(|(author, _)| *author == worker).is_some() {
                self.missing += 1;
                self.queue.put_back(task);
            }
        }
    }

    /// Takes a result. One that the worker was not asked for, or no longer is, is ignored.
    pub(crate) fn finish(&mut self, worker: WorkerId, task: usize, result: R, now: Duration) {
        let state = self.workers.get_mut(&worker);
        if !state.is_some_and(|state| state.finish(task, now)) {
            return;
        }
        self.may_take_more.insert(worker);
        for rival in &self.slots[task].holders {
            if let Some(state) = self.workers.get_mut(rival) {
                state.note_overtaken(task, now);
            }
        }
        self.cancel_holders(task);
        self.slots[task].result = Some((worker, result));
        self.missing -= 1;
    }

    fn cancel_holders(&mut self, task: usize) {
        self.running.remove(&task);
        for holder in std::mem::take(&mut self.slots[task].holders) {
            let state = self.workers.get_mut(&holder);
            if state.is_some_and(|state| state.release(task)) {
                self.commands.push(Command::Cancel(holder, task));
                self.may_take_more.insert(holder);
            }
        }
    }

    /// Notes processor time that the worker has spent on its tasks.
    pub(crate) fn note_thinking(&mut self, worker: WorkerId, time: Duration) {
        if let Some(state) = self.workers.get_mut(&worker) {
            state.pace.add_thinking(time);
        }
    }

    /// Lets `elapsed` pass. Call it every few milliseconds, since a silence can free a task.
    pub(crate) fn tick(&mut self, elapsed: Duration) {
        for (_, state) in self.workers.range_mut(WorkerId(1)..) {
            let busy_threads = state.held().min(state.threads);
            state.pace.pass(elapsed, busy_threads);
        }
        self.count_reliable_threads();
        self.wake_all();
    }

    fn count_reliable_threads(&mut self) {
        self.reliable_threads = self.threads_of(WorkerState::is_reliable);
    }

    fn threads_of(&self, is_counted: fn(&WorkerState) -> bool) -> usize {
        let counted = self.workers.values().filter(|state| is_counted(state));
        counted.map(|state| state.threads).sum()
    }

    /// Makes the next [`commands`](Self::commands) look at every worker.
    pub(crate) fn wake_all(&mut self) {
        self.may_take_more.extend(self.workers.keys());
    }

    /// Hands out what can be handed out, and returns all that is to be done. In a stream,
    /// `make_task` is asked for each new task, which gets the next number, and says whether there
    /// is one.
    pub(crate) fn commands(
        &mut self,
        now: Duration,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Vec<Command> {
        if let RunKind::Stream(urgency) = self.kind {
            self.lookahead.refresh(&self.workers, urgency, now);
        }
        // One task each in turn, so that every thread starts before any prefetches.
        while !self.may_take_more.is_empty() {
            for worker in std::mem::take(&mut self.may_take_more) {
                let was_ending = self.is_ending();
                if let Some(task) = self.next_for(worker, now, make_task) {
                    self.assign(worker, task, now);
                }
                if !was_ending && self.is_ending() {
                    self.wake_all();
                }
            }
        }
        std::mem::take(&mut self.commands)
    }

    fn assign(&mut self, worker: WorkerId, task: usize, now: Duration) {
        let state = self.workers.get_mut(&worker).expect("it was just seen");
        state.hold(task, now);
        self.slots[task].holders.push(worker);
        self.running.insert(task);
        self.commands.push(Command::Assign(worker, task));
        self.may_take_more.insert(worker);
    }

    fn next_for(
        &mut self,
        worker: WorkerId,
        now: Duration,
        make_task: &mut dyn FnMut() -> bool,
    ) -> Option<usize> {
        let state = self.workers.get_mut(&worker)?;
        let threads = state.threads;
        let held = state.held();
        let uncounted = if state.is_reliable() { 0 } else { threads };
        if threads == 0 || state.is_set_aside || held >= state.credit(now, self.task_time) {
            return None;
        }
        if matches!(self.kind, RunKind::Stream(_))
            && let Some(task) = self.next_in_stream(worker, now, make_task)
        {
            return Some(task);
        }
        // Near the end nobody prefetches more than a fair share of what is left.
        let share =
            (self.missing * threads).div_ceil((self.reliable_threads + uncounted).max(threads));
        if held >= share.max(threads) {
            return None;
        }
        if !self.queue.is_empty() {
            return self.queue.take(worker);
        }
        match self.kind {
            RunKind::UnrepeatableRound if held < threads => self.take_over(worker),
            RunKind::UnrepeatableRound => None,
            RunKind::Round | RunKind::Stream(_) => self.backup_for(worker, now),
        }
    }

    /// Whether any thread takes tasks.
    pub(crate) fn has_threads(&self) -> bool {
        self.workers.values().any(|state| state.threads > 0)
    }

    /// The threads that are worth making tasks for. It is 0 only if there are none at all.
    pub(crate) fn threads(&self) -> usize {
        match self.threads_of(|state| !state.pace.is_lagging()) {
            0 => self.threads_of(|_| true),
            threads => threads,
        }
    }

    /// Whether the worker owes any result.
    pub(crate) fn is_busy(&self, worker: WorkerId) -> bool {
        self.tasks_of(worker).next().is_some()
    }

    /// The tasks that the worker holds, lowest first.
    pub(crate) fn tasks_of(&self, worker: WorkerId) -> impl Iterator<Item = usize> {
        let state = self.workers.get(&worker);
        state.into_iter().flat_map(WorkerState::tasks)
    }

    pub(crate) fn holds(&self, worker: WorkerId, task: usize) -> bool {
        let slot = self.slots.get(task);
        slot.is_some_and(|slot| slot.holders.contains(&worker))
    }

    /// Whether the worker's threads get too little of its processor to be counted on.
    pub(crate) fn is_lagging(&self, worker: WorkerId) -> bool {
        let state = self.workers.get(&worker);
        state.is_some_and(|state| state.pace.is_lagging())
    }

    pub(crate) fn round_trip(&self, worker: WorkerId) -> Duration {
        let state = self.workers.get(&worker);
        state.map_or(Duration::ZERO, |state| state.round_trip)
    }

    pub(crate) fn kind(&self) -> RunKind {
        self.kind
    }

    /// Whether a round has handed out its last task.
    pub(crate) fn is_ending(&self) -> bool {
        !matches!(self.kind, RunKind::Stream(_)) && self.queue.is_empty()
    }

    /// How many tasks have no result yet.
    pub(crate) fn missing(&self) -> usize {
        self.missing
    }

    /// The task's result, if it is in and has not been taken.
    pub(crate) fn result(&self, task: usize) -> Option<&(WorkerId, R)> {
        self.slots.get(task)?.result.as_ref()
    }

    /// Each task's author and result, if it has one. Only [`begin`](Self::begin) may follow.
    pub(crate) fn take_results(&mut self) -> Vec<Option<(WorkerId, R)>> {
        self.slots.take_all().map(|slot| slot.result).collect()
    }
}
