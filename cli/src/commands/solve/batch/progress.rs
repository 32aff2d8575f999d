//! Shows how far a batch has got.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;
use std::time::{Duration, Instant};

use drop7_coordinator::log_targets::PROGRESS_LOG;
use drop7_coordinator::{Answer, Share};
use drop7_session::batch_input::Line;
use drop7_text::roughly;
use tracing::{info, warn};

use crate::logs::Bar;
use crate::output::grouped;

const SHOW_EVERY: Duration = Duration::from_millis(100);
const LOG_EVERY: Duration = Duration::from_secs(1);

pub(super) struct BatchProgress {
    bar: Bar,
    /// The input's lines, if it is a file.
    total_lines: Option<u64>,
    /// The numbers of the first line that this run has done, and of the latest.
    lines: Option<(u64, u64)>,
    answered: u64,
    errors: u64,
    /// The lines that gave no drops left.
    assumed: u64,
    shares: Vec<Share>,
    started: Instant,
    shown: Instant,
    logged: Instant,
}

impl BatchProgress {
    pub(super) fn new(input: &Path) -> Self {
        let now = Instant::now();
        Self {
            bar: Bar::new(),
            total_lines: input.is_file().then(|| count_lines(input).ok()).flatten(),
            lines: None,
            answered: 0,
            errors: 0,
            assumed: 0,
            shares: Vec::new(),
            started: now,
            shown: now,
            logged: now,
        }
    }

    pub(super) fn count(&mut self, line: &Line, answer: Option<Answer>) {
        self.lines.get_or_insert((line.number, 0)).1 = line.number;
        if line.query.as_ref().is_ok_and(|own| !own.knows_drops) {
            self.assumed += 1;
        }
        match answer {
            Some(answer) => {
                self.answered += 1;
                for share in answer.workers {
                    share.add_to(&mut self.shares);
                }
            }
            None => self.errors += 1,
        }
    }

    pub(super) fn show(&mut self) {
        let Some((first, latest)) = self.lines.filter(|_| self.shown.elapsed() >= SHOW_EVERY)
        else {
            return;
        };
        self.shown = Instant::now();
        let elapsed = self.started.elapsed();
        let lines_left = self.total_lines.and_then(|total| total.checked_sub(latest));
        let left =
            lines_left.map(|left| elapsed.mul_f64(left as f64 / (latest - first + 1) as f64));
        let per_second = (self.answered as f64 / elapsed.as_secs_f64()).round();
        let time_left = left.map(|left| format!(", about {} left", roughly(left)));
        let message = format!(
            "{} positions, {} a second{}",
            grouped(self.answered as f64, 0),
            grouped(per_second, 0),
            time_left.unwrap_or_default()
        );
        self.bar
            .show(latest, self.total_lines.unwrap_or(u64::MAX), &message);
        if self.logged.elapsed() >= LOG_EVERY {
            self.logged = Instant::now();
            let seconds_left = left.map(|left| left.as_secs());
            info!(target: PROGRESS_LOG, positions = self.answered, per_second, seconds_left, "answering");
        }
    }

    pub(super) fn log_end(&self) {
        let seconds = (self.started.elapsed().as_secs_f64() * 100.0).round() / 100.0;
        let tasks = Vec::from_iter(self.shares.iter().map(ToString::to_string)).join(", ");
        info!(positions = self.answered, seconds, tasks, "answered");
        if self.assumed > 0 {
            warn!(
                lines = self.assumed,
                "some lines have no `drops_left`, so a full level was assumed"
            );
        }
        if self.errors > 0 {
            warn!(
                lines = self.errors,
                "some lines have an `error` in place of an answer"
            );
        }
    }
}

fn count_lines(path: &Path) -> io::Result<u64> {
    let mut file = BufReader::new(File::open(path)?);
    let mut lines = 0;
    while file.skip_until(b'\n')? > 0 {
        lines += 1;
    }
    Ok(lines)
}
