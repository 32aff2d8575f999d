//! Runs clients' searches: a few at a time, for a limited time, and only while the client stays.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use axum::http::StatusCode;
use drop7_coordinator::{Adviser, Cluster, SolveError, Stop, Update};
use drop7_core::Position;
use drop7_core::search::{Advice, Settings, TimeManager};
use drop7_jobs::planner::Guide;
use drop7_session::{MAX_TIME, NoPlannedDrop, PlannedDrop, RecentGames, Session};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, mpsc};
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::api::Reply;

const MAX_SEARCHES: usize = 4;
const LOG_LINES: usize = 40;

pub(crate) struct Searches {
    pub(crate) cluster: Cluster,
    pub(crate) settings: Settings,
    /// One for each search that may run.
    pub(crate) places: Arc<Semaphore>,
    /// The page plays one game after another, and its moves share their time.
    time: Mutex<TimeManager>,
    guide: Mutex<Guide>,
    /// The games that shortcuts have sent pictures of.
    pub(crate) pictured_games: Mutex<RecentGames>,
    /// Latest first. A line's `time` is in milliseconds since 1970.
    pub(crate) log: Mutex<VecDeque<Value>>,
}

/// One request's means of searching, and of answering.
pub(crate) struct ClientSearch<T> {
    pub(crate) searches: Arc<Searches>,
    pub(crate) stop: Stop,
    replies: mpsc::UnboundedSender<T>,
}

impl Searches {
    pub(crate) fn new(cluster: Cluster, settings: Settings) -> Self {
        Self {
            cluster,
            settings,
            time: Mutex::new(TimeManager::for_game()),
            places: Arc::new(Semaphore::new(MAX_SEARCHES)),
            guide: Mutex::default(),
            pictured_games: Mutex::default(),
            log: Mutex::default(),
        }
    }

    /// Runs `work` on a thread of its own, and streams what it sends.
    pub(crate) fn start<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&ClientSearch<T>) + Send + 'static,
    ) -> Reply<UnboundedReceiverStream<T>> {
        let place = Arc::clone(&self.places).try_acquire_owned().map_err(|_| {
            let why = format!("{MAX_SEARCHES} searches are already running; try again in a moment");
            (StatusCode::TOO_MANY_REQUESTS, why)
        })?;
        Ok(self.start_in(place, work))
    }

    /// The same, for a caller who has waited for a place.
    pub(crate) fn start_in<T: Send + 'static>(
        self: &Arc<Self>,
        place: OwnedSemaphorePermit,
        work: impl FnOnce(&ClientSearch<T>) + Send + 'static,
    ) -> UnboundedReceiverStream<T> {
        let (replies, stream) = mpsc::unbounded_channel();
        let searches = Arc::clone(self);
        let stop = Stop::default();
        let client = replies.clone();
        let stopper = stop.clone();
        let working = tokio::task::spawn_blocking(move || {
            work(&ClientSearch {
                searches,
                stop,
                replies,
            });
            drop(place);
        });
        tokio::spawn(async move {
            tokio::select! {
                _ = working => {}
                _ = tokio::time::timeout(MAX_TIME, client.closed()) => stopper.raise(),
            }
        });
        UnboundedReceiverStream::new(stream)
    }

    fn note(&self, text: String) {
        let time = SystemTime::now()
            .duration_since(UNIX_EPOCH)
            .unwrap_or_default()
            .as_millis() as u64;
        let mut log = self.log.lock();
        log.push_front(json!({ "time": time, "text": text }));
        log.truncate(LOG_LINES);
    }
}

impl<T> ClientSearch<T> {
    /// A client that has left is noticed elsewhere.
    pub(crate) fn send(&self, reply: T) {
        let _ = self.replies.send(reply);
    }

    /// The next drop of a plan. If one must be searched for, first sends `waiting`.
    pub(crate) fn planned_drop(
        &self,
        session: &Session,
        waiting: T,
    ) -> Result<PlannedDrop, NoPlannedDrop> {
        let searches = &self.searches;
        let mut own = searches.guide.lock().clone();
        let time = searches
            .settings
            .time
            .map(|time| time.min(MAX_TIME * 9 / 10));
        let mut is_new = false;
        let planned = session.planned_drop(&mut own, time, &self.stop, || {
            is_new = true;
            self.send(waiting);
            searches.cluster.executor()
        })?;
        if is_new {
            *searches.guide.lock() = own;
            searches.note(format!(
                "Planned from drop {} for {} points",
                planned.drop, planned.score
            ));
        }
        Ok(planned)
    }

    /// [Advises](Self::advise) on a move of the page's game, with the server's settings.
    pub(crate) fn advise_in_game(
        &self,
        position: &Position,
        reply: impl Fn(&Advice, bool) -> T,
    ) -> Result<(), SolveError> {
        let searches = &self.searches;
        let mut time = *searches.time.lock();
        self.advise(position, &searches.settings, &mut time, reply)?;
        *searches.time.lock() = time;
        Ok(())
    }

    /// Sends `reply(advice, false)` after each round, and `reply(advice, true)` at the end.
    pub(crate) fn advise(
        &self,
        position: &Position,
        settings: &Settings,
        time: &mut TimeManager,
        reply: impl Fn(&Advice, bool) -> T,
    ) -> Result<(), SolveError> {
        let searches = &self.searches;

        let mut depth = 0;
        let mut watch = |update: Update| {
            if let Update::Advice(advice) = update {
                if advice.depth > depth {
                    searches.note(format!(
                        "Depth {} done; column {} leads",
                        advice.depth, advice.best_column
                    ));
                }
                depth = advice.depth;
                self.send(reply(advice, false));
            }
        };
        let mut adviser = Adviser::new(&searches.cluster);
        let answer = adviser.solve_in_game(position, settings, time, &self.stop, &mut watch)?;
        let shares: Vec<String> = answer.workers.iter().map(ToString::to_string).collect();
        let ending = if answer.interrupted {
            "Stopped"
        } else {
            "Solved"
        };
        searches.note(format!(
            "{ending} in {:.2} s; tasks: {}",
            answer.seconds,
            shares.join(", ")
        ));
        self.send(reply(&answer.advice, true));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use drop7_coordinator::DiscoveryOptions;
    use drop7_core::Kernel;

    use super::*;

    #[tokio::test]
    async fn a_search_holds_its_place_until_its_client_leaves() {
        let cluster = Cluster::start(1, Kernel::best(), 0, DiscoveryOptions::default()).unwrap();
        let searches = Arc::new(Searches::new(cluster, Settings::default()));
        let endless = |search: &ClientSearch<()>| {
            while !search.stop.is_raised() {
                std::thread::sleep(Duration::from_millis(1))
            }
        };
        let clients = Vec::from_iter((0..MAX_SEARCHES).map(|_| searches.start(endless).unwrap()));
        assert!(searches.start(endless).is_err());
        drop(clients);
        let freed = tokio::time::timeout(
            MAX_TIME / 2,
            searches.places.acquire_many(MAX_SEARCHES as u32),
        )
        .await;
        assert!(freed.is_ok());
    }
}
