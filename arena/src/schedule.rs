//! Spreads games over a cluster, a batch at a time, and saves them after each.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_coordinator::internal::{Dispatcher, Limits, PROGRESS_LOG};
use drop7_coordinator::{RunError, Stop};
use drop7_core::{Deal, Script};
use drop7_storage::{Document, StorageError};
use tracing::{info, warn};

use crate::job::ArenaJob;
use crate::results::{BadResults, Results, Setup, Shard};

/// Threads idle at the end of a batch, so it should be long, but a stop loses it. Keeping its
/// finished games would not do: short games finish first, and would pull the mean down.
const BATCH_TIME: Duration = Duration::from_secs(15);

/// Why the games stopped.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The file that they were to resume from cannot be used.
    #[error(transparent)]
    Resume(#[from] BadResults),
    /// They could not be run.
    #[error(transparent)]
    Run(RunError),
    /// They could not be kept.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// The games to play, whoever plays them.
#[derive(Clone, Debug)]
pub struct Schedule {
    /// Game n has this seed plus n, unless it has a script.
    pub seed: u64,
    /// Games in all shards together.
    pub games: u64,
    /// The scripts of the first games.
    pub scripts: Vec<Arc<Script>>,
    /// The games to play here.
    pub shard: Shard,
}

impl Schedule {
    /// Plays the games that `save` does not hold yet. `watch` hears how many of how many are done.
    /// A raised `stop` is no error: the results then hold the whole batches.
    pub fn play(
        &self,
        job: &ArenaJob,
        save: Option<&Path>,
        dispatcher: &mut Dispatcher<ArenaJob>,
        stop: &Stop,
        watch: &dyn Fn(usize, usize),
    ) -> Result<Results, PlayError> {
        let mut results = Results::new(Setup::new(job.name(), self.seed, self.games));
        if let Some(path) = save.filter(|path| path.exists()) {
            results.merge_file(path)?;
        }
        let keep = |results: &Results| save.map_or(Ok(()), |path| results.save(path));
        // An unwritable folder should show now, not after the first batch.
        keep(&results)?;
        let (games, job) = (results.unplayed(self.shard), Arc::new(job.clone()));
        let (mut done, total, mut games_a_thread) = (0, games.len(), 2);
        info!(player = %results.setup.player, games = total, "playing");
        while done < total {
            let started = Instant::now();
            let batch =
                &games[done..total.min(done + games_a_thread * dispatcher.threads().max(2))];
            let tasks: Vec<Deal> = batch.iter().map(|&game| self.deal(game)).collect();
            let limits = Limits { stop, deadline: None };
            let records = match dispatcher
                .run(&job, &tasks, limits, &mut |now| watch(done + now.done, total))
            {
                Ok(records) => records,
                Err(RunError::Stopped) => {
                    warn!("interrupted after {done} of {total} games");
                    break;
                }
                Err(error) => return Err(PlayError::Run(error)),
            };
            results.records.extend(batch.iter().copied().zip(records));
            done += batch.len();
            keep(&results)?;
            info!(target: PROGRESS_LOG, done, total, "games played");
            if started.elapsed() < BATCH_TIME {
                games_a_thread *= 2;
            }
        }
        Ok(results)
    }

    fn deal(&self, game: u64) -> Deal {
        let script = self.scripts.get(game as usize).cloned();
        script.map_or(Deal::Seeded(self.seed.wrapping_add(game)), Deal::Scripted)
    }
}
