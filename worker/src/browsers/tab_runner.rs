//! One coordinator's use of one tab.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use data_encoding::HEXLOWER;
use drop7_jobs::{AnyJob, wire};
use drop7_proto::{BadMessage, v1};
use tonic::Status;

use super::Tab;
use super::messages::ToTab;
use crate::runner::{Deliveries, Runner};

/// A tab that is computing says so at least this often.
const LONGEST_QUIET: Duration = Duration::from_millis(600);

/// One stream's unfinished work on a tab.
pub(super) struct StreamState {
    deliveries: Deliveries,
    /// The ids of its unfinished tasks.
    tasks: HashSet<u64>,
    /// When the tab last showed progress, or was given a task after having none.
    heard: Instant,
    /// A browser tells no processor time, so a tab that shows progress is taken to have had all.
    thinking_time: Duration,
}

impl StreamState {
    fn note_progress(&mut self, threads: u32) {
        let quiet = std::mem::replace(&mut self.heard, Instant::now()).elapsed();
        self.thinking_time += quiet.min(LONGEST_QUIET) * threads.min(self.tasks.len() as u32);
    }
}

impl Tab {
    /// Passes a result on. One that is not owed, as after a cancellation, is ignored.
    pub(super) fn take_result(&self, stream: u32, message: &str) -> Result<(), BadMessage> {
        let result: v1::Result = wire::from_text(message)?;
        if let Some(state) = self.stream_states.lock().get_mut(&stream) {
            state.note_progress(self.description.threads);
            if state.tasks.remove(&result.id) {
                let _ = state.deliveries.send(Ok(result));
            }
        }
        Ok(())
    }

    pub(super) fn take_beat(&self, stream: u32) {
        if let Some(state) = self.stream_states.lock().get_mut(&stream) {
            state.note_progress(self.description.threads);
        }
    }

    /// Ends every stream with `status`.
    pub(super) fn end_streams(&self, status: &Status) {
        for (_, state) in self.stream_states.lock().drain() {
            let _ = state.deliveries.send(Err(status.clone()));
        }
    }
}

/// Runs a stream's tasks on a tab.
pub(crate) struct TabRunner {
    tab: Arc<Tab>,
    stream: u32,
}

impl TabRunner {
    pub(crate) fn new(tab: Arc<Tab>, deliveries: Deliveries) -> Self {
        static STREAMS: AtomicU32 = AtomicU32::new(0);
        let stream = STREAMS.fetch_add(1, Relaxed);
        let state = StreamState {
            deliveries,
            tasks: HashSet::new(),
            heard: Instant::now(),
            thinking_time: Duration::ZERO,
        };
        tab.stream_states.lock().insert(stream, state);
        Self { tab, stream }
    }

    /// `None` once the tab has gone.
    fn with_state<T>(&self, use_it: impl FnOnce(&mut StreamState) -> T) -> Option<T> {
        self.tab
            .stream_states
            .lock()
            .get_mut(&self.stream)
            .map(use_it)
    }

    fn send(&self, message: ToTab) -> Result<(), Status> {
        self.tab
            .outbox
            .send(message)
            .map_err(|_| Status::unavailable("the tab has gone"))
    }
}

impl Runner for TabRunner {
    fn begin(&self, message: &v1::Job, job: &dyn AnyJob) -> Result<(), Status> {
        let hash = &message.network_hash;
        if hash.is_empty() && !message.network.is_empty() {
            return Err(Status::invalid_argument(
                "a tab takes a network only by its hash",
            ));
        }
        let mode = wire::decode_rules(message.rules)?.mode();
        self.send(ToTab::Job {
            stream: self.stream,
            work: job.description(),
            mode: message.rules.and(Some(mode)),
            network: (!hash.is_empty()).then(|| HEXLOWER.encode(hash)),
            message: wire::to_text(&v1::Job {
                network: Vec::new(),
                ..message.clone()
            }),
        })
    }

    fn submit(&self, job: &dyn AnyJob, task: v1::Task) -> Result<(), Status> {
        job.prepare(&task)?;
        let order = ToTab::Task {
            stream: self.stream,
            id: task.id.to_string(),
            message: wire::to_text(&task),
        };
        self.with_state(|state| {
            if state.tasks.is_empty() {
                state.heard = Instant::now();
            }
            state.tasks.insert(task.id)
        });
        self.send(order)
    }

    fn cancel(&self, is_unwanted: &dyn Fn(u64) -> bool) {
        let cancelled = self.with_state(|state| {
            let tasks = state.tasks.extract_if(|&id| is_unwanted(id));
            Vec::from_iter(tasks.map(|id| id.to_string()))
        });
        if let Some(ids) = cancelled.filter(|ids| !ids.is_empty()) {
            let _ = self.send(ToTab::Cancel {
                stream: self.stream,
                ids,
            });
        }
    }

    fn backlog(&self) -> usize {
        self.with_state(|state| state.tasks.len()).unwrap_or(0)
    }

    fn thinking_time(&self) -> Duration {
        self.with_state(|state| state.thinking_time)
            .unwrap_or_default()
    }
}

impl Drop for TabRunner {
    fn drop(&mut self) {
        self.tab.stream_states.lock().remove(&self.stream);
        let _ = self.send(ToTab::End {
            stream: self.stream,
        });
    }
}
