//! Keeps a player of the real deal on a plan, and makes a new one after a slip.

use std::collections::VecDeque;
use std::time::Duration;

use drop7_coordinator::{Cluster, RunError, Stop};
use drop7_core::{Column, Sequence};

use crate::{Effort, IllegalDrop, Plan, Request, plan};

/// The plans kept besides the best known, so that undoing a slip needs no search.
const REMEMBERED: usize = 8;

/// The plans made so far, newest first.
#[derive(Clone, Debug, Default)]
pub struct Guide(VecDeque<Plan>);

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

    /// The best plan at hand that begins with `played`.
    pub fn known(&self, played: &[Column]) -> Option<Plan> {
        let fitting = self.0.iter().cloned().chain([Plan::best()]);
        fitting
            .filter(|plan| plan.columns().starts_with(played))
            .max_by_key(Plan::score)
    }

    /// The same, or else a new plan that is searched for `time`.
    pub fn plan_after(
        &mut self,
        played: &[Column],
        time: Option<Duration>,
        cluster: &Cluster,
        stop: &Stop,
    ) -> Result<Plan, GuideError> {
        if let Some(known) = self.known(played) {
            return Ok(known);
        }
        let deal = Sequence::real();
        let effort = Effort::Time(time.unwrap_or(Self::TIME));
        let request = Request {
            played: Plan::replay(&deal, played.to_vec())?,
            deal,
            from: None,
            effort,
        };
        let planned = plan(&request, cluster, stop, &mut |_| {})?;
        if stop.is_raised() {
            return Err(RunError::Stopped.into());
        }
        self.0.push_front(planned.plan.clone());
        self.0.truncate(REMEMBERED);
        Ok(planned.plan)
    }
}
