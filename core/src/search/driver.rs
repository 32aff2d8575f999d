//! Iterative deepening: the one loop that every search runs, on one thread or on a cluster.

use std::time::{Duration, Instant};

use super::{Advice, BadSettings, Deepening, Goal, Objective, Round, Searcher, Settings};
use super::{TimeManager, Value, survival};
use crate::Position;

/// Evaluates rounds, and keeps the clock.
pub trait Executor {
    /// Why there can be no answer.
    type Error: From<BadSettings>;

    /// The time since the search began.
    fn elapsed(&self) -> Duration;

    /// Working memory on the caller's thread.
    fn searcher(&mut self) -> &mut Searcher;

    /// Evaluates a round, giving up when [`elapsed`](Self::elapsed) passes `deadline`.
    /// `latest` is the advice so far. The first round has none, and no deadline.
    fn run(
        &mut self,
        goal: &Goal,
        round: &Round,
        deadline: Option<Duration>,
        latest: Option<&Advice>,
    ) -> Result<RoundEnd, Self::Error>;

    /// Hears the advice after each round.
    fn report(&mut self, _: &Advice) {}
}

/// How a round ended.
pub enum RoundEnd {
    /// With a value for each node.
    Done(Vec<Value>),
    /// Early, and the advice so far is the answer. Not for the first round.
    Abandoned,
    /// Earlier rounds cannot be trusted, and they steer later ones, so all are run again.
    Restart,
}

/// Runs rounds until the settings are met, the time is spent, or the executor gives up.
pub fn deepen<E: Executor>(
    position: &Position,
    settings: &Settings,
    manager: &mut TimeManager,
    executor: &mut E,
) -> Result<Advice, E::Error> {
    // Only `game` has rounds fine enough to plan by. The others run to the deadline.
    let one_move = &mut TimeManager::for_one_move();
    let manager = if settings.objective == Objective::Game { manager } else { one_move };
    let mut plan = Deepening::new(position, settings)?;
    if settings.objective == Objective::Game && !settings.skips_risk {
        let (started, columns) = (Instant::now(), Vec::from_iter(position.board().open_columns()));
        let is_late = &|| settings.time.is_some_and(|time| started.elapsed() > time / 4);
        let lookahead = &mut executor.searcher().selective.lookahead;
        plan.risks = survival::risks(lookahead, plan.goal(), position, &columns, is_late);
    }
    let (mut deepening, mut latest) = (plan.clone(), None);
    while let Some(round) = deepening.next_round() {
        let time = settings.time.filter(|_| latest.is_some());
        let contest = deepening.contest();
        if time.is_some_and(|time| !manager.allows_round(time, executor.elapsed(), contest)) {
            break;
        }
        let deadline = time.map(|time| manager.deadline(time));
        match executor.run(deepening.goal(), &round, deadline, latest.as_ref())? {
            RoundEnd::Done(values) => {
                deepening.record(&round, &values);
                latest = deepening.advice().inspect(|advice| executor.report(advice));
            }
            RoundEnd::Abandoned => break,
            RoundEnd::Restart => (deepening, latest) = (plan.clone(), None),
        }
    }
    if let Some(time) = settings.time {
        manager.end_move(time, executor.elapsed());
    }
    Ok(latest.expect("the first round is never abandoned"))
}
