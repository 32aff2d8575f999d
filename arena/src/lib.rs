//! Many whole games: playing them on a cluster, their file, their statistics and their charts.

mod histogram;
mod play;
mod results;
mod summary;

pub use histogram::Histogram;
pub use play::{PlayError, play};
pub use results::{BadResults, BadShard, MAX_GAMES, Results, Setup, Shard};
pub use summary::{Calibration, Comparison, Estimate, Summary};
