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
mod passes;
mod plan;
mod problem;
mod selection;
mod training;

pub use guide::{Guide, GuideError};
pub use job::{Island, PlanJob};
pub use notation::{BadColumns, MAX_PLAN_BYTES, read_columns, write_columns};
pub use plan::{IllegalDrop, Plan};
pub use problem::PlanProblem;
pub use training::{TrainingOptions, train};
