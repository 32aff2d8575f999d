//! Keeps a player of the app's deal on a plan, and makes a new one after a slip or a correction.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use drop7_core::{Column, Sequence, Stop};

use super::{IllegalDrop, Plan, PlanJob, PlanProblem};
use crate::long_search::{BeamLimit, solve};
use crate::{Executor, RunError};

/// The plans kept besides the best known, so that undoing a slip needs no search.
const REMEMBERED: usize = 8;

/// How long a new plan is searched for, unless a time is given.
const USUAL_TIME: Duration = Duration::from_secs(5);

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

/// The plans made so far, each with its deal, newest first.
#[derive(Clone, Debug, Default)]
pub struct Guide(VecDeque<(Arc<Sequence>, Plan)>);

impl Guide {
    /// The best plan at hand for `deal` that begins with `played`.
    pub fn known(&self, deal: &Sequence, played: &[Column]) -> Option<Plan> {
        let plans = self
            .0
            .iter()
            .cloned()
            .chain([(Sequence::real(), Plan::best())]);
        plans
            .filter(|(own, plan)| **own == *deal && plan.columns().starts_with(played))
            .map(|(_, plan)| plan)
            .max_by_key(Plan::score)
    }

    /// The [known](Self::known) plan, or else a new one, which tries to rejoin the best. Only a new
    /// one takes `time`, and calls `start_executor`.
    pub fn plan_after<E: Executor<PlanJob>>(
        &mut self,
        deal: &Arc<Sequence>,
        played: &[Column],
        time: Option<Duration>,
        stop: &Stop,
        start_executor: impl FnOnce() -> E,
    ) -> Result<Plan, GuideError> {
        if let Some(known) = self.known(deal, played) {
            return Ok(known);
        }
        // The best plan holds until it last clears the board before the deals differ.
        let best = Plan::best();
        let alike = deal.first_difference(&Sequence::real()).unwrap_or(0);
        let holds = best.clears().iter().rfind(|&&drop| drop <= alike);
        let sound = best.columns()[..holds.copied().unwrap_or(0)].to_vec();
        let has_slipped_early = !sound.starts_with(played) && !played.starts_with(&sound);

        let executor = &mut start_executor();
        let mut time = time.unwrap_or(USUAL_TIME);
        let mut target = best;
        // The best plan goes wrong after a correction, so it is mended before it is rejoined.
        if has_slipped_early {
            target = match self.known(deal, &sound) {
                Some(mended) => mended,
                None => {
                    time /= 2;
                    self.search(deal, &sound, target, time, stop, executor)?
                }
            };
        }
        let start = if sound.starts_with(played) {
            &sound
        } else {
            played
        };
        self.search(deal, start, target, time, stop, executor)
    }

    /// Makes and remembers a plan that begins with `start`, and tries to rejoin `target`.
    fn search(
        &mut self,
        deal: &Arc<Sequence>,
        start: &[Column],
        target: Plan,
        time: Duration,
        stop: &Stop,
        executor: &mut dyn Executor<PlanJob>,
    ) -> Result<Plan, GuideError> {
        let problem = PlanProblem {
            deal: Arc::clone(deal),
            played: Plan::replay(deal, start.to_vec())?,
            from: Some(target),
        };
        let plan = solve(
            &problem,
            BeamLimit::Time(time),
            executor,
            stop,
            &mut |_, _, _| {},
        )?
        .best;
        if stop.is_raised() {
            return Err(RunError::Stopped.into());
        }
        self.0.push_front((Arc::clone(deal), plan.clone()));
        self.0.truncate(REMEMBERED);
        Ok(plan)
    }
}
