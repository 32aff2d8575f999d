//! The parts of an arena that runs on a cluster and is saved. They may change in any release.

pub use crate::conditions::Conditions;
pub use crate::game::{Record, play_game};
pub use crate::histogram::Histogram;
pub use crate::luck::LuckMeter;
pub use crate::results::{BadResults, BadShard, MAX_GAMES, Setup, Shard};
pub use crate::summary::PlayerReport;
