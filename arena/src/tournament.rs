//! Arenas that run on a cluster, are saved, and may set two players against each other. These
//! names may change in any release.

pub use crate::game::Record;
pub use crate::histogram::Histogram;
pub use crate::job::search_flags;
pub use crate::results::{BadResults, BadShard, MAX_GAMES, Setup, Shard};
pub use crate::runner::{ClusterRunner, EngineRunner, Runner};
pub use crate::schedule::{PlayError, Schedule};
pub use crate::trace::{TRACE, write_trace};
