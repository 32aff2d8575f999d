//! Plays a batch of games: built-in players on the cluster, and engines on this machine.

use std::path::Path;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use drop7_core::{Deal, Kernel, Stop};
use drop7_jobs::{Author, Executor, Limits, RunError};
use drop7_text::printable;
use parking_lot::Mutex;

use crate::conditions::Conditions;
use crate::d7p::engine::{Engine, EngineCommand};
use crate::game::{GameError, Record, play_game};
use crate::job::ArenaJob;
use crate::schedule::PlayError;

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

/// Plays an engine's games, with a copy of it for each thread. Workers are never sent a command.
pub struct EngineRunner {
    command: EngineCommand,
    conditions: Conditions,
    kernel: Kernel,
    threads: usize,
    /// Those that are running and between games.
    idle: Mutex<Vec<Engine>>,
}

impl EngineRunner {
    /// Starts nothing yet.
    pub fn new(
        command: EngineCommand,
        conditions: Conditions,
        kernel: Kernel,
        threads: usize,
    ) -> Self {
        Self {
            command,
            conditions,
            kernel,
            threads: threads.max(1),
            idle: Mutex::default(),
        }
    }

    fn play_one(&self, deal: &Deal, stop: &Stop) -> Result<Record, GameError> {
        let idle = self.idle.lock().pop();
        let mut engine = idle
            .map_or_else(|| Engine::start(&self.command, stop), Ok)
            .map_err(GameError::Player)?;
        let meter = self.conditions.meter(self.kernel);
        let mut record = play_game(
            &mut engine,
            self.conditions.game(deal),
            meter,
            drop7_core::stopwatch::thinking_time,
        )?;
        engine.check_in_step().map_err(GameError::Player)?;
        record.cpu_seconds = engine.thought.as_secs_f64();
        self.idle.lock().push(engine);
        Ok(record)
    }
}

impl Runner for EngineRunner {
    fn name(&self) -> String {
        self.conditions
            .name(&format!("--engine {:?}", self.command.words.join(" ")))
    }

    /// The checksum of the files that its command names, or nothing if it names none.
    fn version(&self) -> Option<String> {
        const MOST_BYTES: usize = 1 << 30;
        let paths = self
            .command
            .words
            .iter()
            .map(Path::new)
            .filter(|path| path.is_file());
        let files = paths.filter_map(|path| drop7_storage::read(path, MOST_BYTES).ok());
        Some(
            files
                .map(|bytes| format!("-{:08x}", crc32fast::hash(&bytes)))
                .collect(),
        )
    }

    fn threads(&self) -> usize {
        self.threads
    }

    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError> {
        let done = AtomicUsize::new(0);
        let failure = OnceLock::new();
        let deals = deals.iter().take_while(|_| failure.get().is_none());
        let records = drop7_learning::threads::map(self.threads, deals, |deal| {
            let record = self
                .play_one(deal, stop)
                .map_err(|error| failure.set(error));
            watch(done.fetch_add(1, Relaxed) + 1);
            Some((Author::default(), record.ok()?))
        });
        match failure.into_inner() {
            Some(_) if stop.is_raised() => Err(RunError::Stopped.into()),
            Some(error) => Err(PlayError::Engine(
                printable(&self.command.words.join(" "), 200),
                error,
            )),
            None => Ok(records.into_iter().flatten().collect()),
        }
    }
}
