//! Tells the log and the caller how a search is going.

use std::time::{Duration, Instant};

use drop7_core::search::Advice;
use drop7_core::search::parts::{Decision, Goal, Search, Standing, gray_branches};
use drop7_core::{Column, SIZE};
use drop7_jobs::search::SearchJob;
use drop7_text::roughly;
use tracing::{debug, info, warn};

use super::Update;
use super::snapshot::{ColumnProgress, MachineProgress, Snapshot};
use crate::Progress;
use crate::dispatch::Dispatcher;
use crate::log_targets::PROGRESS_LOG;

/// A quick search shows nothing, and logs nothing.
const SHOW_EVERY: Duration = Duration::from_millis(250);
const FIRST_LOG: Duration = Duration::from_millis(500);
const LOG_EVERY: Duration = Duration::from_secs(1);
/// A large fleet decides passes far faster than anyone can read.
const ADVISE_EVERY: Duration = Duration::from_millis(100);
/// An exact search that should take one core this long is announced, and this long is warned of.
const NOTABLE: Duration = Duration::from_secs(1);
const ALARMING: Duration = Duration::from_mins(30);

pub(super) struct Reporter<'a> {
    watch: &'a mut dyn FnMut(Update<'_>),
    goal: Goal,
    decision: Decision,
    /// The time that the search was given.
    pub(super) time: Option<Duration>,
    pub(super) started: Instant,
    next_show: Instant,
    /// It outlives the search, so that a run of short ones logs no faster than a long one.
    pub(super) next_log: Instant,
    advised: Instant,
    /// The tasks of the rounds before this one.
    earlier_tasks: usize,
    /// What an exact search should take one core.
    exact_time: Option<Duration>,
    /// The columns as they were last shown.
    shown: [Option<ColumnProgress>; SIZE],
}

impl<'a> Reporter<'a> {
    pub(super) fn new(
        watch: &'a mut dyn FnMut(Update<'_>),
        goal: Goal,
        decision: Decision,
        time: Option<Duration>,
        next_log: Instant,
    ) -> Self {
        let now = Instant::now();
        Self {
            watch,
            goal,
            decision,
            time,
            started: now,
            next_show: now + SHOW_EVERY,
            next_log: next_log.max(now + FIRST_LOG),
            advised: now,
            earlier_tasks: 0,
            exact_time: None,
            shown: [None; SIZE],
        }
    }

    /// Counts tasks that are done with.
    pub(super) fn count(&mut self, tasks: usize) {
        self.earlier_tasks += tasks;
    }

    pub(super) fn announce_exact(&mut self, time: Duration) {
        self.exact_time = Some(time);
        let core_seconds = time.as_secs();
        let size = format!(
            "this exact search should take one core about {}",
            roughly(time)
        );
        if time > ALARMING {
            warn!(
                core_seconds,
                "{size}; Ctrl-C gives the best estimate so far"
            );
        } else if time > NOTABLE {
            info!(core_seconds, "{size}");
        }
    }

    pub(super) fn announce(&mut self, event: &str, advice: &Advice) {
        self.log_advice(event, advice);
        (self.watch)(Update::Advice(advice));
    }

    pub(super) fn log_advice(&self, event: &str, advice: &Advice) {
        debug!(
            depth = advice.depth,
            rollouts = advice.rollouts,
            leading = u32::from(advice.best_column),
            value = advice.best_value() as u64,
            margin = advice.margin.map(|margin| margin as u64),
            seconds = rounded(self.started.elapsed().as_secs_f64()),
            "{event}"
        );
    }

    pub(super) fn pass_decided(&mut self, search: &Search) {
        if self.advised.elapsed() >= ADVISE_EVERY
            && let Some(advice) = search.advice()
        {
            self.advised = Instant::now();
            (self.watch)(Update::Advice(&advice));
        }
    }

    /// Whether it is time to show how the search is [running](Self::running).
    pub(super) fn is_due(&self) -> bool {
        Instant::now() >= self.next_show.min(self.next_log)
    }

    /// `done` and `total` count the tasks of the round under way.
    pub(super) fn running(
        &mut self,
        standing: &Standing,
        (done, total): (usize, usize),
        dispatcher: &Dispatcher<SearchJob>,
    ) {
        let elapsed = self.started.elapsed();
        self.next_show = Instant::now() + SHOW_EVERY;
        self.shown = Column::ALL.map(|column| self.progress_of(column, standing));
        let machines = dispatcher.machines(elapsed);
        let snapshot = &Snapshot {
            depth: standing.forecast.depth,
            columns: self.shown,
            rollouts: standing.rollouts,
            time_left: self.time_left(standing, &machines),
            machines,
        };
        let progress = Progress {
            done: self.earlier_tasks + done,
            total: self.earlier_tasks + total,
            elapsed,
            time_left: self.time.map(|time| time.saturating_sub(elapsed)),
        };
        (self.watch)(Update::Running {
            depth: snapshot.depth,
            progress,
            leading: snapshot.leading(),
            snapshot,
        });
        if Instant::now() >= self.next_log {
            self.next_log = Instant::now() + LOG_EVERY;
            log(snapshot);
        }
    }

    fn progress_of(&self, column: Column, standing: &Standing) -> Option<ColumnProgress> {
        let estimate = standing.forecast.columns[column.index()]?;
        let before = self.shown[column.index()];
        let by_clock = self
            .time
            .map_or(0.0, |time| self.started.elapsed().div_duration_f64(time));
        let done = standing.done[column.index()]
            .unwrap_or(1.0)
            .max(by_clock)
            .min(1.0);
        let count_branches = || gray_branches(&self.goal, &self.decision, column);
        Some(ColumnProgress {
            column,
            done: before.map_or(done, |before| done.max(before.done)),
            value: estimate.points,
            std_error: estimate.std_error,
            gray_branches: before.map_or_else(count_branches, |before| before.gray_branches),
        })
    }

    fn time_left(&self, standing: &Standing, machines: &[MachineProgress]) -> Option<Duration> {
        /// From this share done, an exact search's pace so far counts for all, and its census for nothing.
        const TELLING_SHARE: f64 = 0.5;

        let elapsed = self.started.elapsed();
        if let Some(time) = self.time {
            return Some(time.saturating_sub(elapsed));
        }
        let shares = Vec::from_iter(standing.done.into_iter().flatten());
        let done = shares.iter().sum::<f64>() / shares.len() as f64;
        let by_pace = elapsed.as_secs_f64() * (1.0 - done) / done;
        let Some(exact_time) = self.exact_time else {
            return Duration::try_from_secs_f64(by_pace)
                .ok()
                .filter(|_| done > 0.001);
        };
        let threads: usize = machines
            .iter()
            .filter(|own| !own.is_busy)
            .map(|own| own.threads)
            .sum();
        let whole = exact_time.as_secs_f64() / threads.max(1) as f64;
        let by_census = (whole - elapsed.as_secs_f64()).max(whole * (1.0 - done) / 2.0);
        let trust = (done / TELLING_SHARE).min(1.0);
        Duration::try_from_secs_f64(by_census.powf(1.0 - trust) * by_pace.powf(trust)).ok()
    }
}

fn log(snapshot: &Snapshot) {
    /// A longer list would fill the log.
    const MOST_MACHINES: usize = 16;

    let machines = snapshot.machines.iter().take(MOST_MACHINES);
    info!(
        target: PROGRESS_LOG,
        depth = snapshot.depth,
        leading = snapshot.leading().map(u32::from),
        values = snapshot.each(|own| rounded(own.value).to_string()),
        errors = snapshot.each(|own| rounded(own.std_error).to_string()),
        done = snapshot.each(|own| ((1e3 * own.done).floor() / 1e3).to_string()),
        gray_branches = snapshot.each(|own| own.gray_branches.to_string()),
        rollouts = Some(snapshot.rollouts).filter(|&rollouts| rollouts > 0),
        seconds_left = snapshot.time_left.map(|left| rounded(left.as_secs_f64())),
        machines = Vec::from_iter(machines.map(MachineProgress::describe)).join("; "),
        "searching"
    );
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
