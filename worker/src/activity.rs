//! Tells the machine's owner what one coordinator is having it do.

use std::time::{Duration, Instant};

use drop7_proto::v1::{self, task};
use drop7_text::printable;
use tracing::info;

const LOG_EVERY: Duration = Duration::from_secs(10);
/// A game or a review asks about several boards a second.
const NAME_EVERY: Duration = Duration::from_millis(500);

/// A run of jobs of one kind. Its end is logged when it is dropped.
pub(crate) struct Activity {
    coordinator: String,
    pub(crate) kind: &'static str,
    /// When it began, and its tasks since.
    total: (Instant, u64),
    /// The same from the last log line.
    recent: (Instant, u64),
    /// The board of the latest search, and the columns of it that have been logged.
    board: String,
    columns: Vec<u32>,
    named: Option<Instant>,
}

impl Activity {
    pub(crate) fn begin(coordinator: &str, kind: &'static str) -> Self {
        info!(%coordinator, %kind, "job began");
        let none = (Instant::now(), 0);
        Self {
            coordinator: coordinator.into(),
            kind,
            total: none,
            recent: none,
            board: String::new(),
            columns: Vec::new(),
            named: None,
        }
    }

    pub(crate) fn note_job(&mut self, job: &v1::Job) {
        self.board = printable(&job.board, 49);
        self.columns.clear();
    }

    /// Logs a search's board and column when it is first given a task of theirs.
    pub(crate) fn note_task(&mut self, task: &v1::Task) {
        let column = match &task.kind {
            Some(task::Kind::Nodes(nodes)) => nodes.column,
            Some(task::Kind::Block(block)) => block.column,
            _ => return,
        };
        let is_too_soon = self.named.is_some_and(|then| then.elapsed() < NAME_EVERY);
        if !self.columns.contains(&column) && !is_too_soon {
            self.columns.push(column);
            self.named = Some(Instant::now());
            info!(coordinator = %self.coordinator, board = %self.board, column, "given a column");
        }
    }

    pub(crate) fn count(&mut self, tasks: u64) {
        self.total.1 += tasks;
        self.recent.1 += tasks;
        if self.recent.0.elapsed() >= LOG_EVERY {
            let (since, tasks) = std::mem::replace(&mut self.recent, (Instant::now(), 0));
            let tasks_per_second = tenths(tasks as f64 / since.elapsed().as_secs_f64());
            info!(coordinator = %self.coordinator, kind = %self.kind, tasks_per_second, "working");
        }
    }
}

impl Drop for Activity {
    fn drop(&mut self) {
        let tasks = self.total.1;
        let seconds = tenths(self.total.0.elapsed().as_secs_f64());
        info!(coordinator = %self.coordinator, kind = %self.kind, tasks, seconds, "job ended");
    }
}

fn tenths(number: f64) -> f64 {
    (number * 10.0).round() / 10.0
}
