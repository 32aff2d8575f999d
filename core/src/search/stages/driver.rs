//! The one loop that every search runs, on one thread or on a cluster: rounds of growing effort,
//! and then under `game` a race.

use std::time::Duration;

use crate::Position;
use crate::search::race::risk;
use crate::search::{
    Advice, BadSettings, Budget, Deepening, Goal, Objective, Race, Round, Rounds, Sampling,
    Searcher, Settings, TimeManager, Value,
};

/// Evaluates rounds and races, and keeps the clock.
pub trait Executor {
    /// Why there can be no answer.
    type Error: From<BadSettings>;

    /// The time since the search began.
    fn elapsed(&self) -> Duration;

    /// Working memory on the caller's thread, and a way to read the clock while it is in use.
    fn searcher(&mut self) -> (&mut Searcher, impl Fn() -> Duration);

    /// Evaluates a round, giving up when [`elapsed`](Self::elapsed) passes `deadline`.
    /// The first round has no deadline.
    fn run_round(
        &mut self,
        plan: &dyn Rounds,
        round: &Round,
        deadline: Option<Duration>,
    ) -> Result<End<Vec<Value>>, Self::Error>;

    /// Plays the race's blocks until it is over, or `deadline` passes.
    fn run_race(
        &mut self,
        goal: &Goal,
        race: &mut Race,
        deadline: Option<Duration>,
    ) -> Result<End<()>, Self::Error>;

    /// Hears of an exact search to that depth before it starts. Returns what it should take one
    /// core, if anybody may watch it or cut it short.
    fn size_up(&mut self, _: &Goal, _depth: u32) -> Option<Duration> {
        None
    }

    /// Hears the advice after each round.
    fn report(&mut self, _: &Advice) {}
}

/// How a round or a race ended.
pub enum End<T> {
    /// In full.
    Done(T),
    /// Early, and the advice so far is the answer. Not for the first round.
    Abandoned,
    /// Early, with this advice from the part that was done.
    CutShort(Box<Advice>),
    /// Earlier results cannot be trusted, and they steer later ones, so all are run again.
    Restart,
}

/// Searches until the settings are met, the time is spent, or the executor gives up.
pub fn deepen<E: Executor>(
    position: &Position,
    settings: &Settings,
    manager: &mut TimeManager,
    executor: &mut E,
) -> Result<Advice, E::Error> {
    settings.check(position.rules().mode())?;
    let exact_depth = settings.full_width_depth(position.clock());
    let exact_depth = exact_depth.filter(|_| settings.budget == Some(Budget::EXACT));
    let exact_time = exact_depth.and_then(|depth| {
        let goal = Goal::new(
            settings.objective,
            position.rules(),
            settings.network.clone(),
        );
        executor.size_up(&goal, depth)
    });
    if settings.objective != Objective::Game {
        // Only `game` has rounds fine enough to save time by. The others run to the deadline.
        let plan = Sampling::new(position, settings, exact_time)?;
        return run(&plan, settings.time, &TimeManager::for_one_move(), executor);
    }
    let mut plan = Deepening::new(position, settings)?;
    if !settings.skips_risk {
        let columns = Vec::from_iter(position.board().open_columns());
        let (searcher, elapsed) = executor.searcher();
        let is_late = &|| settings.time.is_some_and(|time| elapsed() > time / 4);
        plan.risks = risk::risks(searcher, plan.goal(), &position.into(), &columns, is_late);
    }
    if let Some(limits) = &mut plan.race_limits {
        // In a game, what a settled choice leaves of its time is saved for a later move.
        limits.ends_when_settled |= settings.time.is_some() && manager.saves_time();
    }
    let advice = run(&plan, settings.time, manager, executor)?;
    if let Some(time) = settings.time {
        manager.end_move(time, executor.elapsed());
    }
    Ok(advice)
}

fn run<E: Executor>(
    plan: &(impl Rounds + Clone),
    time: Option<Duration>,
    manager: &TimeManager,
    executor: &mut E,
) -> Result<Advice, E::Error> {
    loop {
        if let Some(advice) = attempt(plan.clone(), time, manager, executor)? {
            return Ok(advice);
        }
    }
}

/// `None` if the search has to start again.
fn attempt<E: Executor>(
    mut search: impl Rounds,
    time: Option<Duration>,
    manager: &TimeManager,
    executor: &mut E,
) -> Result<Option<Advice>, E::Error> {
    let mut latest = None;
    while let Some(round) = search.next_round() {
        let time = time.filter(|_| latest.is_some());
        let contest = search.contest();
        if time.is_some_and(|time| !manager.allows_round(time, executor.elapsed(), contest)) {
            return Ok(latest);
        }
        let deadline = time.map(|time| manager.deadline(time));
        match executor.run_round(&search, &round, deadline)? {
            End::Done(values) => {
                search.record(&round, &values);
                latest = search.advice().inspect(|advice| executor.report(advice));
            }
            End::Abandoned => return Ok(latest),
            End::CutShort(advice) => return Ok(Some(*advice)),
            End::Restart => return Ok(None),
        }
    }
    let Some(mut race) = search.race() else {
        return Ok(latest);
    };
    let deadline = time.map(|time| manager.allowance(time));
    Ok(
        match executor.run_race(search.goal(), &mut race, deadline)? {
            End::Done(()) | End::Abandoned => Some(race.advice()),
            End::CutShort(advice) => Some(*advice),
            End::Restart => None,
        },
    )
}
