//! Where in a stream each machine works.
//!
//! The quickest machines take the tasks that are needed next, and redo any late one that they come
//! to. So the front of the stream moves at least as fast as it would with them alone. A slower
//! machine works so far ahead that its result is usually in before they get there. Each time that it
//! is overtaken its latency counts as longer, and it is sent further ahead.

use std::collections::BTreeMap;
use std::time::Duration;

use super::WorkerId;
use super::worker_state::WorkerState;

/// A stream may also wait for one task for this part of the time that it has run.
const WAIT_ONE_IN: u32 = 100;
/// A machine works further ahead by up to this part of that time. It is then overtaken less often,
/// but more of its work is unused when the stream ends.
const MARGIN_ONE_IN: u32 = 20;
const REFRESH_EVERY: Duration = Duration::from_millis(4);
/// The most free tasks that a machine leaves before its own.
const MOST_LEAD: usize = 4096;

/// How much a stream loses while its oldest result is late.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Urgency {
    /// The results so far decide what comes next, and when the stream ends.
    Steering,
    /// Results only have to come out in order.
    Ordering,
}

impl Urgency {
    /// How many of the quickest machine's longest latencies a stream waits for a task.
    fn latencies(self) -> u32 {
        match self {
            Self::Steering => 1,
            Self::Ordering => 20,
        }
    }
}

pub(super) struct Lookahead {
    began: Duration,
    refreshed: Option<Duration>,
    /// How long a task may be held before the front redoes it.
    pub(super) patience: Duration,
    /// How many free tasks each machine leaves for quicker ones.
    leads: BTreeMap<WorkerId, usize>,
}

impl Lookahead {
    pub(super) fn new(began: Duration) -> Self {
        Self {
            began,
            refreshed: None,
            patience: Duration::ZERO,
            leads: BTreeMap::new(),
        }
    }

    pub(super) fn lead(&self, worker: WorkerId) -> usize {
        self.leads.get(&worker).copied().unwrap_or(0)
    }

    /// Makes the next [`refresh`](Self::refresh) work everything out again.
    pub(super) fn expire(&mut self) {
        self.refreshed = None;
    }

    pub(super) fn refresh(
        &mut self,
        workers: &BTreeMap<WorkerId, WorkerState>,
        urgency: Urgency,
        now: Duration,
    ) {
        if self
            .refreshed
            .is_some_and(|then| now < then + REFRESH_EVERY)
        {
            return;
        }
        self.refreshed = Some(now);
        let working = workers.iter().filter(|(_, state)| state.threads > 0);
        let mut by_latency =
            Vec::from_iter(working.map(|(&worker, state)| (state.longest_latency(now), worker)));
        by_latency.sort();
        let quickest = by_latency.first().map_or(Duration::ZERO, |own| own.0);
        let age = now.saturating_sub(self.began);
        self.patience = (age / WAIT_ONE_IN).max(urgency.latencies() * quickest);

        // A machine's lead is what the quicker ones get through in the extra time that it needs.
        self.leads.clear();
        let mut lead = 0.0;
        let mut quicker_rate = 0.0;
        let mut last_head_start = Duration::ZERO;
        for (latency, worker) in by_latency {
            let margin = (latency / 2).min(age / MARGIN_ONE_IN);
            let head_start = (latency + margin).saturating_sub(self.patience);
            lead += quicker_rate * (head_start - last_head_start).as_secs_f64();
            self.leads.insert(worker, (lead as usize).min(MOST_LEAD));
            let state = &workers[&worker];
            quicker_rate +=
                state.held().max(2 * state.threads) as f64 / state.latency(now).as_secs_f64();
            last_head_start = head_start;
        }
    }
}
