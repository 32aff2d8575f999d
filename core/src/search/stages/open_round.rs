//! A round under way: its tasks, and the values that they have given so far.

use crate::search::{Guesses, NodeProgress, Round, SearchTask, Searcher, Split, Value};
use crate::{Column, SIZE};

pub(crate) struct OpenRound {
    pub(crate) round: Round,
    /// Without a split, each of the round's nodes is one task and one leaf.
    split: Option<Split>,
    handed_out: usize,
    leaf_values: Vec<Option<Value>>,
    /// Guesses at the unfinished leaves, once they have been made.
    guesses: Option<Guesses>,
}

impl OpenRound {
    pub(crate) fn new(round: Round, split: Option<Split>) -> Self {
        let leaves = split.as_ref().map_or(round.nodes.len(), Split::leaves);
        Self {
            round,
            split,
            handed_out: 0,
            leaf_values: vec![None; leaves],
            guesses: None,
        }
    }

    /// The next task, and its place.
    pub(crate) fn next_task(&mut self) -> Option<(usize, SearchTask)> {
        let place = self.handed_out;
        let task = match &self.split {
            Some(split) => {
                let task = split.tasks().get(place)?;
                SearchTask::Nodes(task.column, split.nodes(task))
            }
            None => SearchTask::Nodes(
                *self.round.columns.get(place)?,
                vec![self.round.nodes[place]],
            ),
        };
        self.handed_out += 1;
        Some((place, task))
    }

    pub(crate) fn record(&mut self, place: usize, values: &[Value]) {
        let first_leaf = self
            .split
            .as_ref()
            .map_or(place, |split| split.tasks()[place].leaves.start);
        for (leaf, &value) in self.leaf_values[first_leaf..].iter_mut().zip(values) {
            *leaf = Some(value);
        }
    }

    pub(crate) fn forget_values(&mut self) {
        self.leaf_values.fill(None);
    }

    pub(crate) fn is_complete(&self) -> bool {
        self.leaf_values.iter().all(Option::is_some)
    }

    pub(crate) fn guess(&mut self, searcher: &mut Searcher) {
        if let (Some(split), None) = (&self.split, &self.guesses) {
            self.guesses = split.guesses(searcher);
        }
    }

    /// What is known of each of the round's nodes.
    pub(crate) fn readings(&self) -> Vec<NodeProgress> {
        let reading =
            |value: &Option<Value>| value.map_or(NodeProgress::Waiting, NodeProgress::Done);
        match &self.split {
            Some(split) => split.readings(&self.leaf_values, self.guesses.as_ref()),
            None => self.leaf_values.iter().map(reading).collect(),
        }
    }

    /// The share of the whole search that is done, for each column of a round that is split.
    pub(crate) fn done(&self) -> Option<[Option<f64>; SIZE]> {
        let span = &self.round.span;
        let of_search = |share: f64| span.start + share * (span.end - span.start);
        let shares = self.split.as_ref()?.done(&self.leaf_values);
        Some(shares.map(|share| share.map(of_search)))
    }

    /// The column whose finished nodes are worth the most.
    pub(crate) fn leader(&self) -> Option<Column> {
        let mut sums = [(0.0, 0.0); SIZE];
        for (column, reading) in self.round.columns.iter().zip(self.readings()) {
            if let NodeProgress::Done(value) = reading {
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
}
