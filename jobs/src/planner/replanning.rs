//! A guide's searches, on a cluster.

use std::sync::Arc;
use std::time::Duration;

use drop7_core::{Column, Sequence, Stop};

use crate::planner::{Effort, Guide, IllegalDrop, Plan, Request, plan};
use crate::{Executor, RunError};

/// Why there is no plan.
#[derive(Debug, thiserror::Error)]
pub enum GuideError {
    /// The columns are not a game.
    #[error(transparent)]
    Illegal(#[from] IllegalDrop),
    /// The search did not finish.
    #[error(transparent)]
    Run(#[from] RunError),
}

impl Guide {
    /// How long a new plan is searched for, unless a time is given.
    pub const TIME: Duration = Duration::from_secs(5);

    /// [`plan_after`](Self::plan_after), with a search of `time` that tries to rejoin the best plan.
    pub fn plan_on_cluster(
        &mut self,
        deal: &Arc<Sequence>,
        played: &[Column],
        time: Option<Duration>,
        executor: &mut dyn Executor<crate::planner::PlanJob>,
        stop: &Stop,
    ) -> Result<Plan, GuideError> {
        self.plan_after(deal, played, |played| {
            let request = Request {
                deal: Arc::clone(deal),
                played,
                from: Some(Plan::best()),
                effort: Effort::Time(time.unwrap_or(Self::TIME)),
            };
            let planned = plan(&request, executor, stop, &mut |_| {})?;
            if stop.is_raised() {
                return Err(RunError::Stopped.into());
            }
            Ok(planned.plan)
        })
    }
}
