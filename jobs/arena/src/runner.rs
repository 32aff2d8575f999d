//! Plays a batch of games: built-in players on the cluster, and engines on this machine.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use drop7_coordinator::dispatch::{Author, Dispatcher, Limits};
use drop7_coordinator::{Cluster, RunError, Stop};
use drop7_core::{Deal, Kernel};
use drop7_text::printable;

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
    dispatcher: Dispatcher<ArenaJob>,
}

impl ClusterRunner {
    /// Starts to connect.
    pub fn new(job: ArenaJob, cluster: &Cluster) -> Self {
        Self { job: Arc::new(job), dispatcher: Dispatcher::new(cluster) }
    }
}

impl Runner for ClusterRunner {
    fn name(&self) -> String {
        self.job.name()
    }

    fn threads(&self) -> usize {
        self.dispatcher.threads()
    }

    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError> {
        let limits = Limits { stop, deadline: None };
        Ok(self.dispatcher.run(&self.job, deals, limits, &mut |progress| watch(progress.done))?)
    }

    fn is_banned(&self, author: Author) -> bool {
        self.dispatcher.is_banned(author)
    }
}

/// Plays an engine's games, with a copy of it for each thread. Workers are never sent a command.
pub struct EngineRunner {
    command: EngineCommand,
    conditions: Conditions,
    kernel: Kernel,
    engines: Vec<Option<Engine>>,
}

impl EngineRunner {
    /// Starts nothing yet.
    pub fn new(command: EngineCommand, conditions: Conditions, cluster: &Cluster) -> Self {
        let engines = (0..cluster.local_threads().max(1)).map(|_| None).collect();
        Self { command, conditions, kernel: cluster.kernel(), engines }
    }
}

impl Runner for EngineRunner {
    fn name(&self) -> String {
        self.conditions.name(&format!("--engine {:?}", self.command.words.join(" ")))
    }

    /// The checksum of the files that its command names, or nothing if it names none.
    fn version(&self) -> Option<String> {
        const MOST_BYTES: usize = 1 << 30;
        let paths = self.command.words.iter().map(Path::new).filter(|path| path.is_file());
        let files = paths.filter_map(|path| drop7_storage::read(path, MOST_BYTES).ok());
        Some(files.map(|bytes| format!("-{:08x}", crc32fast::hash(&bytes))).collect())
    }

    fn threads(&self) -> usize {
        self.engines.len()
    }

    fn play(
        &mut self,
        deals: &[Deal],
        stop: &Stop,
        watch: &(dyn Fn(usize) + Sync),
    ) -> Result<Vec<(Author, Record)>, PlayError> {
        let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
        let (records, failure) = (parking_lot::Mutex::new(Vec::new()), std::sync::OnceLock::new());
        let play = |engine: &mut Option<Engine>, deal: &Deal| {
            let engine = match engine {
                Some(engine) => engine,
                None => {
                    engine.insert(Engine::start(&self.command, stop).map_err(GameError::Player)?)
                }
            };
            let record =
                play_game(engine, self.conditions.game(deal), self.conditions.meter(self.kernel))?;
            engine.check_in_step().map_err(GameError::Player)?;
            Ok::<_, GameError>(Record { cpu_seconds: engine.thought.as_secs_f64(), ..record })
        };
        let play_share = |engine: &mut Option<Engine>| {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            for number in
                numbers.take_while(|&number| number < deals.len() && failure.get().is_none())
            {
                match play(engine, &deals[number]) {
                    Ok(record) => records.lock().push((number, record)),
                    Err(error) => drop(failure.set(error)),
                }
                watch(done.fetch_add(1, Relaxed) + 1);
            }
        };
        std::thread::scope(|scope| {
            for engine in &mut self.engines {
                scope.spawn(|| play_share(engine));
            }
        });
        match failure.into_inner() {
            Some(_) if stop.is_raised() => Err(RunError::Stopped.into()),
            Some(error) => {
                Err(PlayError::Engine(printable(&self.command.words.join(" "), 200), error))
            }
            None => {
                let mut records = records.into_inner();
                records.sort_by_key(|&(number, _)| number);
                Ok(records.into_iter().map(|(_, record)| (Author::default(), record)).collect())
            }
        }
    }
}
