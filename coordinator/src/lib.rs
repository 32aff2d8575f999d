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
mod cluster;
mod dispatch;
mod error;
mod fleet;
mod progress;
mod scheduler;
mod search_job;
mod stop;
mod window;

pub use adviser::{Adviser, Answer, Update};
pub use cluster::Cluster;
pub use dispatch::Share;
pub use error::{RunError, SolveError};
pub use fleet::{DiscoveryOptions, Profile, WorkerError, WorkerStatus};
pub use progress::Progress;
pub use stop::Stop;

/// What drop7's own crates need to run other kinds of work. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::dispatch::{Author, Dispatcher, Feed, Flow};
    pub use crate::search_job::{SearchJob, SearchOutput, SearchTask};
    pub use crate::stop::Limits;

    /// The `tracing` target of periodic progress lines, which a progress bar replaces.
    pub const PROGRESS_LOG: &str = "drop7::progress";

    /// The `tracing` target of warnings about unusable workers, which a status list replaces.
    pub const UNUSABLE_WORKER_LOG: &str = "drop7::unusable_worker";
}
