//! A search under way, as a person would see it.

use std::time::Duration;

use drop7_core::{Column, SIZE};

/// How a search stands.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Snapshot {
    /// The drops that the values look ahead.
    pub depth: u32,
    /// Every first column, left to right. A full one has none.
    pub columns: [Option<ColumnProgress>; SIZE],
    /// This machine, and then the workers by name.
    pub machines: Vec<MachineProgress>,
    /// Under `game`, the rollouts behind the values.
    pub rollouts: u64,
    /// How long it should take yet, once that can be told. It may settle sooner.
    pub time_left: Option<Duration>,
}

/// How one first column stands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ColumnProgress {
    /// The column.
    pub column: Column,
    /// The share of its work that is done, from 0 to 1.
    pub done: f64,
    /// Its expected points, by the work so far.
    pub value: f64,
    /// The standard error of `value`, or under `game` of its gap to the best.
    pub std_error: f64,
    /// The ways that its drop can end, by the numbers under the grays that it opens.
    pub gray_branches: f64,
}

/// What one machine is doing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MachineProgress {
    /// As in a [`Share`](crate::Share).
    pub name: String,
    /// Tasks that it runs at once.
    pub threads: usize,
    /// Its results a second, over the search so far.
    pub tasks_per_second: f64,
    /// Its share of all the results, from 0 to 1.
    pub share: f64,
    /// Whether other programs leave it little of its processor.
    pub is_busy: bool,
    /// The first columns that it is working on.
    pub columns: Vec<Column>,
}

impl Snapshot {
    /// The column with the highest value so far. Ties go nearest the centre, then left.
    pub fn leading(&self) -> Option<Column> {
        let columns = Column::CENTRE_FIRST.into_iter().rev();
        let open = columns.filter_map(|column| self.columns[column.index()]);
        open.max_by(|a, b| a.value.total_cmp(&b.value))
            .map(|own| own.column)
    }

    /// One figure for each column, with spaces between them and `-` for a full one.
    pub(super) fn each(&self, figure: impl Fn(&ColumnProgress) -> String) -> String {
        let figures = self
            .columns
            .map(|own| own.as_ref().map_or("-".into(), &figure));
        figures.join(" ")
    }
}

impl MachineProgress {
    /// Such as "attic (10.0.0.2:7707): threads 4, 32%, 190.0 tasks/s, columns 1 5".
    pub(super) fn describe(&self) -> String {
        let Self {
            name,
            threads,
            tasks_per_second,
            ..
        } = self;
        let columns: String = self
            .columns
            .iter()
            .map(|column| format!(" {column}"))
            .collect();
        let busy = if self.is_busy {
            ", busy with other things"
        } else {
            ""
        };
        format!(
            "{name}: threads {threads}, {:.0}%, {tasks_per_second:.1} tasks/s, columns{columns}{busy}",
            100.0 * self.share
        )
    }
}
