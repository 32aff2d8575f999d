//! Runs tasks of any kind on local threads and on workers, as the scheduler directs.

mod checks;
mod feed;
mod outbox;
mod round;
mod streams;
mod transfer;
mod view;
mod watchdog;
mod worker_pool;

use std::cell::OnceCell;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use checks::Checks;
use drop7_jobs::pool::{Panic, ThreadPool};
pub(crate) use drop7_jobs::{Author, Limits};
use drop7_jobs::{Job, ReadyTask};
use drop7_proto::v1;
pub(crate) use feed::Feed;
use streams::StreamEvent;
use transfer::JobMessage;
use watchdog::Watchdog;
use worker_pool::WorkerPool;

pub(crate) use crate::scheduler::Urgency;
use crate::scheduler::{Command, LOCAL, RunKind, Scheduler, WorkerId};
use crate::window::Window;
use crate::{Cluster, RunError};

/// How often the stop flag is looked at and progress is reported.
const TICK: Duration = Duration::from_millis(20);

/// Orders go out after this many events at the latest, however fast results come.
const MOST_EVENTS_AT_ONCE: usize = 256;

enum Event<T> {
    Local(u64, Result<T, Panic>),
    Remote(WorkerId, StreamEvent),
    /// A feed has tasks again.
    Wake,
}

/// Runs jobs of one kind on a cluster. Dropping it stops all its tasks everywhere.
pub(crate) struct Dispatcher<J: Job> {
    pub(crate) cluster: Cluster,
    scheduler: Scheduler<J::Output>,
    checks: Checks<J::Output>,
    events: Receiver<Event<J::Output>>,
    event_sender: Sender<Event<J::Output>>,
    threads: ThreadPool<J::Output>,
    workers: WorkerPool,
    watchdog: Watchdog,
    /// The job of the latest run. Workers are told of it once.
    job: Option<Arc<J>>,
    /// The job's message, once a worker has needed it.
    job_message: OnceCell<Arc<JobMessage>>,
    /// This run's tasks, from the oldest that is still needed.
    tasks: Window<J::Task>,
    /// When this run's tasks are to end, if they have a time.
    cutoff: Option<Instant>,
    born: Instant,
    ticked: Instant,
    /// The id of this run's first task. Results with lower ids are late, or are checks.
    first_id: u64,
}

impl<J: Job> Dispatcher<J> {
    /// Starts opening a stream to each worker, without waiting for any.
    pub(crate) fn new(cluster: &Cluster) -> Self {
        let (event_sender, events) = channel();
        let local = event_sender.clone();
        let remote = event_sender.clone();
        Self {
            cluster: cluster.clone(),
            scheduler: Scheduler::new(cluster.local_threads),
            checks: Checks::new(cluster.local_threads, fastrand::u64(..)),
            events,
            event_sender,
            threads: ThreadPool::new(&cluster.machine, move |id, result| {
                drop(local.send(Event::Local(id, result)))
            }),
            workers: WorkerPool::new(
                cluster,
                Arc::new(move |worker, event| drop(remote.send(Event::Remote(worker, event)))),
            ),
            watchdog: Watchdog::new(cluster.is_networked()),
            job: None,
            job_message: OnceCell::new(),
            tasks: Window::default(),
            cutoff: None,
            born: Instant::now(),
            ticked: Instant::now(),
            first_id: 0,
        }
    }

    /// For a caller whose own log tells what each machine does.
    pub(crate) fn without_rate_logs(mut self) -> Self {
        self.workers.logs_rates = false;
        self
    }

    /// A way for another thread to say that a feed has tasks again.
    pub(crate) fn waker(&self) -> impl Fn() + Send + use<J> {
        let sender = self.event_sender.clone();
        move || drop(sender.send(Event::Wake))
    }

    fn job(&self) -> &Arc<J> {
        self.job.as_ref().expect("a run has begun")
    }

    fn begin(&mut self, job: &Arc<J>, kind: RunKind, tasks: Window<J::Task>) {
        if !self
            .job
            .replace(Arc::clone(job))
            .is_some_and(|last| Arc::ptr_eq(&last, job))
        {
            self.job_message.take();
        }
        // The caller may have been frozen since the last run, and its workers gone for a while.
        self.watchdog.stalled(self.ticked.elapsed(), |_| false);
        self.watchdog.restart();
        self.ticked = Instant::now();
        self.scheduler
            .begin(kind, tasks.numbers().len(), self.born.elapsed());
        self.tasks = tasks;
    }

    /// Cancels what is left of the run. Its checks go on.
    fn end(&mut self) -> Result<(), RunError> {
        let now = self.born.elapsed();
        self.scheduler.begin(RunKind::Round, 0, now);
        let commands = self.scheduler.commands(now, &mut || false);
        self.carry_out(commands)?;
        self.cutoff = None;
        self.first_id += std::mem::take(&mut self.tasks).numbers().end as u64;
        Ok(())
    }

    /// Handles the events that have come. Returns whether a worker has been banned.
    fn take_news(&mut self) -> Result<bool, RunError> {
        for _ in 0..MOST_EVENTS_AT_ONCE {
            let Ok(event) = self.events.try_recv() else {
                break;
            };
            self.handle(event)?;
        }
        if !self.workers.has_new_ban() {
            return Ok(false);
        }
        // Any dispatcher of this process may have banned a worker.
        for stream in self.workers.close_banned() {
            self.scheduler.ban(stream);
            self.watchdog.forget(stream);
        }
        self.abandon_checks(Cluster::is_banned);
        Ok(true)
    }

    /// Waits for an event, for the next tick or until `alarm`. Returns whether it is time for a tick.
    fn wait(&mut self, limits: Limits<'_>, alarm: Option<Instant>) -> Result<bool, RunError> {
        limits.check()?;
        self.watchdog
            .check_threads(self.scheduler.has_threads() || self.scheduler.missing() == 0)?;
        let elapsed = self.ticked.elapsed();
        if elapsed < TICK {
            let ends = [alarm, limits.deadline].into_iter().flatten();
            let end = ends.fold(self.ticked + TICK, Instant::min);
            let patience = end.saturating_duration_since(Instant::now());
            if let Ok(event) = self.events.recv_timeout(patience) {
                self.handle(event)?;
            }
            return Ok(false);
        }
        self.ticked = Instant::now();
        for worker in self
            .watchdog
            .stalled(elapsed, |worker| self.scheduler.is_busy(worker))
        {
            self.remove(worker, "it made no progress");
        }
        // A longer gap is this process's own delay, and says nothing about the workers.
        self.scheduler.tick(elapsed.min(2 * TICK));
        self.workers.log(|worker| self.scheduler.is_lagging(worker));
        Ok(true)
    }

    fn handle(&mut self, event: Event<J::Output>) -> Result<(), RunError> {
        match event {
            Event::Wake => self.scheduler.wake_all(),
            Event::Local(id, Err(panic)) if id >= self.first_id || self.checks.is_checking(id) => {
                self.checks.settle(id, |_| true);
                return Err(RunError::Panicked(panic.0));
            }
            Event::Local(_, Err(_)) => {}
            Event::Local(id, Ok(output)) => {
                if let Some(author) = self.checks.settle(id, |own| J::agree(own, &output)) {
                    self.workers.ban(author, "failed a spot check");
                }
                if let Some(task) = self.task_held(LOCAL, id) {
                    self.finish(LOCAL, task, output);
                }
            }
            Event::Remote(worker, StreamEvent::Opened(peer, orders)) => {
                let round_trip = Duration::from_secs_f64(peer.profile.round_trip_ms / 1e3);
                self.scheduler
                    .join(worker, peer.profile.threads, round_trip);
                self.watchdog.watch(worker);
                self.workers.add(worker, &peer, orders);
            }
            Event::Remote(worker, StreamEvent::Progress(results, thinking)) => {
                self.watchdog.hear(worker, !results.is_empty());
                self.scheduler.note_thinking(worker, thinking);
                for result in results {
                    self.take_result(worker, result)?;
                }
            }
            Event::Remote(worker, StreamEvent::Disowned) => {
                self.workers
                    .ban(self.workers.author(worker), "failed a spot check");
            }
            Event::Remote(worker, StreamEvent::Closed(reason)) => {
                if self.scheduler.is_busy(worker) {
                    self.watchdog.count_loss();
                }
                self.remove(worker, &reason);
            }
        }
        Ok(())
    }

    /// The task with that id, if the worker still owes it.
    fn task_held(&self, worker: WorkerId, id: u64) -> Option<usize> {
        let task = usize::try_from(id.checked_sub(self.first_id)?).ok()?;
        self.scheduler.holds(worker, task).then_some(task)
    }

    fn take_result(
        &mut self,
        worker: WorkerId,
        v1::Result { id, kind }: v1::Result,
    ) -> Result<(), RunError> {
        let Some(task) = self.task_held(worker, id) else {
            return Ok(());
        };
        let author = self.workers.author(worker);
        let job = self.job();
        let output = kind.and_then(|kind| job.decode_output(kind));
        let Some(output) = output.filter(|output| job.fits(&self.tasks[task], output)) else {
            self.workers.ban(author, "sent a malformed result");
            return Ok(());
        };
        // Such a stream may end before it comes to this result, so any check waits until it does.
        if self.scheduler.kind() != RunKind::Stream(Urgency::Steering) {
            self.check_if_due(author, task, &output)?;
        }
        self.finish(worker, task, output);
        Ok(())
    }

    /// Returns whether the output is to be checked.
    fn check_if_due(
        &mut self,
        author: Author,
        task: usize,
        output: &J::Output,
    ) -> Result<bool, RunError> {
        let id = self.first_id + task as u64;
        let is_checkable = J::NEEDS_SPOT_CHECKS && self.job().is_repeatable() && !author.is_local();
        let would_delay = self.scheduler.is_ending();
        if !is_checkable
            || !self
                .checks
                .is_due(author, id, would_delay, self.born.elapsed())
        {
            return Ok(false);
        }
        self.checks.start(author, id, output.clone());
        // If this machine is running a backup of the task, its run becomes the check.
        if !self.scheduler.holds(LOCAL, task) {
            self.run_here(id, self.tasks[task].clone())?;
        }
        Ok(true)
    }

    fn finish(&mut self, worker: WorkerId, task: usize, output: J::Output) {
        self.workers.count_result(worker);
        self.scheduler
            .finish(worker, task, output, self.born.elapsed());
    }

    fn run_here(&mut self, id: u64, task: J::Task) -> Result<(), RunError> {
        let ready = ReadyTask::new(self.job(), task, |output| output);
        self.threads.submit(id, ready).map_err(RunError::Thread)
    }

    /// Gives up the checks of results that will not be used.
    pub(crate) fn abandon_all_checks(&mut self) {
        self.abandon_checks(|_, _| true);
    }

    fn abandon_checks(&mut self, is_unwanted: fn(&Cluster, Author) -> bool) {
        let ids = self.checks.abandon(|own| is_unwanted(&self.cluster, own));
        self.threads.cancel(|id| ids.contains(&id));
    }

    /// The task as that worker is to run it.
    fn task_for(&self, worker: WorkerId, task: usize) -> J::Task {
        let task = &self.tasks[task];
        match self.cutoff {
            Some(cutoff) => {
                let back_by = Instant::now() + self.scheduler.round_trip(worker);
                self.job()
                    .within(task, cutoff.saturating_duration_since(back_by))
            }
            None => task.clone(),
        }
    }

    fn carry_out(&mut self, commands: Vec<Command>) -> Result<(), RunError> {
        let first_id = self.first_id;
        let id_of = |task: usize| first_id + task as u64;
        for command in commands {
            match command {
                Command::Assign(LOCAL, task) => {
                    self.run_here(id_of(task), self.task_for(LOCAL, task))?;
                }
                Command::Cancel(LOCAL, task) if self.checks.is_checking(id_of(task)) => {}
                Command::Cancel(LOCAL, task) => self.threads.cancel(|id| id == id_of(task)),
                Command::Assign(worker, task) => {
                    let message = J::encode_task(&self.task_for(worker, task));
                    let encode = || Arc::new(JobMessage::new(self.job().encode()));
                    let job_message = self.job_message.get_or_init(encode);
                    if let Some(outbox) = self.workers.outbox(worker) {
                        outbox.assign(id_of(task), message, job_message);
                    }
                }
                Command::Cancel(worker, task) => {
                    if let Some(outbox) = self.workers.outbox(worker) {
                        outbox.cancel(id_of(task));
                    }
                }
            }
        }
        self.workers.flush();
        Ok(())
    }

    /// The worker's results stand, and it may come back.
    fn remove(&mut self, worker: WorkerId, reason: &str) {
        self.scheduler.leave(worker);
        self.watchdog.forget(worker);
        self.workers.remove(worker, reason);
    }

    /// Counts tasks that the caller ran itself as this machine's.
    pub(crate) fn count_local(&mut self, tasks: usize) {
        // A machine with no threads only prepares the workers' tasks, which counts for nothing.
        if self.cluster.local_threads > 0 {
            self.workers.credit(LOCAL, tasks as u64);
        }
    }

    /// Whose outputs have been given out since the shares were last taken.
    pub(crate) fn authors(&self) -> impl Iterator<Item = Author> {
        self.workers.credited.iter().copied()
    }

    /// Whether any worker has ever joined.
    pub(crate) fn has_had_workers(&self) -> bool {
        self.workers.has_had_any
    }

    /// How many of the machine's results have passed a check.
    pub(crate) fn checks_passed(&self, author: Author) -> u32 {
        self.checks.passed(author)
    }
}
