//! Finds workers, splits work among them and the local threads, and combines what comes back.
//!
//! ```
//! use drop7_coordinator::{Adviser, Cluster, DiscoveryOptions, Stop};
//! use drop7_core::search::{Objective, Settings, Table};
//! use drop7_core::{Clock, Kernel, Mode, Position};
//!
//! let board = "..55.../.1*266./*XXX***/XXXXXXX".parse()?;
//! let clock = Clock::new(Mode::Hardcore, 1, Some(2))?;
//! let position = Position::new(board, "4".parse()?, clock, Mode::Hardcore.into())?;
//! let cluster = Cluster::start(2, Kernel::best(), Table::DEFAULT_BYTES, DiscoveryOptions::default())?;
//! let settings = Settings::new(Objective::Points);
//! let answer = Adviser::new(&cluster).solve(&position, &settings, &Stop::default(), &mut |_| {})?;
//! assert!(answer.advice.best_value() > 17_000.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adviser;
mod batch;
mod cluster;
mod dispatch;
mod error;
mod fleet;
pub mod household;
pub mod log_targets;
mod scheduler;
mod window;

pub use adviser::{
    Adviser, Answer, ClockAdvice, ColumnProgress, MachineProgress, Snapshot, Update,
};
pub use batch::{Answers, Batch, BatchError, Question};
pub use cluster::Cluster;
pub use drop7_core::Stop;
pub use drop7_jobs::{Progress, RunError, Share};
pub use error::SolveError;
pub use fleet::{DiscoveryOptions, Profile, WorkerError, WorkerStatus};
