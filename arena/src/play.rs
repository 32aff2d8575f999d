//! Spreads games over a crew, a stretch at a time, and saves them after each.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_coordinator::{Crew, Halt, PROGRESS_LOG, Stop, Until};
use drop7_core::arena::Player;
use drop7_core::storage::{Document, StorageError};
use drop7_core::work::{Job, Outcome, Task};
use drop7_core::{Deal, Script};
use tracing::{info, warn};

use crate::{BadResults, Results, Setup, Shard};

/// Threads idle at the end of a stretch, so it should be long, but a stop loses it. Keeping its
/// finished games would not do: short games finish first, and would pull the mean down.
const STRETCH: Duration = Duration::from_secs(15);

/// Why the games stopped.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The file that they were to resume from cannot be used.
    #[error(transparent)]
    Resume(#[from] BadResults),
    /// They could not be run.
    #[error(transparent)]
    Halt(Halt),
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
    /// A raised `stop` is no error: the results then hold the whole stretches.
    pub fn play(
        &self,
        player: &Player,
        save: Option<&Path>,
        crew: &mut Crew,
        stop: &Stop,
        watch: &dyn Fn(usize, usize),
    ) -> Result<Results, PlayError> {
        let mut results = Results::new(Setup::new(player, self.seed, self.games));
        if let Some(path) = save.filter(|path| path.exists()) {
            results.merge_file(path)?;
        }
        let keep = |results: &Results| save.map_or(Ok(()), |path| results.save(path));
        // An unwritable folder should show now, not after the first stretch.
        keep(&results)?;
        let (games, job) = (results.unplayed(self.shard), Arc::new(Job::Arena(player.clone())));
        let (mut done, total, mut games_a_thread) = (0, games.len(), 2);
        info!(%player, games = total, "playing");
        while done < total {
            let started = Instant::now();
            let stretch = &games[done..total.min(done + games_a_thread * crew.threads().max(2))];
            let tasks: Vec<Task> =
                stretch.iter().map(|&game| Task::Game(self.deal(game))).collect();
            let until = Until { stop, deadline: None };
            let outcomes =
                match crew.run(&job, &tasks, until, &mut |now| watch(done + now.done, total)) {
                    Ok(outcomes) => outcomes,
                    Err(Halt::Stopped) => {
                        warn!("interrupted after {done} of {total} games");
                        break;
                    }
                    Err(halt) => return Err(PlayError::Halt(halt)),
                };
            let records = outcomes.into_iter().filter_map(Outcome::into_record);
            results.records.extend(stretch.iter().copied().zip(records));
            done += stretch.len();
            keep(&results)?;
            info!(target: PROGRESS_LOG, done, total, "games played");
            if started.elapsed() < STRETCH {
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
