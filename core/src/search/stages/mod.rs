//! A search from start to end, as a state machine with no clock and no thread. Its stages are rounds
//! of growing effort, and then under `game` a race. One thread, a cluster and a browser all run it
//! the same way: [advance](Search::advance) to a stage, take its [tasks](Search::next_task), and
//! [record](Search::record) their outputs in any order.

mod open_round;
mod progress;
pub(crate) mod rounds;
pub(crate) mod split;
pub(crate) mod task;
pub(crate) mod time_manager;

use std::time::Duration;

use open_round::OpenRound;
pub use progress::Standing;

use super::race::risk::risks;
use super::{
    Advice, BadSettings, Budget, Deepening, Goal, NodeProgress, Objective, Race, Round, Rounds,
    Sampling, SearchOutput, SearchTask, Searcher, Settings, Split, StopCheck, Stopped, Table,
    TaskId, TimeManager, exact_time,
};
use crate::Position;

/// One position's search.
pub struct Search {
    plan: Box<dyn Rounds>,
    stage: Stage,
    /// The advice as of the last stage that ended.
    latest: Option<Advice>,
    time: Option<Duration>,
    manager: TimeManager,
    /// When the stage is given up. The first round never is.
    deadline: Option<Duration>,
    exact_time: Option<Duration>,
}

enum Stage {
    Start,
    Round(Box<OpenRound>),
    Race(Box<Race>),
    Over,
}

impl Search {
    /// Plans the search, and under `game` finds the columns' risks. If the search `is_watched`, so
    /// that somebody may cut it short, a long exact one begins with a sampled estimate.
    pub fn new(
        position: &Position,
        settings: &Settings,
        manager: &TimeManager,
        is_watched: bool,
        searcher: &mut Searcher,
        elapsed: &dyn Fn() -> Duration,
    ) -> Result<Self, BadSettings> {
        settings.check(position.rules().mode())?;
        // A census takes time of its own, which a timed search has none to spare for.
        let takes_census =
            is_watched && settings.budget == Some(Budget::EXACT) && settings.time.is_none();
        let census_depth = settings
            .full_width_depth(position.clock())
            .filter(|_| takes_census);
        let exact_time = census_depth
            .map(|depth| exact_time(&settings.goal(position.rules()), &position.into(), depth));

        let (plan, manager): (Box<dyn Rounds>, _) = if settings.objective == Objective::Game {
            let mut plan = Deepening::new(position, settings);
            if !settings.skips_risk {
                let columns = Vec::from_iter(position.board().open_columns());
                let is_late = &|| settings.time.is_some_and(|time| elapsed() > time / 4);
                plan.risks = risks(searcher, plan.goal(), &position.into(), &columns, is_late);
            }
            if let Some(limits) = &mut plan.schedule.race_limits {
                // In a game, what a settled choice leaves of its time is saved for a later move.
                limits.ends_when_settled |= settings.time.is_some() && manager.saves_time();
            }
            (Box::new(plan), *manager)
        } else {
            // Only `game` has rounds fine enough to save time by. The others run to the deadline.
            (
                Box::new(Sampling::new(position, settings, exact_time)),
                TimeManager::for_one_move(),
            )
        };
        Ok(Self {
            plan,
            stage: Stage::Start,
            latest: None,
            time: settings.time,
            manager,
            deadline: None,
            exact_time,
        })
    }

    /// What the tasks are computed for.
    pub fn goal(&self) -> &Goal {
        self.plan.goal()
    }

    /// Goes on to the next stage if this one is complete, and ends the search if it is late.
    /// Returns whether a stage is under way.
    pub fn advance(&mut self, elapsed: Duration) -> bool {
        if !self.is_stage_complete() && !self.is_late(elapsed) {
            return true;
        }
        self.stage = match &self.stage {
            Stage::Start => self.next_stage(elapsed),
            Stage::Round(open) if open.is_complete() => {
                let values = Vec::from_iter(open.readings().iter().filter_map(NodeProgress::value));
                self.plan.record(&open.round, &values);
                self.latest = self.plan.advice();
                self.next_stage(elapsed)
            }
            _ => {
                self.latest = self.advice();
                Stage::Over
            }
        };
        !matches!(self.stage, Stage::Over)
    }

    fn next_stage(&mut self, elapsed: Duration) -> Stage {
        let time = self.time.filter(|_| self.latest.is_some());
        let Some(round) = self.plan.next_round() else {
            self.deadline = time.map(|time| self.manager.allowance(time));
            return self
                .plan
                .race()
                .map_or(Stage::Over, |race| Stage::Race(race.into()));
        };
        if time.is_some_and(|time| {
            !self
                .manager
                .allows_round(time, elapsed, self.plan.contest())
        }) {
            return Stage::Over;
        }
        self.deadline = time.map(|time| self.manager.deadline(time));
        Stage::Round(OpenRound::new(round, None).into())
    }

    /// Whether the stage needs no more outputs.
    pub fn is_stage_complete(&self) -> bool {
        match &self.stage {
            Stage::Round(open) => open.is_complete(),
            Stage::Race(race) => race.is_over(),
            Stage::Start | Stage::Over => true,
        }
    }

    /// The time, from the search's start, at which the stage is given up.
    pub fn deadline(&self) -> Option<Duration> {
        self.deadline
    }

    fn is_late(&self, elapsed: Duration) -> bool {
        self.deadline.is_some_and(|deadline| elapsed > deadline)
    }

    /// The stage, if it is a round.
    pub fn round(&self) -> Option<&Round> {
        match &self.stage {
            Stage::Round(open) => Some(&open.round),
            _ => None,
        }
    }

    /// The stage, if it is the race.
    pub fn race(&self) -> Option<&Race> {
        match &self.stage {
            Stage::Race(race) => Some(race),
            _ => None,
        }
    }

    /// What an exact search that is watched should take one core.
    pub fn exact_time(&self) -> Option<Duration> {
        self.exact_time
    }

    /// Starts the round again, [cut](Split::new) into about that many `pieces`.
    pub fn split_round(
        &mut self,
        searcher: &mut Searcher,
        pieces: usize,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<(), Stopped> {
        if let Stage::Round(open) = &mut self.stage {
            let time = self
                .exact_time
                .filter(|_| open.round.budget == Budget::EXACT);
            let split = Split::new(
                searcher,
                self.plan.goal(),
                &open.round,
                pieces,
                time,
                check_stop,
            )?;
            **open = OpenRound::new(open.round.clone(), Some(split));
        }
        Ok(())
    }

    /// Another of the stage's tasks. A race that has none may have more after an output.
    pub fn next_task(&mut self) -> Option<(TaskId, SearchTask)> {
        match &mut self.stage {
            Stage::Round(open) => open
                .next_task()
                .map(|(place, task)| (TaskId::Round(place), task)),
            Stage::Race(race) if !race.is_over() => {
                let (id, block) = race.next_block()?;
                Some((TaskId::Race(id), SearchTask::Block(id.column(), block)))
            }
            _ => None,
        }
    }

    /// Whether the output of a task that was given out is still of use.
    pub fn needs(&self, id: TaskId) -> bool {
        match id {
            TaskId::Round(_) => self.round().is_some(),
            TaskId::Race(block) => self.race().is_some_and(|race| race.needs(block)),
        }
    }

    /// Takes the output of one of the stage's tasks. Returns whether the advice has changed.
    pub fn record(&mut self, id: TaskId, output: &SearchOutput) -> bool {
        match (&mut self.stage, id, output) {
            (Stage::Race(race), TaskId::Race(block), &SearchOutput::Sums(sums)) => {
                return race.record(block, sums);
            }
            (Stage::Round(open), TaskId::Round(place), SearchOutput::Values(values)) => {
                open.record(place, values)
            }
            _ => {}
        }
        false
    }

    /// Forgets the round's outputs, as when some may have been wrong.
    pub fn forget_outputs(&mut self) {
        if let Stage::Round(open) = &mut self.stage {
            open.forget_values();
        }
    }

    /// Computes the rest of the stage on this thread. Returns how many tasks that took.
    pub fn run_stage(
        &mut self,
        searcher: &mut Searcher,
        table: &Table,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<usize, Stopped> {
        let mut tasks = 0;
        while let Some((id, task)) = self.next_task() {
            let output = searcher.run(self.goal(), &task, table, check_stop)?;
            self.record(id, &output);
            tasks += 1;
        }
        Ok(tasks)
    }

    /// The advice as of the last round, or pass of the race.
    pub fn advice(&self) -> Option<Advice> {
        self.race()
            .map(Race::advice)
            .or_else(|| self.latest.clone())
    }

    /// Ends the search in the middle of a round, and lets the round's outputs improve the advice.
    pub fn cut_short(&mut self) {
        if let Stage::Round(open) = &self.stage {
            self.latest = self.plan.advice_during(&open.round, &open.readings());
            self.stage = Stage::Over;
        }
    }

    /// The answer, if a round has ended. `manager` keeps what the search left of its time.
    pub fn finish(self, manager: &mut TimeManager, elapsed: Duration) -> Option<Advice> {
        if let Some(time) = self.time.filter(|_| self.manager.saves_time()) {
            manager.end_move(time, elapsed);
        }
        self.advice()
    }
}
