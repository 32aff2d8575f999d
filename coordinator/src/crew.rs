//! Runs lists of tasks on local threads and on workers, as the scheduler directs.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use drop7_core::work::{Job, Outcome, Pool, Task};
use tokio::task::AbortHandle;
use tracing::{info, warn};

use crate::hand::Hand;
use crate::ledger::{Ledger, Member};
use crate::link::{Event, recruit};
use crate::scheduler::{Command, LOCAL, Scheduler, WorkerId};
use crate::{Cluster, Progress, Share, Until};

/// How often the stop flag is looked at and progress is reported.
const TICK: Duration = Duration::from_millis(20);
/// A worker that answers pings but computes nothing is dropped after this long.
const STALL: Duration = Duration::from_secs(10);
/// With no local threads, how long a run waits for a worker to come or come back.
const PATIENCE: Duration = Duration::from_secs(4);

/// Why a run gave no outcomes.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// The stop flag was raised.
    #[error("stopped before there was any result")]
    Stopped,
    /// The deadline passed.
    #[error("out of time")]
    Deadline,
    /// There are no local threads and no workers.
    #[error(
        "no worker can be used, and --threads 0 leaves every task to workers; see `drop7 status`, or allow a thread"
    )]
    NoWorkers,
    /// The system refused a thread.
    #[error("cannot start a thread: {0}")]
    Thread(std::io::Error),
}

/// A session with every worker. Dropping it stops all its tasks everywhere.
pub struct Crew {
    cluster: Cluster,
    scheduler: Scheduler<Outcome>,
    events: Receiver<Event>,
    pool: Pool,
    hands: BTreeMap<WorkerId, Hand>,
    ledger: Ledger,
    recruiter: Option<AbortHandle>,
    born: Instant,
    /// The id of this run's first task. Results with lower ids are late.
    first_id: u64,
    expulsions: usize,
    /// Workers dropped for silence since any showed progress.
    stalls: usize,
}

impl Crew {
    /// Starts opening sessions, without waiting for any.
    pub fn new(cluster: &Cluster) -> Self {
        let (sender, events) = channel();
        let recruit = |fleet: &Arc<crate::fleet::Fleet>| {
            fleet.handle().spawn(recruit(fleet.roster(), sender.clone())).abort_handle()
        };
        let recruiter = cluster.fleet.as_ref().map(recruit);
        Self {
            cluster: cluster.clone(),
            scheduler: Scheduler::new(cluster.local_threads, fastrand::u64(..)),
            events,
            pool: Pool::new(&cluster.machine, move |id, outcome| {
                drop(sender.send(Event::Finished(LOCAL, id, outcome)))
            }),
            hands: BTreeMap::new(),
            ledger: Ledger::new(),
            recruiter,
            born: Instant::now(),
            first_id: 0,
            expulsions: 0,
            stalls: 0,
        }
    }

    /// Runs `tasks`, and returns their outcomes in the same order.
    pub fn run(
        &mut self,
        job: &Arc<Job>,
        tasks: &[Task],
        until: Until<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<Outcome>, Halt> {
        self.stalls = 0;
        let agrees: fn(&Outcome, &Outcome) -> bool = Outcome::agrees_with;
        self.scheduler.begin(tasks.len(), job.repeats().then_some(agrees), self.born.elapsed());
        let results = self.supervise(job, tasks, until, report);
        self.scheduler.begin(0, None, self.born.elapsed());
        self.direct(job, &[])?;
        self.first_id += tasks.len() as u64;
        let (authors, outcomes): (Vec<WorkerId>, Vec<Outcome>) = results?.into_iter().unzip();
        self.ledger.credit(&authors, &self.cluster);
        Ok(outcomes)
    }

    fn supervise(
        &mut self,
        job: &Arc<Job>,
        tasks: &[Task],
        until: Until<'_>,
        report: &mut dyn FnMut(Progress),
    ) -> Result<Vec<(WorkerId, Outcome)>, Halt> {
        let started = Instant::now();
        let (mut ticked, mut staffed) = (started, started);
        loop {
            while let Ok(event) = self.events.try_recv() {
                self.handle(job, event);
            }
            self.direct(job, tasks)?;
            if let Some(results) = self.scheduler.take_results() {
                return Ok(results);
            }
            until.check()?;
            let now = Instant::now();
            if self.scheduler.threads() > 0 || self.scheduler.missing() == 0 {
                staffed = now;
            } else if self.recruiter.is_none() || self.stalls > 1 || now > staffed + PATIENCE {
                return Err(Halt::NoWorkers);
            }
            if now >= ticked + TICK {
                self.drop_stalled(now - std::mem::replace(&mut ticked, now));
                self.scheduler.wake_all();
                let done = tasks.len() - self.scheduler.missing();
                report(Progress { done, total: tasks.len(), elapsed: now - started });
            }
            let wake = until.deadline.map_or(ticked + TICK, |deadline| deadline.min(ticked + TICK));
            if let Ok(event) = self.events.recv_timeout(wake.saturating_duration_since(now)) {
                self.handle(job, event);
            }
        }
    }

    fn handle(&mut self, job: &Job, event: Event) {
        match event {
            Event::Joined(worker, contact, orders) => {
                let (name, profile) = (contact.label(), &contact.profile);
                info!(worker = %name, threads = profile.threads, kernel = %profile.kernel, "worker joined");
                self.scheduler.join(
                    worker,
                    profile.threads,
                    Duration::from_secs_f64(profile.round_trip_ms / 1e3),
                );
                self.hands.insert(worker, Hand::new(orders));
                self.ledger.enter(worker, Some(contact.id), name);
            }
            Event::Finished(worker, id, outcome) => {
                self.handle(job, Event::Beat(worker));
                match id.checked_sub(self.first_id) {
                    Some(task) if job.gives(&outcome) => {
                        self.scheduler.finish(worker, task as usize, outcome, self.born.elapsed())
                    }
                    Some(_) => self.expel(worker, "sent a result of the wrong kind"),
                    None => {}
                }
            }
            Event::Beat(worker) => {
                self.stalls = 0;
                if let Some(hand) = self.hands.get_mut(&worker) {
                    hand.silence = Duration::ZERO;
                }
            }
            Event::Malformed(worker) => self.expel(worker, "sent a malformed result"),
            Event::Left(worker, reason) => self.dismiss(worker, &reason),
        }
    }

    /// Carries out the scheduler's commands.
    fn direct(&mut self, job: &Arc<Job>, tasks: &[Task]) -> Result<(), Halt> {
        let first_id = self.first_id;
        let id_of = |task: usize| first_id + task as u64;
        for command in self.scheduler.commands(self.born.elapsed()) {
            match command {
                Command::Assign(LOCAL, task) => {
                    self.pool.submit(id_of(task), job, tasks[task].clone()).map_err(Halt::Thread)?
                }
                Command::Cancel(LOCAL, task) => self.pool.cancel(|id| id == id_of(task)),
                Command::Assign(worker, task) => {
                    self.with_hand(worker, |hand| hand.assign(id_of(task), job, &tasks[task]))
                }
                Command::Cancel(worker, task) => {
                    self.with_hand(worker, |hand| hand.cancel(id_of(task)))
                }
                Command::Expel(worker) => self.ban(worker, "failed a spot check"),
            }
        }
        self.hands.values_mut().for_each(Hand::send);
        Ok(())
    }

    fn with_hand(&mut self, worker: WorkerId, act: impl FnOnce(&mut Hand)) {
        self.hands.get_mut(&worker).map(act);
    }

    fn drop_stalled(&mut self, elapsed: Duration) {
        let mut stalled = Vec::new();
        for (&worker, hand) in
            self.hands.iter_mut().filter(|&(&worker, _)| self.scheduler.is_busy(worker))
        {
            hand.silence += elapsed;
            stalled.extend((hand.silence > STALL).then_some(worker));
        }
        for worker in stalled {
            self.stalls += 1;
            self.dismiss(worker, "it made no progress");
        }
    }

    fn dismiss(&mut self, worker: WorkerId, reason: &str) {
        self.scheduler.leave(worker);
        if let (Some(_), Some(name)) = (self.hands.remove(&worker), self.ledger.name(worker)) {
            warn!(worker = %name, reason, "worker left; its tasks will be redone");
        }
    }

    fn expel(&mut self, worker: WorkerId, fault: &str) {
        self.scheduler.expel(worker);
        self.ban(worker, fault);
    }

    /// Never uses the worker again, in this session or another.
    fn ban(&mut self, worker: WorkerId, fault: &str) {
        let Some(Member { id: Some(id), share }) = self.ledger.strike(worker) else { return };
        warn!(worker = %share.name, "worker {fault}; dropping it and redoing its work");
        self.hands.remove(&worker);
        self.expulsions += 1;
        if let Some(fleet) = &self.cluster.fleet {
            fleet.expel(id);
        }
        for alias in self.ledger.sessions_of(id) {
            self.expel(alias, fault);
        }
    }

    /// Who has done how much since the last call.
    pub(crate) fn take_shares(&mut self) -> Vec<Share> {
        let mut shares = self.ledger.settle(|worker| self.hands.contains_key(&worker));
        shares.retain(|share| !share.is_local() || self.cluster.local_threads > 0);
        shares
    }

    /// Threads that take tasks now, here and on workers.
    pub fn threads(&self) -> usize {
        self.scheduler.threads()
    }

    /// How many workers have been dropped for wrong results. Earlier runs may hold some of those.
    pub(crate) fn expulsions(&self) -> usize {
        self.expulsions
    }
}

impl Drop for Crew {
    fn drop(&mut self) {
        if let Some(recruiter) = &self.recruiter {
            recruiter.abort();
        }
    }
}
