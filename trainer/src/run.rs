//! A training run and its two files: the network, and the checkpoint beside it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use drop7_coordinator::internal::Dispatcher;
use drop7_coordinator::{RunError, Stop};
use drop7_core::network::{BadNetwork, Network};
use drop7_storage::{self as storage, StorageError};
use tracing::{debug, info};

use crate::checkpoint::{BadCheckpoint, MAX_CHECKPOINT_BYTES};
use crate::training::Training;
use crate::{Plan, Progress, SelfPlayJob};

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
    OtherPlan(PathBuf, Plan),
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
    out: PathBuf,
    checkpoint: PathBuf,
    /// The network's [gain](Network::gain). It starts as that of the network that the run is from.
    pub gain: f64,
    /// The most work that a crash may lose.
    pub save_every: Duration,
}

impl Run {
    /// Resumes the run that writes `out`. If there is none, starts one from the weights of `from`,
    /// a network or a checkpoint, or else from random ones.
    pub fn open(plan: Plan, out: &Path, from: Option<&Path>) -> Result<Self, BadRun> {
        let checkpoint = out.with_added_extension("checkpoint");
        let (training, gain) = if checkpoint.exists() {
            let (training, _) = load(&checkpoint, plan)?;
            if training.plan() != plan {
                return Err(BadRun::OtherPlan(checkpoint, training.plan()));
            }
            info!(moves = training.progress().moves, "resuming");
            (training, load(out, plan).map_or(1.0, |(_, gain)| gain))
        } else if out.is_file() {
            return Err(BadRun::Taken(out.into()));
        } else if let Some(from) = from {
            let (training, gain) = load(from, plan)?;
            (training.replan(plan), gain)
        } else {
            (Training::new(plan), 1.0)
        };
        Ok(Self { training, out: out.into(), checkpoint, gain, save_every: Duration::MAX })
    }

    /// How far it has got.
    pub fn progress(&self) -> &Progress {
        self.training.progress()
    }

    /// Whether all the planned moves have been played.
    pub fn is_finished(&self) -> bool {
        self.progress().moves >= self.training.plan().moves
    }

    /// Trains until the plan is done, `time` has passed or `stop` is raised, and saves.
    /// `watch` hears of each round.
    pub fn train(
        &mut self,
        dispatcher: &mut Dispatcher<SelfPlayJob>,
        stop: &Stop,
        time: Option<Duration>,
        watch: &mut dyn FnMut(&Progress),
    ) -> Result<(), TrainError> {
        // An unwritable folder should show now, not after hours.
        self.save()?;
        let (started, mut saved, mut played) = (Instant::now(), Instant::now(), Ok(()));
        let has_time = || time.is_none_or(|time| started.elapsed() < time);
        while played.is_ok() && !self.is_finished() && has_time() {
            played = self.training.round_on(dispatcher, stop);
            watch(self.progress());
            if saved.elapsed() > self.save_every {
                self.save()?;
                saved = Instant::now();
            }
        }
        self.save()?;
        match played {
            Ok(()) | Err(RunError::Stopped) => Ok(()),
            Err(error) => Err(TrainError::Run(error)),
        }
    }

    fn save(&self) -> Result<(), StorageError> {
        storage::write(&self.checkpoint, &self.training.checkpoint())?;
        storage::write(&self.out, self.training.network().with_gain(self.gain).as_bytes())?;
        debug!(moves = self.progress().moves, "saved");
        Ok(())
    }
}

/// Reads a checkpoint, or a network to go on from under `plan`. Only a network has a gain.
fn load(path: &Path, plan: Plan) -> Result<(Training, f64), BadRun> {
    let bytes = storage::read(path, MAX_CHECKPOINT_BYTES)?;
    match Network::from_bytes(&bytes) {
        Ok(network) => Ok((Training::refine(&network, plan), network.gain())),
        Err(BadNetwork::Foreign) => match Training::resume(&bytes) {
            Ok(training) => Ok((training, 1.0)),
            Err(error) => Err(BadRun::Checkpoint(path.into(), error)),
        },
        Err(error) => Err(BadRun::Network(path.into(), error)),
    }
}
