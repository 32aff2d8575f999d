//! Runs clients' searches: a few at a time, for a limited time, and only while the client stays.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use drop7_coordinator::{Adviser, Answer, Cluster, SolveError, Stop, Update};
use drop7_core::Position;
use drop7_core::search::{Advice, Settings};
use parking_lot::Mutex;
use serde::Serialize;
use tokio::sync::{Semaphore, mpsc};
use tokio_stream::wrappers::UnboundedReceiverStream;

/// Every request stops after this long, with what it has.
pub const MAX_TIME: Duration = Duration::from_secs(30);
const MAX_SEARCHES: usize = 4;
const LOG_LINES: usize = 40;

#[derive(Debug, thiserror::Error)]
#[error("{MAX_SEARCHES} searches are already running; try again in a moment")]
pub(crate) struct Busy;

#[derive(Clone, Serialize)]
pub(crate) struct LogLine {
    /// Milliseconds since 1970.
    time: u64,
    text: String,
}

pub(crate) struct Solver {
    pub(crate) cluster: Cluster,
    pub(crate) settings: Settings,
    searches: Arc<Semaphore>,
    log: Mutex<VecDeque<LogLine>>,
}

/// One request's means of searching, and of answering.
pub(crate) struct Errand<T> {
    solver: Arc<Solver>,
    adviser: Adviser,
    stop: Stop,
    replies: mpsc::UnboundedSender<T>,
}

impl Solver {
    pub(crate) fn new(cluster: Cluster, settings: Settings) -> Self {
        Self {
            cluster,
            settings,
            searches: Arc::new(Semaphore::new(MAX_SEARCHES)),
            log: Mutex::default(),
        }
    }

    /// Runs `work` on a thread of its own, and streams what it sends.
    pub(crate) fn start<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Errand<T>) + Send + 'static,
    ) -> Result<UnboundedReceiverStream<T>, Busy> {
        let permit = Arc::clone(&self.searches).try_acquire_owned().map_err(|_| Busy)?;
        let (replies, stream) = mpsc::unbounded_channel();
        let (solver, stop, client) = (Arc::clone(self), Stop::default(), replies.clone());
        let stopper = stop.clone();
        let working = tokio::task::spawn_blocking(move || {
            work(&mut Errand { adviser: Adviser::new(&solver.cluster), solver, stop, replies });
            drop(permit);
        });
        tokio::spawn(async move {
            tokio::select! {
                _ = working => {}
                _ = tokio::time::timeout(MAX_TIME, client.closed()) => stopper.raise(),
            }
        });
        Ok(UnboundedReceiverStream::new(stream))
    }

    pub(crate) fn log(&self) -> Vec<LogLine> {
        self.log.lock().iter().cloned().collect()
    }

    fn note(&self, text: String) {
        let time =
            SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64;
        let mut log = self.log.lock();
        log.push_front(LogLine { time, text });
        log.truncate(LOG_LINES);
    }
}

impl<T> Errand<T> {
    /// A client that has left is noticed elsewhere.
    pub(crate) fn send(&self, reply: T) {
        let _ = self.replies.send(reply);
    }

    /// Searches without a word to the client or the log.
    pub(crate) fn solve(
        &mut self,
        position: &Position,
        settings: &Settings,
    ) -> Result<Answer, SolveError> {
        self.adviser.solve(position, settings, &self.stop, &mut |_| {})
    }

    /// Sends `reply(advice, false)` after each round, and `reply(advice, true)` at the end.
    pub(crate) fn advise(
        &mut self,
        position: &Position,
        settings: &Settings,
        reply: impl Fn(&Advice, bool) -> T,
    ) -> Result<(), SolveError> {
        let (solver, replies, mut depth) = (&self.solver, &self.replies, 0);
        let answer = self.adviser.solve(position, settings, &self.stop, &mut |update| {
            if let Update::Advice(advice) = update {
                if std::mem::replace(&mut depth, advice.depth) < advice.depth {
                    solver.note(format!("Depth {depth} done; column {} leads", advice.best_column));
                }
                let _ = replies.send(reply(advice, false));
            }
        })?;
        let shares: Vec<String> = answer.workers.iter().map(ToString::to_string).collect();
        let ending = if answer.interrupted { "Stopped" } else { "Solved" };
        solver.note(format!("{ending} in {:.2} s; tasks: {}", answer.seconds, shares.join(", ")));
        self.send(reply(&answer.advice, true));
        Ok(())
    }
}
