//! What every plan of a search has in common: it hands out rounds, and takes their values.

use std::ops::Range;

use crate::search::{Advice, Budget, Estimate, Goal, Node, Race, Searcher, Value};
use crate::{Column, SIZE};

/// Nodes to evaluate together.
#[derive(Clone, Debug)]
pub struct Round {
    /// The most drops that any of them looks ahead.
    pub depth: u32,
    /// At least one for each column that is searched this round.
    pub nodes: Vec<Node>,
    /// The first column of each node.
    pub columns: Vec<Column>,
    /// Whether it is too small to be worth sharing with workers.
    pub is_slight: bool,
    /// Whether the search may end with it.
    pub may_be_last: bool,
    /// The shares of the whole search that are done before it and after it.
    pub span: Range<f64>,
    /// The largest budget of its nodes.
    pub budget: Budget,
}

/// What is known of one of a round's nodes while the round is under way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NodeProgress {
    /// Nothing yet.
    Waiting,
    /// The sum so far, with a guess at the rest.
    Partial(Estimate),
    /// Its value.
    Done(Value),
}

impl NodeProgress {
    /// The node's value, if it has one.
    pub fn value(&self) -> Option<Value> {
        match *self {
            Self::Done(value) => Some(value),
            Self::Waiting | Self::Partial(_) => None,
        }
    }
}

/// The columns' values as they stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The drops that they look ahead.
    pub depth: u32,
    /// A full column has none. Under `game`, an error is that of the gap to the best column.
    pub columns: [Option<Estimate>; SIZE],
}

impl From<&Advice> for Forecast {
    fn from(advice: &Advice) -> Self {
        let columns = advice.columns.map(|column| {
            Some(Estimate {
                points: column.value?,
                std_error: column.std_error?,
                game_over: column.game_over?,
            })
        });
        Self {
            depth: advice.depth,
            columns,
        }
    }
}

/// A plan of rounds. It keeps no clock: whoever runs it stops asking.
pub trait Rounds {
    /// What the rounds' nodes are evaluated for.
    fn goal(&self) -> &Goal;

    /// The next round, until the plan is done.
    fn next_round(&mut self) -> Option<Round>;

    /// Takes the values of a round's nodes, in their order.
    fn record(&mut self, round: &Round, values: &[Value]);

    /// The advice as of the last round recorded.
    fn advice(&self) -> Option<Advice>;

    /// The advice if the search were to end in the middle of `round`.
    fn advice_during(&self, _round: &Round, _: &[NodeProgress]) -> Option<Advice> {
        self.advice()
    }

    /// The values in the middle of `round`, at the depth asked for if that can be guessed.
    fn forecast(&self, _round: &Round, _: &[NodeProgress], _: &mut Searcher) -> Option<Forecast> {
        self.advice().as_ref().map(Forecast::from)
    }

    /// How open the choice still is, from 0 for a clear one to 1 for a tie.
    fn contest(&self) -> f64 {
        1.0
    }

    /// The race that follows the rounds, if one is needed.
    fn race(&self) -> Option<Race> {
        None
    }
}
