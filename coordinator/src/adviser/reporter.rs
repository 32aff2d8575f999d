//! Tells the log and the caller how a search is going.

use std::time::{Duration, Instant};

use drop7_core::Column;
use drop7_core::search::Advice;
use drop7_core::search::engine::Race;
use drop7_text::grouped;
use tracing::{debug, info};

use super::Update;
use crate::Progress;
use crate::log_targets::PROGRESS_LOG;

const LOG_EVERY: Duration = Duration::from_millis(500);
/// A large fleet decides passes far faster than anyone can read.
const ADVISE_EVERY: Duration = Duration::from_millis(100);

/// Counts run from the start of the search, so that none goes backwards.
pub(super) struct Reporter<'a, 'b> {
    watch: &'a mut (dyn FnMut(Update<'_>) + 'b),
    pub(super) started: Instant,
    logged: Instant,
    advised: Instant,
    /// The depth of the advice so far.
    depth: u32,
    /// The tasks of the rounds before this one.
    earlier_tasks: usize,
    shown: (usize, usize),
}

impl<'a, 'b> Reporter<'a, 'b> {
    pub(super) fn new(watch: &'a mut (dyn FnMut(Update<'_>) + 'b)) -> Self {
        let now = Instant::now();
        Self {
            watch,
            started: now,
            logged: now,
            advised: now,
            depth: 0,
            earlier_tasks: 0,
            shown: (0, 0),
        }
    }

    /// Counts tasks that are done with.
    pub(super) fn count(&mut self, tasks: usize) {
        self.earlier_tasks += tasks;
    }

    pub(super) fn round_running(&mut self, depth: u32, round: Progress, latest: Option<&Advice>) {
        let progress = self.overall(round.done, round.total, round.time_left);
        let leading = latest.map(|advice| advice.best_column);
        (self.watch)(Update::Running {
            depth,
            progress,
            leading,
        });
        if self.is_time_to_log() {
            info!(
                target: PROGRESS_LOG,
                depth,
                done = progress.done,
                total = progress.total,
                tasks_per_second = rounded(round.rate()),
                seconds_left = round.seconds_left().map(rounded),
                leading = leading.map(u32::from),
                value = latest.map(|advice| advice.best_value() as u64),
                margin = latest.and_then(|advice| advice.margin).map(|margin| margin as u64),
                "searching"
            );
        }
    }

    pub(super) fn round_done(&mut self, advice: &Advice) {
        let depth = advice.depth;
        let tasks = self.earlier_tasks;
        let leading = u32::from(advice.best_column);
        let value = advice.best_value() as u64;
        let margin = advice.margin.map(|margin| margin as u64);
        let error = advice.columns[advice.best_column.index()]
            .std_error
            .map(|error| error as u64);
        let seconds = self.seconds();
        if depth > self.depth {
            self.depth = depth;
            info!(
                depth,
                tasks, leading, value, margin, error, seconds, "depth done"
            );
        } else {
            debug!(
                depth,
                tasks, leading, value, margin, error, seconds, "round done"
            );
        }
        (self.watch)(Update::Advice(advice));
    }

    /// Logs a turn of the race: its start, a column's leaving, or its end.
    pub(super) fn race_event(&mut self, event: &str, race: &Race) {
        let advice = race.advice();
        let rollouts = advice.rollouts;
        let seconds = self.seconds();
        info!(
            rollouts,
            seconds,
            "{event}: {}",
            standings(&advice, race.runners())
        );
    }

    pub(super) fn race_ended(&mut self, race: &Race) {
        self.race_event("race ended", race);
        (self.watch)(Update::Advice(&race.advice()));
    }

    pub(super) fn pass_decided(&mut self, race: &Race) {
        if self.advised.elapsed() >= ADVISE_EVERY {
            self.advised = Instant::now();
            (self.watch)(Update::Advice(&race.advice()));
        }
    }

    pub(super) fn race_running(&mut self, race: &Race, time_left: Option<Duration>) {
        let advice = race.advice();
        let progress = self.overall(0, race.blocks_left(time_left.is_some()), time_left);
        let leading = Some(advice.best_column);
        (self.watch)(Update::Running {
            depth: advice.depth,
            progress,
            leading,
        });
        if self.is_time_to_log() {
            info!(
                target: PROGRESS_LOG,
                rollouts = advice.rollouts,
                seconds_left = progress.seconds_left().map(rounded),
                "searching: {}",
                standings(&advice, race.runners())
            );
        }
    }

    fn overall(&mut self, done: usize, total: usize, time_left: Option<Duration>) -> Progress {
        let done = self.shown.0.max(self.earlier_tasks + done);
        let total = self.shown.1.max(self.earlier_tasks + total);
        self.shown = (done, total);
        Progress {
            done,
            total,
            elapsed: self.started.elapsed(),
            time_left,
        }
    }

    fn is_time_to_log(&mut self) -> bool {
        // A long think is reported less often.
        let is_time = self.logged.elapsed() > LOG_EVERY.max(self.started.elapsed() / 10);
        if is_time {
            self.logged = Instant::now();
        }
        is_time
    }

    fn seconds(&self) -> f64 {
        rounded(self.started.elapsed().as_secs_f64())
    }
}

/// Such as "column 6 leads 3 by 1,200 ± 900 and 2 by 4,000 ± 1,100".
fn standings(advice: &Advice, runners: &[Column]) -> String {
    let rivals = runners
        .iter()
        .filter(|&&column| column != advice.best_column);
    let mut rivals = Vec::from_iter(rivals.filter_map(|column| {
        let rival = advice.columns[column.index()];
        Some((column, advice.best_value() - rival.value?, rival.std_error?))
    }));
    rivals.sort_by(|a, b| a.1.total_cmp(&b.1));
    let leads = rivals.iter().map(|&(column, gap, error)| {
        format!("{column} by {} ± {}", grouped(gap, 0), grouped(error, 0))
    });
    match Vec::from_iter(leads).join(", ") {
        leads if leads.is_empty() => format!("only column {} is left", advice.best_column),
        leads => format!("column {} leads {leads}", advice.best_column),
    }
}

fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
