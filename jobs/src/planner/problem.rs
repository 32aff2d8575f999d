//! The search for a plan, as a long search.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use drop7_core::{Column, Sequence};
use drop7_storage::{Document, StorageError};
use serde::{Deserialize, Serialize};

use super::passes::Planner;
use super::{Plan, PlanJob};
use crate::RunError;
use crate::long_search::{BeamLimit, CannotKeep, Held, LongRun, Problem, Watch, fingerprint};

/// What to plan.
#[derive(Clone, Debug)]
pub struct PlanProblem {
    /// The deal.
    pub deal: Arc<Sequence>,
    /// The drops already played. The plan begins with them.
    pub played: Plan,
    /// A plan to improve on. If it begins otherwise or is for another deal, the search tries to
    /// rejoin it where it clears the board.
    pub from: Option<Plan>,
}

/// A plan's file.
#[derive(Serialize, Deserialize)]
pub struct SavedPlan {
    /// The deal's [`fingerprint`].
    deal: String,
    score: u64,
    columns: Vec<Column>,
}

impl Document for SavedPlan {
    const VERSION: u32 = super::notation::FORMAT;
    const NAME: &str = "saved plan";
    const MARK: &str = "deal";
    const MAX_BYTES: usize = super::MAX_PLAN_BYTES;
    const IS_PRIVATE: bool = true;
}

impl Problem for PlanProblem {
    const NOUN: &str = "plan";
    const GRACE: Duration = Duration::ZERO;

    type Job = PlanJob;
    type Best = Plan;
    type Saved = SavedPlan;

    fn job(&self, _: BeamLimit) -> PlanJob {
        PlanJob(Arc::clone(&self.deal))
    }

    fn search(
        &self,
        run: &mut LongRun<'_, PlanJob>,
        watch: &mut Watch<'_, Plan>,
    ) -> (Plan, Result<(), RunError>) {
        Planner::search(self, run, watch)
    }

    fn score(plan: &Plan) -> i64 {
        plan.score() as i64
    }

    fn beats(&self, first: &Plan, second: &Plan) -> bool {
        first.score() > second.score()
    }

    fn file_name(&self) -> String {
        let deal = fingerprint(&self.deal);
        let columns = String::from_iter(self.played.columns().iter().map(ToString::to_string));
        match &*columns {
            "" => format!("plan-{deal}.json"),
            _ => format!("plan-{deal}-after-{}.json", fingerprint(&columns)),
        }
    }

    fn saved(&self, plan: &Plan) -> SavedPlan {
        SavedPlan {
            deal: fingerprint(&self.deal),
            score: plan.score(),
            columns: plan.columns().to_vec(),
        }
    }

    fn held(&self, saved: SavedPlan, path: &Path) -> Result<Held<Self>, CannotKeep> {
        let plan = Plan::replay(&self.deal, saved.columns)
            .ok()
            .filter(|_| saved.deal == fingerprint(&self.deal));
        let plan =
            plan.ok_or_else(|| StorageError::Foreign(path.into(), "saved plan for this deal"))?;
        if plan.columns().starts_with(self.played.columns()) {
            return Ok(Held::Rival(plan));
        }
        // No other plan begins with the whole of this one, so nothing will replace its file.
        Ok(Held::Other(
            Self {
                played: plan.clone(),
                ..self.clone()
            },
            plan,
        ))
    }
}
