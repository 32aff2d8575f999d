//! Runs tasks of any kind on local threads and on workers, as the scheduler directs.

mod feed;
mod outbox;
mod shares;
mod streams;
mod transfer;
mod watchdog;
mod worker_pool;

use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use drop7_pool::{Panic, ThreadPool};
use drop7_work::{Job, ReadyTask};

use crate::scheduler::{Agrees, Command, LOCAL, Results, Scheduler, WorkerId};
pub use crate::stop::Limits;
use crate::window::Window;
use crate::{Cluster, Progress, RunError};
pub use feed::{Feed, Flow};
pub use shares::{Author, Share};
use streams::StreamEvent;
use transfer::JobMessage;
use watchdog::Watchdog;
use worker_pool::WorkerPool;

/// How often the stop flag is looked at and progress is reported.
const TICK: Duration = Duration::from_millis(20);

/// Orders go out after this many events at the latest, however fast results come.
const MOST_EVENTS_AT_ONCE: usize = 256;

/// Each task's output with its author, unless it came too late.
pub type Gathered<T> = Vec<Option<(Author, T)>>;

enum Event<T> {
    Local(u64, Result<T, Panic>),
    Remote(WorkerId, StreamEvent),
}

/// Runs jobs of one kind on a cluster. Dropping it stops all its tasks everywhere.
pub struct Dispatcher<J: Job> {
    scheduler: Scheduler<J::Output>,
    events: Receiver<Event<J::Output>>,
    threads: ThreadPool<J::Output>,
    workers: WorkerPool,
    watchdog: Watchdog,
    /// The job of the latest run. Workers are told of it once.
    job: Option<Arc<J>>,
    /// Its message, once a worker has needed it.
    job_message: Option<Arc<JobMessage>>,
    /// This run's tasks, from the oldest that is still needed.
    tasks: Window<J::Task>,
    born: Instant,
    ticked: Instant,
    /// The id of this run's first task. Results with lower ids are late.
    first_id: u64,
}

impl<J: Job> Dispatcher<J> {
    /// Starts opening a stream to each worker, without waiting for any.
    pub fn new(cluster: &Cluster) -> Self {
        let (local, events) = channel();
        let remote = local.clone();
        Self {
            scheduler: Scheduler::new(cluster.local_threads, fastrand::u64(..))
                .with_checks(J::NEEDS_SPOT_CHECKS),
            events,
            threads: ThreadPool::new(&cluster.machine, move |id, result| {
                drop(local.send(Event::Local(id, result)))
            }),
            workers: WorkerPool::new(
                cluster,
                Arc::new(move |worker, event| drop(remote.send(Event::Remote(worker, event)))),
            ),
            watchdog: Watchdog::new(cluster.is_networked()),
            job: None,
            job_message: None,
            tasks: Window::default(),
            born: Instant::now(),
            ticked: Instant::now(),
            first_id: 0,
        }
    }

    /// Runs `tasks`, and returns their outputs in the same order, each with its author.
    pub fn run(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<(Author, J::Output)>, RunError> {
        let (results, ended) = self.gather(job, tasks, limits, None, report);
        ended.map(|()| results.into_iter().flatten().collect())
    }

    /// Like [`run`](Self::run), but past the `cutoff` it waits only until some task has an output.
    /// The outputs so far come with an error too.
    pub fn gather(
        &mut self,
        job: &Arc<J>,
        tasks: &[J::Task],
        limits: Limits<'_>,
        cutoff: Option<Instant>,
        report: &mut dyn FnMut(Progress),
    ) -> (Gathered<J::Output>, Result<(), RunError>) {
        let agrees = self.begin(job, tasks.iter().cloned().collect());
        self.scheduler
            .begin(tasks.len(), agrees, self.born.elapsed());
        let work: Option<Duration> = tasks.iter().map(|task| job.duration(task)).sum();
        self.scheduler
            .expect(work.and_then(|work| work.checked_div(tasks.len() as u32)));
        let (results, ended) = match self.supervise(job, limits, cutoff, report) {
            Ok(results) => (results, Ok(())),
            Err(error) => (
                self.scheduler.take_results(tasks.len()).unwrap_or_default(),
                Err(error),
            ),
        };
        let ended = self.end(job).and(ended);
        let authors = results.iter().flatten().map(|&(worker, _)| worker);
        if ended.is_ok() {
            self.workers.credit(&Vec::from_iter(authors));
        }
        let signed = |(worker, output)| (self.workers.author(worker), output);
        let results = results.into_iter().map(|result| result.map(signed));
        (results.collect(), ended)
    }

    fn supervise(
        &mut self,
        job: &Arc<J>,
        limits: Limits<'_>,
        cutoff: Option<Instant>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Results<J::Output>, RunError> {
        let started = Instant::now();
        let total = self.tasks.numbers().len();
        loop {
            self.take_news(job)?;
            let commands = self.scheduler.commands(self.born.elapsed());
            self.carry_out(job, commands)?;
            let is_late = cutoff.is_some_and(|cutoff| Instant::now() > cutoff);
            let may_lack = if is_late { total.saturating_sub(1) } else { 0 };
            if !self.workers.has_new_ban()
                && let Some(results) = self.scheduler.take_results(may_lack)
            {
                return Ok(results);
            }
            if self.wait(job, limits)? {
                let done = total - self.scheduler.missing();
                report(Progress {
                    done,
                    total,
                    elapsed: started.elapsed(),
                    time_left: limits.time_left(),
                });
            }
        }
    }

    /// Starts a run. Returns how to compare two outputs of a task, if they should be equal.
    fn begin(&mut self, job: &Arc<J>, tasks: Window<J::Task>) -> Option<Agrees<J::Output>> {
        if !self
            .job
            .replace(Arc::clone(job))
            .is_some_and(|last| Arc::ptr_eq(&last, job))
        {
            self.job_message = None;
        }
        // The caller may have been frozen since the last run, and its workers gone for a while.
        self.watchdog.stalled(self.ticked.elapsed(), |_| false);
        self.watchdog.restart();
        self.ticked = Instant::now();
        self.tasks = tasks;
        job.is_repeatable().then_some(J::agree)
    }

    /// Cancels what is left of the run.
    fn end(&mut self, job: &Arc<J>) -> Result<(), RunError> {
        self.scheduler.begin(0, None, self.born.elapsed());
        let commands = self.scheduler.commands(self.born.elapsed());
        self.carry_out(job, commands)?;
        self.first_id += std::mem::take(&mut self.tasks).numbers().end as u64;
        Ok(())
    }

    /// Handles the events that have come. Returns the streams of newly banned workers.
    fn take_news(&mut self, job: &J) -> Result<Vec<WorkerId>, RunError> {
        for _ in 0..MOST_EVENTS_AT_ONCE {
            let Ok(event) = self.events.try_recv() else {
                break;
            };
            self.handle(job, event)?;
        }
        // Any dispatcher of this process may have banned a worker.
        let banned = self.workers.close_banned();
        for &stream in &banned {
            self.scheduler.ban(stream);
            self.watchdog.forget(stream);
        }
        Ok(banned)
    }

    /// Waits for an event, or for the next tick. Returns whether it is time for one.
    fn wait(&mut self, job: &J, limits: Limits<'_>) -> Result<bool, RunError> {
        limits.check()?;
        self.watchdog
            .check_staffing(self.threads() > 0 || self.scheduler.missing() == 0)?;
        let elapsed = self.ticked.elapsed();
        if elapsed < TICK {
            let patience = limits.time_left().unwrap_or(TICK).min(TICK - elapsed);
            if let Ok(event) = self.events.recv_timeout(patience) {
                self.handle(job, event)?;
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
        self.scheduler.wake_all();
        self.workers.log_rates();
        Ok(true)
    }

    fn handle(&mut self, job: &J, event: Event<J::Output>) -> Result<(), RunError> {
        let now = self.born.elapsed();
        let first_id = self.first_id;
        let task_of = |id: u64| id.checked_sub(first_id).map(|task| task as usize);
        match event {
            Event::Local(id, result) => {
                if let Some(task) = task_of(id) {
                    let output = result.map_err(|panic| RunError::Panicked(panic.0))?;
                    self.workers.count_results(LOCAL, 1);
                    self.scheduler.finish(LOCAL, task, output, now);
                }
            }
            Event::Remote(worker, StreamEvent::Opened(peer, orders)) => {
                let round_trip = Duration::from_secs_f64(peer.profile.round_trip_ms / 1e3);
                self.scheduler
                    .join(worker, peer.profile.threads, round_trip);
                self.watchdog.watch(worker);
                self.workers.add(worker, &peer, orders);
            }
            Event::Remote(worker, StreamEvent::Progress(results)) => {
                self.watchdog.hear(worker, !results.is_empty());
                self.workers.count_results(worker, results.len());
                for result in results {
                    let Some(task) = task_of(result.id) else {
                        continue;
                    };
                    let task_of_result = self.tasks.get(task);
                    let fits =
                        |output: &_| task_of_result.is_none_or(|task| job.fits(task, output));
                    match result
                        .kind
                        .and_then(|kind| job.decode_output(kind))
                        .filter(fits)
                    {
                        Some(output) => self.scheduler.finish(worker, task, output, now),
                        None => self.workers.ban(worker, "sent a malformed result"),
                    }
                }
            }
            Event::Remote(worker, StreamEvent::Disowned) => {
                self.workers.ban(worker, "failed a spot check")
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

    fn carry_out(&mut self, job: &Arc<J>, commands: Vec<Command>) -> Result<(), RunError> {
        let first_id = self.first_id;
        let id_of = |task: usize| first_id + task as u64;
        for command in commands {
            match command {
                Command::Assign(LOCAL, task) => {
                    let ready = ReadyTask::new(job, self.tasks[task].clone(), |output| output);
                    self.threads
                        .submit(id_of(task), ready)
                        .map_err(RunError::Thread)?;
                }
                Command::Cancel(LOCAL, task) => self.threads.cancel(|id| id == id_of(task)),
                Command::Assign(worker, task) => {
                    if let Some(outbox) = self.workers.outbox(worker) {
                        let job_message = self
                            .job_message
                            .get_or_insert_with(|| Arc::new(JobMessage::new(job.encode())));
                        outbox.assign(id_of(task), J::encode_task(&self.tasks[task]), job_message);
                    }
                }
                Command::Cancel(worker, task) => {
                    if let Some(outbox) = self.workers.outbox(worker) {
                        outbox.cancel(id_of(task));
                    }
                }
                Command::Ban(worker) => self.workers.ban(worker, "failed a spot check"),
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
        self.workers.credit(&vec![LOCAL; tasks]);
    }

    /// Who has done how much since the last call.
    pub fn take_shares(&mut self) -> Vec<Share> {
        self.workers.take_shares()
    }

    /// Threads that take tasks now, here and on workers.
    pub fn threads(&self) -> usize {
        self.scheduler.threads()
    }

    /// Whether the machine has been banned for a wrong result. Its earlier ones must not be kept.
    pub fn is_banned(&self, author: Author) -> bool {
        self.workers.is_banned(author)
    }
}
