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
//!
//! [`dispatch`] runs drop7's other kinds of work. It may change in any release.

mod adviser;
mod batch;
mod cluster;
pub mod dispatch;
mod error;
mod fleet;
pub mod log_targets;
mod progress;
mod scheduler;
mod stop;
mod window;

pub use adviser::{Adviser, Answer, ColumnProgress, MachineProgress, Snapshot, Update};
pub use batch::{Answers, Batch, BatchError, Question};
pub use cluster::Cluster;
pub use dispatch::Share;
pub use error::{RunError, SolveError};
pub use fleet::{DiscoveryOptions, Profile, WorkerError, WorkerStatus};
pub use progress::Progress;
pub use stop::Stop;
