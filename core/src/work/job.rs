//! A job is what many tasks have in common.

use crate::arena::{Player, Record};
use crate::network::Network;
use crate::search::{Goal, Node, Pulse, Searcher, Stopped, Table, Value};
use crate::self_play::{Episode, SelfPlay};
use crate::{Deal, Kernel, Rules};

/// What a list of tasks is for.
#[derive(Clone, Debug)]
pub enum Job {
    /// Takes [`Task::Node`].
    Search(Goal),
    /// Takes [`Task::Game`].
    Arena(Player),
    /// Takes [`Task::Episode`].
    SelfPlay(Network, Rules),
}

/// One piece of a job.
#[derive(Clone, Debug, PartialEq)]
pub enum Task {
    /// Evaluate this node.
    Node(Node),
    /// Play this game.
    Game(Deal),
    /// Play the episode with this seed.
    Episode(u64),
}

/// What a task of the same kind gives.
#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    /// A node's value.
    Value(Value),
    /// A game's record.
    Game(Record),
    /// An episode's lessons.
    Episode(Episode),
}

impl Job {
    /// Whether a task always gives the same outcome, so that another machine can check it.
    pub fn repeats(&self) -> bool {
        !matches!(self, Self::Arena(player) if player.search().is_some_and(|search| search.time.is_some()))
    }

    /// Whether `outcome` is the kind that this job's tasks give.
    pub fn gives(&self, outcome: &Outcome) -> bool {
        matches!(
            (self, outcome),
            (Self::Search(_), Outcome::Value(_))
                | (Self::Arena(_), Outcome::Game(_))
                | (Self::SelfPlay(..), Outcome::Episode(_))
        )
    }
}

impl Outcome {
    /// The value, if this is one.
    pub fn into_value(self) -> Option<Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    /// The record, if this is one.
    pub fn into_record(self) -> Option<Record> {
        if let Self::Game(record) = self { Some(record) } else { None }
    }

    /// The episode, if this is one.
    pub fn into_episode(self) -> Option<Episode> {
        if let Self::Episode(episode) = self { Some(episode) } else { None }
    }

    /// Whether both are the same result. The time taken does not count.
    pub fn agrees_with(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Game(own), Self::Game(other)) => {
                *own == Record { cpu_seconds: own.cpu_seconds, ..other.clone() }
            }
            _ => self == other,
        }
    }
}

/// One thread's working memory for tasks.
pub(super) struct Runner {
    kernel: Kernel,
    searcher: Option<Searcher>,
    self_play: Option<SelfPlay>,
}

impl Runner {
    pub(super) fn new(kernel: Kernel) -> Self {
        Self { kernel, searcher: None, self_play: None }
    }

    /// A task of the wrong kind for its job gives nothing, as a stopped one does.
    pub(super) fn run(
        &mut self,
        job: &Job,
        task: &Task,
        table: &Table,
        pulse: &mut Pulse<'_>,
    ) -> Result<Outcome, Stopped> {
        pulse()?;
        match (job, task) {
            (Job::Search(goal), Task::Node(node)) => {
                let searcher = self.searcher.get_or_insert_with(|| Searcher::new(self.kernel));
                searcher.evaluate(goal, node, table, pulse).map(Outcome::Value)
            }
            (Job::Arena(player), Task::Game(deal)) => {
                player.play(deal, self.kernel, pulse).map(Outcome::Game)
            }
            (Job::SelfPlay(network, rules), Task::Episode(seed)) => {
                let player = self.self_play.get_or_insert_with(|| SelfPlay::new(self.kernel));
                Ok(Outcome::Episode(player.play(network, *rules, *seed)))
            }
            _ => Err(Stopped),
        }
    }
}
