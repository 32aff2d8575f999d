//! What a game needs to be told: a search's advice, or the next drop of a plan.

use std::time::Duration;

use drop7_core::{Column, Grid, Position, Stop};
use drop7_jobs::Executor;
use drop7_jobs::planner::{Guide, GuideError, PlanJob};
use serde::Serialize;

use crate::{Input, InputError, Session};

/// How a game's columns are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// Its [position](Session::position) is searched.
    Search,
    /// Its deal is known, so it follows a [plan](Session::planned_drop).
    Plan,
}

/// The next drop of a plan.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct PlannedDrop {
    /// Where to drop it.
    pub column: Column,
    /// The board that it leaves.
    pub grid: Grid,
    /// Its place among the plan's drops, from 1.
    pub drop: usize,
    /// The plan's drops.
    pub drops: usize,
    /// What the plan ends on.
    pub score: u64,
}

/// Why there is no planned drop.
#[derive(Debug, thiserror::Error)]
pub enum NoPlannedDrop {
    /// The game can follow no plan.
    #[error(transparent)]
    Game(#[from] InputError),
    /// None was found.
    #[error(transparent)]
    Search(#[from] GuideError),
}

impl Session {
    /// How its columns are chosen.
    pub fn method(&self) -> Method {
        if self.real_deal {
            Method::Plan
        } else {
            Method::Search
        }
    }

    /// The position, if a column is asked for.
    pub fn position(&self) -> Result<Position, InputError> {
        let view = self.view()?;
        view.position().ok_or(InputError::OutOfTurn(view.prompt))
    }

    /// Fails unless it follows a plan and asks for a column.
    pub fn check_planned(&self) -> Result<(), InputError> {
        if self.real_deal && self.view()?.position().is_some() {
            Ok(())
        } else {
            Err(InputError::NoPlan)
        }
    }

    /// The next drop of the best plan that `guide` has, or [makes](Guide::plan_after).
    pub fn planned_drop<E: Executor<PlanJob>>(
        &self,
        guide: &mut Guide,
        time: Option<Duration>,
        stop: &Stop,
        start_executor: impl FnOnce() -> E,
    ) -> Result<PlannedDrop, NoPlannedDrop> {
        self.check_planned()?;
        let played = self.columns();
        let plan = guide.plan_after(&self.deal()?, &played, time, stop, start_executor)?;
        let &column = plan.columns().get(played.len()).ok_or(InputError::NoPlan)?;
        let mut view = self.view()?;
        view.take(Input::Column(column))?;
        Ok(PlannedDrop {
            column,
            grid: view.grid,
            drop: played.len() + 1,
            drops: plan.columns().len(),
            score: plan.score(),
        })
    }
}
