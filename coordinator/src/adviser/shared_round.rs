//! A round that is cut into tasks for every machine.

use std::cell::OnceCell;
use std::time::Duration;

use drop7_core::search::parts::{Guesses, Reading, Round, Rounds, Searcher, Split, Value};
use drop7_core::{Column, SIZE};
use drop7_jobs::search::{SearchOutput, SearchTask};

use super::audit::Audit;
use super::reporter::Standing;
use crate::dispatch::Gathered;

/// Guessing at the unfinished leaves takes a tenth of a second, which a shorter round would notice.
const WORTH_GUESSING: Duration = Duration::from_secs(2);

pub(super) struct SharedRound<'a> {
    plan: &'a dyn Rounds,
    round: &'a Round,
    split: Split,
    pub(super) tasks: Vec<SearchTask>,
    guesses: OnceCell<Option<Guesses>>,
}

impl<'a> SharedRound<'a> {
    pub(super) fn new(plan: &'a dyn Rounds, round: &'a Round, split: Split) -> Self {
        let tasks = split.tasks().iter();
        let tasks = tasks
            .map(|task| SearchTask::Nodes(task.column, split.nodes(task)))
            .collect();
        Self {
            plan,
            round,
            split,
            tasks,
            guesses: OnceCell::new(),
        }
    }

    /// Each leaf's value, given each task's output so far.
    pub(super) fn leaf_values<'b>(
        &self,
        output: impl Fn(usize) -> Option<&'b SearchOutput>,
    ) -> Vec<Option<Value>> {
        let mut values = vec![None; self.split.leaves()];
        for (at, task) in self.split.tasks().iter().enumerate() {
            if let Some(SearchOutput::Values(own)) = output(at) {
                for (place, &value) in values[task.leaves.clone()].iter_mut().zip(own) {
                    *place = Some(value);
                }
            }
        }
        values
    }

    pub(super) fn readings(&self, leaf_values: &[Option<Value>]) -> Vec<Reading> {
        self.split
            .readings(leaf_values, self.guesses.get().and_then(Option::as_ref))
    }

    /// How it stands after running for `elapsed`. `None` while there are no values to show.
    pub(super) fn standing(
        &self,
        leaf_values: &[Option<Value>],
        tasks_done: usize,
        elapsed: Duration,
        searcher: &mut Searcher,
    ) -> Option<Standing> {
        if elapsed > WORTH_GUESSING {
            self.guesses.get_or_init(|| self.split.guesses(searcher));
        }
        let span = &self.round.span;
        let of_search = |share: f64| span.start + share * (span.end - span.start);
        Some(Standing {
            forecast: self
                .plan
                .forecast(self.round, &self.readings(leaf_values), searcher)?,
            done: self
                .split
                .done(leaf_values)
                .map(|share| share.map(of_search)),
            rollouts: 0,
            tasks_done,
            tasks: self.tasks.len(),
        })
    }

    /// The column whose finished nodes are worth the most.
    pub(super) fn best_column(&self, readings: &[Reading]) -> Option<Column> {
        let mut sums = [(0.0, 0.0); SIZE];
        for (column, reading) in self.round.columns.iter().zip(readings) {
            if let Reading::Done(value) = reading {
                sums[column.index()].0 += value.points();
                sums[column.index()].1 += 1.0;
            }
        }
        let mean = |column: &Column| sums[column.index()].0 / sums[column.index()].1;
        let finished = Column::ALL
            .into_iter()
            .filter(|own| sums[own.index()].1 > 0.0);
        finished.max_by(|a, b| mean(a).total_cmp(&mean(b)))
    }

    pub(super) fn audit(&self, results: Gathered<SearchOutput>) -> Audit {
        let mut audit = Audit::default();
        for (task, result) in self.tasks.iter().zip(results) {
            if let Some((author, SearchOutput::Values(values))) = result {
                let points = || values.iter().map(|value| value.points());
                let range = (
                    points().fold(f64::MAX, f64::min),
                    points().fold(0.0, f64::max),
                );
                audit.note((author, task.clone(), SearchOutput::Values(values)), range);
            }
        }
        audit
    }
}
