//! A training run and its two files: the network, and the checkpoint beside it.

use std::path::{Path, PathBuf};
use std::time::Duration;

use drop7_core::network::{BadNetwork, Features, Network, Shape};
use drop7_core::{Kernel, Stop};
use drop7_storage::{self as storage, Claim, FileKind, StorageError};
use tracing::{debug, info, warn};
use web_time::Instant;

use super::checkpoint::{self, BadCheckpoint, MAX_CHECKPOINT_BYTES};
use super::learner::Learner;
use super::model::Model;
use super::rollback::Snapshots;
use super::training::Training;
use super::{Progress, Recipe, SelfPlayJob};
use crate::{Executor, Limits, RunError};

const NETWORK: FileKind = FileKind {
    name: "drop7 network",
    magic: b"drop7net",
    is_private: false,
};
const CHECKPOINT: FileKind = FileKind {
    name: "drop7 checkpoint",
    magic: checkpoint::MAGIC.as_bytes(),
    is_private: false,
};
/// How long past its time a run waits for its last round. A resumed run plays that round again.
const LAST_ROUND_GRACE: Duration = Duration::from_secs(1);
/// The most points that a new network can expect, unless it is told otherwise.
const CEILING: u32 = 1 << 20;

/// The network that a new run starts with.
#[derive(Clone, Copy, Debug, Default)]
pub struct Start<'a> {
    /// A network or a checkpoint to take the weights of. Without one they are random.
    pub from: Option<&'a Path>,
    /// The units of a column, if it is to grow to that many.
    pub width: Option<usize>,
    /// The units of the hidden layer, likewise.
    pub hidden: Option<usize>,
    /// Whether it is to see whole chains, if it does not yet.
    pub chains: bool,
    /// The most points that it can expect.
    pub ceiling: Option<u32>,
}

impl Start<'_> {
    fn shape(&self, least: Shape) -> Result<Shape, BadRun> {
        let width = self.width.unwrap_or(least.width());
        let hidden = self.hidden.unwrap_or(least.hidden());
        let features = if self.chains {
            Features::Chains
        } else {
            least.features()
        };
        Shape::new(features, width, hidden, least.narrow())
            .filter(|_| width >= least.width() && hidden >= least.hidden())
            .ok_or(BadRun::Shape(least.width(), least.hidden()))
    }
}

/// Why a run cannot start from the files that are there.
#[derive(Debug, thiserror::Error)]
pub enum BadRun {
    /// One cannot be read.
    #[error(transparent)]
    Storage(#[from] StorageError),
    /// The network to start from is unusable.
    #[error("{0:?}: {1}")]
    Network(PathBuf, BadNetwork),
    /// The checkpoint is unusable.
    #[error("{0:?}: {1}")]
    Checkpoint(PathBuf, BadCheckpoint),
    /// The checkpoint is another run's.
    #[error("{0:?} is a run with {1}; give those to resume it, or another --out")]
    OtherRecipe(PathBuf, String),
    /// No network has that shape, or the one to start from would have to shrink.
    #[error("--width and --hidden are 64, 128, 192 or 256, and here at least {0} and {1}")]
    Shape(usize, usize),
    /// The run would overwrite a file that it did not make.
    #[error("{0:?} exists, and has no checkpoint to resume; choose another --out, or delete it")]
    Taken(PathBuf),
}

/// Why a run broke off.
#[derive(Debug, thiserror::Error)]
pub enum TrainError {
    /// Its games could not be played. It was saved first.
    #[error(transparent)]
    Run(RunError),
    /// It could not be saved.
    #[error(transparent)]
    Storage(#[from] StorageError),
}

/// A run that saves itself as it goes.
pub struct Run {
    training: Training,
    kernel: Kernel,
    out: Claim,
    checkpoint: Claim,
    /// The network's [gain](Network::gain). It starts as that of the network that the run is from.
    pub gain: f64,
    /// The most work that a crash may lose.
    pub save_every: Duration,
    /// The learner's threads. Their number changes no weight.
    pub threads: usize,
}

impl Run {
    /// Resumes the run that writes `out`. If there is none, starts one.
    pub fn open(
        recipe: Recipe,
        out: &Path,
        start: Start<'_>,
        kernel: Kernel,
    ) -> Result<Self, BadRun> {
        let checkpoint = out.with_added_extension("checkpoint");
        let claims = [Claim::take(out, false)?, Claim::take(&checkpoint, false)?];
        let fresh = |learner| Training {
            recipe,
            progress: Progress::default(),
            learner,
            unfinished: Default::default(),
            totals: Default::default(),
        };
        let (training, gain) = if checkpoint.exists() {
            let saved = load_checkpoint(&checkpoint)?;
            let Model { shape, ceiling, .. } = saved.learner.model;
            let is_same_ceiling = start.ceiling.is_none_or(|given| given == ceiling);
            if saved.recipe != recipe || start.shape(shape)? != shape || !is_same_ceiling {
                let flags = format!(
                    "{} --width {} --hidden {} --ceiling {ceiling}{}",
                    saved.recipe,
                    shape.width(),
                    shape.hidden(),
                    if shape.sees_chains() { " --chains" } else { "" }
                );
                return Err(BadRun::OtherRecipe(checkpoint, flags));
            }
            info!(moves = saved.progress.moves, "resuming");
            (saved, load_weights(out).map_or(1.0, |(_, gain)| gain))
        } else if out.is_file() {
            return Err(BadRun::Taken(out.into()));
        } else if let Some(from) = start.from {
            let (learner, gain) = load_weights(from)?;
            let shape = start.shape(learner.model.shape)?;
            (
                fresh(learner.restarted(shape, start.ceiling, recipe.seed)),
                gain,
            )
        } else {
            let shape = start.shape(Shape::VERSION_1.upgraded())?;
            let model = Model::random(shape, start.ceiling.unwrap_or(CEILING), recipe.seed);
            (fresh(Learner::new(model)), 1.0)
        };
        NETWORK.check(out)?;
        let [out, checkpoint] = claims;
        Ok(Self {
            training,
            kernel,
            out,
            checkpoint,
            gain,
            save_every: Duration::MAX,
            threads: 1,
        })
    }

    /// The moves a second that the learner could keep up with, by its speed so far.
    pub fn capacity(&self) -> f64 {
        self.training.totals.capacity()
    }

    /// How far it has got.
    pub fn progress(&self) -> &Progress {
        &self.training.progress
    }

    /// Whether all the planned moves have been played.
    pub fn is_finished(&self) -> bool {
        self.progress().moves >= self.training.recipe.moves
    }

    /// Trains until the recipe is done, `time` has passed or `stop` is raised, and saves.
    /// `watch` hears of each round.
    pub fn train(
        &mut self,
        executor: &mut dyn Executor<SelfPlayJob>,
        stop: &Stop,
        time: Option<Duration>,
        watch: &mut dyn FnMut(&Progress),
    ) -> Result<(), TrainError> {
        // An unwritable folder should show now, not after hours.
        self.save()?;
        let started = Instant::now();
        let mut saved = Instant::now();
        let mut played = Ok(());
        let mut snapshots = Snapshots::default();
        let has_time = || time.is_none_or(|time| started.elapsed() < time);
        let deadline = time.map(|time| started + time + LAST_ROUND_GRACE);
        let limits = Limits::new(stop, deadline);
        while played.is_ok() && !self.is_finished() && has_time() {
            played = self
                .training
                .play_round(executor, limits, self.threads, self.kernel)
                .map(|episodes| {
                    snapshots.prepare(&self.training, episodes.iter().map(|&(author, _)| author));
                    self.training.end_round(episodes);
                });
            if let Some(clean) = snapshots.roll_back(|author| executor.is_banned(author)) {
                warn!(
                    moves = clean.progress.moves,
                    "going back to before the dropped worker's first game"
                );
                self.training = clean;
            }
            watch(self.progress());
            if saved.elapsed() > self.save_every {
                self.save()?;
                saved = Instant::now();
            }
        }
        self.save()?;
        match played {
            Ok(()) | Err(RunError::Stopped | RunError::Deadline) => Ok(()),
            Err(error) => Err(TrainError::Run(error)),
        }
    }

    fn save(&mut self) -> Result<(), StorageError> {
        self.checkpoint.write(CHECKPOINT, |file| {
            file.write_all(&checkpoint::encode(&mut self.training))
        })?;
        let network = self.training.network(self.kernel).with_gain(self.gain);
        self.out
            .write(NETWORK, |file| file.write_all(network.as_bytes()))?;
        debug!(moves = self.progress().moves, "saved");
        Ok(())
    }
}

/// Only a file that starts as a checkpoint does may be as large as one.
fn read_weights(path: &Path) -> Result<Vec<u8>, StorageError> {
    let is_checkpoint = CHECKPOINT.check(path).is_ok();
    storage::read(
        path,
        if is_checkpoint {
            MAX_CHECKPOINT_BYTES
        } else {
            Network::MAX_BYTES
        },
    )
}

fn load_checkpoint(path: &Path) -> Result<Training, BadRun> {
    let bytes = read_weights(path)?;
    checkpoint::decode(&bytes).map_err(|error| BadRun::Checkpoint(path.into(), error))
}

/// Reads a network or a checkpoint. Only a network has a gain.
fn load_weights(path: &Path) -> Result<(Learner, f64), BadRun> {
    let bytes = read_weights(path)?;
    match Network::from_bytes(&bytes) {
        Ok(network) => Ok((Learner::new(Model::of(&network)), network.gain())),
        Err(BadNetwork::Foreign) => match checkpoint::decode(&bytes) {
            Ok(saved) => Ok((saved.learner, 1.0)),
            Err(error) => Err(BadRun::Checkpoint(path.into(), error)),
        },
        Err(error) => Err(BadRun::Network(path.into(), error)),
    }
}
