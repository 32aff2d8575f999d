//! Finds workers, splits work among them and the local threads, and combines what comes back.
//!
//! ```
//! use drop7_coordinator::{Adviser, Cluster, Reach, Stop};
//! use drop7_core::search::{Objective, Settings, Table};
//! use drop7_core::{Clock, Kernel, Mode, Position};
//!
//! let board = "..55.../.1*266./*XXX***/XXXXXXX".parse()?;
//! let clock = Clock::new(Mode::Hardcore, 1, Some(2))?;
//! let position = Position::new(board, "4".parse()?, clock, Mode::Hardcore.into())?;
//! let cluster = Cluster::start(2, Kernel::best(), Table::DEFAULT_BYTES, Reach::default())?;
//! let settings = Settings::new(Objective::Points);
//! let answer = Adviser::new(&cluster).solve(&position, &settings, &Stop::default(), &mut |_| {})?;
//! assert!(answer.advice.best_value() > 17_000.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod adviser;
mod cluster;
mod crew;
mod fleet;
mod hand;
mod ledger;
mod link;
mod progress;
mod scheduler;
mod stop;

pub use adviser::{Adviser, Answer, SolveError, Update};
pub use cluster::Cluster;
pub use crew::Halt;
pub use fleet::{Profile, Reach, Trouble, WorkerStatus};
pub use ledger::Share;
pub use progress::Progress;
pub use stop::Stop;
#[doc(hidden)]
pub use {crew::Crew, stop::Until};

/// The `tracing` target of periodic progress lines, which a progress bar replaces.
#[doc(hidden)]
pub const PROGRESS_LOG: &str = "drop7::progress";

/// The `tracing` target of warnings about unusable workers, which a status list replaces.
#[doc(hidden)]
pub const TROUBLE_LOG: &str = "drop7::trouble";
