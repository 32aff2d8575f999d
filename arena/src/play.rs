//! Spreads games over a crew, a stretch at a time, so that finished games are never lost.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_coordinator::{Crew, Halt, PROGRESS_LOG, Stop};
use drop7_core::Deal;
use drop7_core::arena::Player;
use drop7_core::storage::StorageError;
use drop7_core::work::{Job, Outcome, Task};

use crate::Results;

/// Threads idle at the end of a stretch, so a stretch should be long. A stop loses it, so not too long.
const STRETCH: Duration = Duration::from_secs(30);

/// Why the games stopped.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// They could not be run.
    #[error(transparent)]
    Halt(Halt),
    /// They could not be kept.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

type Keep<'a> = dyn FnMut(&Results) -> Result<(), StorageError> + 'a;

/// Plays `games` into `results`. `watch` hears how many are done, and `keep` gets the results
/// after each stretch. A raised `stop` is no error: the results then hold the whole stretches.
pub fn play(
    results: &mut Results,
    player: &Player,
    games: &[u64],
    deal: impl Fn(u64) -> Deal,
    (crew, stop): (&mut Crew, &Stop),
    (watch, keep): (&mut dyn FnMut(usize), &mut Keep<'_>),
) -> Result<(), PlayError> {
    let job = Arc::new(Job::Arena(player.clone()));
    let (mut done, mut games_a_thread) = (0, 8);
    while done < games.len() {
        let started = Instant::now();
        let stretch = &games[done..games.len().min(done + games_a_thread * crew.threads().max(2))];
        let tasks: Vec<Task> = stretch.iter().map(|&game| Task::Game(deal(game))).collect();
        match crew.run(&job, &tasks, (stop, None), &mut |progress| watch(done + progress.done)) {
            Ok(outcomes) => results.records.extend(
                stretch.iter().copied().zip(outcomes.into_iter().filter_map(Outcome::into_record)),
            ),
            Err(Halt::Stopped) => break,
            Err(halt) => return Err(PlayError::Halt(halt)),
        }
        done += stretch.len();
        keep(results)?;
        tracing::info!(target: PROGRESS_LOG, done, total = games.len(), "games played");
        if started.elapsed() < STRETCH {
            games_a_thread *= 2;
        }
    }
    Ok(())
}
