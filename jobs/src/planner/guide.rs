//! Keeps a player of the app's deal on a plan, and makes a new one after a slip or a correction.

use std::collections::VecDeque;
use std::sync::Arc;

use drop7_core::{Column, Sequence};

use crate::planner::{IllegalDrop, Plan};

/// The plans kept besides the best known, so that undoing a slip needs no search.
const REMEMBERED: usize = 8;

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

    /// The same, or else the plan that `search` makes after the drops that it is given.
    pub fn plan_after<E: From<IllegalDrop>>(
        &mut self,
        deal: &Arc<Sequence>,
        played: &[Column],
        search: impl FnOnce(Plan) -> Result<Plan, E>,
    ) -> Result<Plan, E> {
        if let Some(known) = self.known(deal, played) {
            return Ok(known);
        }
        // The best plan holds until it last clears the board before the deals differ.
        let best = Plan::best();
        let alike = deal.first_difference(&Sequence::real()).unwrap_or(0);
        let holds = best.clears().iter().rfind(|&&drop| drop <= alike);
        let sound = &best.columns()[..holds.copied().unwrap_or(0)];
        let start = if sound.starts_with(played) {
            sound
        } else {
            played
        };
        let plan = search(Plan::replay(deal, start.to_vec())?)?;
        self.0.push_front((Arc::clone(deal), plan.clone()));
        self.0.truncate(REMEMBERED);
        Ok(plan)
    }
}
