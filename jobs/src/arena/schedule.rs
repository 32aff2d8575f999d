//! Plays an arena's games a batch at a time, and saves them after each.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use drop7_arena::tournament::{BadResults, Record, Setup, Shard};
use drop7_arena::{GameError, Results};
use drop7_core::{Deal, Script, Stop};
use tracing::{info, warn};
use web_time::Instant;

use super::Runner;
use crate::{Author, PROGRESS_LOG, RunError, SIGNATURE};

/// Threads idle at the end of a batch, so it should be long, but a stop loses it. Keeping its
/// finished games would not do: short games finish first, and would pull the mean down.
const BATCH_TIME: Duration = Duration::from_secs(15);

/// Why the games stopped.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    /// The file of results cannot be used.
    #[error(transparent)]
    File(#[from] BadResults),
    /// The games could not be run.
    #[error(transparent)]
    Run(#[from] RunError),
    /// The engine with this command failed.
    #[error("the engine `{0}` {1}")]
    Program(String, GameError),
}

/// The games to play, whoever plays them.
#[derive(Clone, Debug)]
pub struct Schedule<'a> {
    /// Game n has this seed plus n, unless it has a script.
    pub seed: u64,
    /// Games in all shards together.
    pub games: u64,
    /// The scripts of the first games.
    pub scripts: Vec<Arc<Script>>,
    /// The games to play here.
    pub shard: Shard,
    /// The file that keeps them. Other shards may share it.
    pub save: Option<&'a Path>,
}

impl Schedule<'_> {
    /// Plays the games of one or two players that are not saved yet. `watch` hears how many of how
    /// many are done. A raised `stop` is no error: the results then hold the whole batches.
    pub fn play(
        &self,
        runners: &mut [Box<dyn Runner>],
        stop: &Stop,
        watch: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<Results, PlayError> {
        let mut setups = runners.iter().map(|runner| Setup {
            player: runner.name(),
            signature: format!("{SIGNATURE:016x}{}", runner.version().unwrap_or_default()),
            seed: self.seed,
            planned: self.games,
        });
        let mut results = Results::new(setups.next().expect("there is a player"), setups.next());
        // This also shows an unwritable folder now, and not after the first batch.
        self.keep(&mut results, &[])?;
        for (player, runner) in runners.iter_mut().enumerate() {
            if runner.version().is_some() {
                self.check_unchanged(&mut **runner, results.player(player), stop)?;
            }
        }
        let mut authors = BTreeMap::new();
        // A ban in the second player's games may spoil some of the first's.
        while let Some(player) = (0..runners.len())
            .find(|&player| !results.player(player).unplayed(self.shard).is_empty())
        {
            match self.play_one(
                &mut *runners[player],
                player,
                &mut results,
                &mut authors,
                stop,
                watch,
            ) {
                Err(PlayError::Run(RunError::Stopped)) => break,
                played => played?,
            }
        }
        Ok(results.with_players(runners.len()))
    }

    /// A program can change through files that its command does not name, so it plays some of its
    /// saved games again before the rest are believed.
    fn check_unchanged(
        &self,
        runner: &mut dyn Runner,
        saved: &Results,
        stop: &Stop,
    ) -> Result<(), PlayError> {
        const REPLAYED: usize = 8;
        let sample = || saved.records().iter().take(REPLAYED);
        let deals = Vec::from_iter(sample().map(|(&game, _)| self.deal(game)));
        let played = runner.play(&deals, stop, &|_| {})?;
        let is_same = |((_, saved), (_, now)): ((_, &Record), &(_, Record))| {
            saved.score == now.score && now.columns.starts_with(&saved.columns)
        };
        if sample().zip(&played).all(is_same) {
            return Ok(());
        }
        Err(BadResults::ProgramChanged(self.save.map(Path::to_owned).unwrap_or_default()).into())
    }

    /// Ends early if games had to be withdrawn.
    fn play_one(
        &self,
        runner: &mut dyn Runner,
        player: usize,
        results: &mut Results,
        authors: &mut BTreeMap<(usize, u64), Author>,
        stop: &Stop,
        watch: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<(), PlayError> {
        let games = results.player(player).unplayed(self.shard);
        let mut done = 0;
        let total = games.len();
        let mut games_a_thread = 2;
        info!(player = %runner.name(), games = total, "playing");
        while done < total {
            let started = Instant::now();
            let batch = &games[done..total.min(done + games_a_thread * runner.threads().max(2))];
            let deals: Vec<Deal> = batch.iter().map(|&game| self.deal(game)).collect();
            let played = runner
                .play(&deals, stop, &|now| watch(done + now, total))
                .map(|records| {
                    for (&game, (author, record)) in batch.iter().zip(records) {
                        results.player(player).insert(game, record);
                        authors.insert((player, game), author);
                    }
                    done += batch.len();
                });
            let spoiled = Vec::from_iter(
                authors
                    .extract_if(.., |_, author| runner.is_banned(*author))
                    .map(|(game, _)| game),
            );
            self.keep(results, &spoiled)?;
            if matches!(played, Err(PlayError::Run(RunError::Stopped))) {
                warn!("interrupted after {done} of {total} games");
            }
            played?;
            if !spoiled.is_empty() {
                warn!(
                    games = spoiled.len(),
                    "playing the dropped worker's games again"
                );
                break;
            }
            info!(target: PROGRESS_LOG, done, total, "games played");
            if started.elapsed() < BATCH_TIME {
                games_a_thread *= 2;
            }
        }
        Ok(())
    }

    fn keep(&self, results: &mut Results, spoiled: &[(usize, u64)]) -> Result<(), BadResults> {
        results.withdraw(spoiled);
        self.save.map_or(Ok(()), |path| {
            results.synchronise(path, self.shard, spoiled)
        })
    }

    pub(crate) fn deal(&self, game: u64) -> Deal {
        let script = self.scripts.get(game as usize).cloned();
        script.map_or(Deal::Seeded(self.seed.wrapping_add(game)), Deal::Scripted)
    }
}
