//! Plans whole games whose deal is known, as Sequence mode's is: a beam search, guided by a small
//! network, and shared out as islands.

mod beam;
mod evaluator;
mod features;
mod frontier;
mod guide;
mod job;
mod learner;
mod network;
mod notation;
mod plan;
mod planner;
mod replanning;
pub mod saved;
mod selection;
mod solo;
mod timer;
mod training;

pub use guide::Guide;
pub use job::{Island, PlanJob};
pub use notation::{BadColumns, MAX_PLAN_BYTES, read_columns, write_columns};
pub use plan::{IllegalDrop, Plan};
pub use planner::{Effort, Planned, Request, Status, plan};
pub use replanning::GuideError;
pub use solo::plan_on_this_thread;
pub use training::{TrainingOptions, train};

/// The widest beam. It takes under a quarter of a gigabyte.
pub const MAX_EFFORT: usize = 1 << 20;
