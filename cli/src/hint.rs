//! The next column of a game, for `play` and `phone`.

use drop7_coordinator::{Adviser, Cluster, Share, SolveError, Stop, Update};
use drop7_core::search::{Advice, Settings, TimeManager};
use drop7_core::{Column, Position};
use drop7_jobs::planner::Guide;
use drop7_session::{Method, OtherMode, PlannedDrop, Session};

pub(crate) enum Hint {
    /// The advice so far. The last comes with who did the work.
    Advice(Box<Advice>, Option<Vec<Share>>),
    /// The game has left its plan.
    Planning,
    Plan(PlannedDrop),
}

/// The best column in the mode that `position` looks like, unless the search is stopped.
pub(crate) fn other_mode(
    adviser: &mut Adviser,
    position: &Position,
    settings: &Settings,
    stop: &Stop,
) -> Result<Option<OtherMode>, SolveError> {
    let found = OtherMode::find(position, settings, |other, brief| {
        Ok(adviser
            .solve(other, brief, stop, &mut |_| {})?
            .advice
            .best_column)
    });
    if stop.is_raised() { Ok(None) } else { found }
}

/// Keeps a game's saved time and its plans from move to move.
pub(crate) struct Coach {
    cluster: Cluster,
    settings: Settings,
    adviser: Adviser,
    time: TimeManager,
    guide: Guide,
}

impl Coach {
    pub(crate) fn new(cluster: &Cluster, settings: Settings) -> Self {
        Self {
            cluster: cluster.clone(),
            settings,
            adviser: Adviser::new(cluster),
            time: TimeManager::for_game(),
            guide: Guide::default(),
        }
    }

    pub(crate) fn other_mode(
        &mut self,
        position: &Position,
        stop: &Stop,
    ) -> Result<Option<OtherMode>, SolveError> {
        other_mode(&mut self.adviser, position, &self.settings, stop)
    }

    /// Finds the column to play. `tell` hears each hint on the way, and the last.
    pub(crate) fn choose(
        &mut self,
        session: &Session,
        stop: &Stop,
        tell: &dyn Fn(Hint),
    ) -> anyhow::Result<Column> {
        match session.method() {
            Method::Search => {
                let watch = &mut |update: Update<'_>| {
                    if let Update::Advice(advice) = update {
                        tell(Hint::Advice(advice.clone().into(), None));
                    }
                };
                let answer = self.adviser.solve_in_game(
                    &session.position()?,
                    &self.settings,
                    &mut self.time,
                    stop,
                    watch,
                )?;
                let column = answer.advice.best_column;
                tell(Hint::Advice(answer.advice.into(), Some(answer.workers)));
                Ok(column)
            }
            Method::Plan => {
                let planned =
                    session.planned_drop(&mut self.guide, self.settings.time, stop, || {
                        tell(Hint::Planning);
                        self.cluster.executor()
                    })?;
                tell(Hint::Plan(planned));
                Ok(planned.column)
            }
        }
    }
}
