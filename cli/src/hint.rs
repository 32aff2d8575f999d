//! The next column of a game, for `play` and `phone`.

use drop7_coordinator::{Adviser, Cluster, Share, Stop, Update};
use drop7_core::Column;
use drop7_core::search::{Advice, Settings, TimeManager};
use drop7_jobs::planner::Guide;
use drop7_session::{Method, PlannedDrop, Session};

pub(crate) enum Hint {
    /// The advice so far. The last comes with who did the work.
    Advice(Box<Advice>, Option<Vec<Share>>),
    /// The game has left its plan.
    Planning,
    Plan(PlannedDrop),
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
