//! Plays a batch of one player's games.

use std::sync::Arc;

use drop7_arena::tournament::Record;
use drop7_core::{Deal, Stop};

use super::{ArenaJob, PlayError};
use crate::{Author, Executor, Limits};

/// One player, and the means to play its games.
pub trait Runner {
    /// The player's name in saved results.
    fn name(&self) -> String;

    /// For a player that can change under the same name, what tells its versions apart as far as
    /// can be seen.
    fn version(&self) -> Option<String> {
        None
    }

    /// How many games it plays at once.
    fn threads(&self) -> usize;

    /// Plays each deal. `watch` hears how many are done.
    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError>;

    /// Whether that machine's games must be played again.
    fn is_banned(&self, _: Author) -> bool {
        false
    }
}

/// Plays a built-in player's games on a cluster.
pub struct ClusterRunner {
    job: Arc<ArenaJob>,
    executor: Box<dyn Executor<ArenaJob>>,
}

impl ClusterRunner {
    /// Plays nothing yet.
    pub fn new(job: ArenaJob, executor: impl Executor<ArenaJob> + 'static) -> Self {
        Self {
            job: Arc::new(job),
            executor: Box::new(executor),
        }
    }
}

impl Runner for ClusterRunner {
    fn name(&self) -> String {
        self.job.name()
    }

    fn threads(&self) -> usize {
        self.executor.threads()
    }

    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError> {
        let limits = Limits::new(stop, None);
        Ok(self
            .executor
            .run(&self.job, deals, limits, &mut |progress| {
                watch(progress.done)
            })?)
    }

    fn is_banned(&self, author: Author) -> bool {
        self.executor.is_banned(author)
    }
}
