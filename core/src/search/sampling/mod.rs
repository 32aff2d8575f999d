//! Plans a search under `points` or `average`: samples of growing size, and with no budget, more of
//! them for the columns in doubt.

pub(crate) mod census;
pub(crate) mod estimate;
mod schedule;

use std::time::Duration;

use census::rough_time;
use estimate::ColumnSamples;
use schedule::{MOST_REFINING, SamplingSchedule, Step};

use super::advice::Findings;
use super::advice::same_move::are_twins;
use super::deepening::standings::combined;
use super::{
    Advice, Budget, ColumnAdvice, Decision, Estimate, Forecast, Goal, Node, NodeProgress,
    Objective, Round, Rounds, Searcher, Settings, Table, Value,
};
use crate::{Column, Position, SIZE};

/// A round that should take less than this is not worth sharing.
const SLIGHT: Duration = Duration::from_micros(500);

/// What a random game takes one core, for each of its drops.
const DROP_SECONDS: f64 = 6e-9;
/// The share of a search that counts as done before it is refined, if it may be.
const PLANNED_SHARE: f64 = 0.25;

/// Hands out rounds under `points` or `average`.
pub struct Sampling {
    goal: Goal,
    decision: Decision,
    schedule: SamplingSchedule,
    /// How many steps have been handed out, and the latest.
    taken: usize,
    latest: Step,
    /// The share of the most work that has been handed out.
    done: f64,
    /// What the steps that refine the choice should have taken one core.
    refining: Duration,
    next_seed: u16,
    /// The depth of the `samples`.
    depth: u32,
    samples: ColumnSamples,
}

impl Sampling {
    /// Plans the search of `position`. `exact_time` is what an exact search should take one core, if
    /// it may be watched or interrupted.
    pub fn new(position: &Position, settings: &Settings, exact_time: Option<Duration>) -> Self {
        let schedule = SamplingSchedule::new(position, settings, exact_time);
        Self {
            goal: settings.goal(position.rules()),
            decision: position.into(),
            taken: 0,
            latest: schedule.steps[0],
            schedule,
            done: 0.0,
            refining: Duration::ZERO,
            next_seed: 0,
            depth: 0,
            samples: ColumnSamples::default(),
        }
    }

    /// The next step of the schedule, and the columns that it is for.
    fn planned_step(&mut self) -> Option<(Step, Vec<Column>)> {
        let steps = &self.schedule.steps;
        let &step = steps.get(self.taken)?;
        let share = if self.schedule.refines {
            PLANNED_SHARE
        } else {
            1.0
        };
        self.done += share * step.cost() / steps.iter().map(|own| own.cost()).sum::<f64>();
        let is_known = |column: &Column| {
            step.depth == self.depth && self.samples.exact(column.index()).is_some()
        };
        Some((
            step,
            self.decision
                .open_columns()
                .filter(|own| !is_known(own))
                .collect(),
        ))
    }

    /// A larger step for the best column and those that may be better, if the effort allows one.
    fn refining_step(&mut self) -> Option<(Step, Vec<Column>)> {
        let step = self.latest.larger().filter(|_| self.schedule.refines)?;
        let advice = self.advice().filter(|advice| !advice.settled)?;
        let is_in_doubt = |&(_, gap, error): &(Column, f64, f64)| {
            gap == 0.0 || !step.objective.is_settled(gap, error)
        };
        let mut columns =
            Vec::from_iter(advice.gaps().filter(is_in_doubt).map(|(column, ..)| column));
        columns.push(advice.best_column);
        columns.retain(|column| self.samples.exact(column.index()).is_none());
        let root = |&column: &Column| Node::root(&self.decision, column, step.depth, step.budget);
        let drops = step.budget.weight() * f64::from(step.depth) * columns.len() as f64;
        self.refining = self.refining.saturating_add(match step.objective {
            Objective::Average => Duration::from_secs_f64(drops * DROP_SECONDS),
            _ => rough_time(&self.goal, &Vec::from_iter(columns.iter().map(root))),
        });
        let spent = self.refining.div_duration_f64(MOST_REFINING);
        self.done = PLANNED_SHARE + (1.0 - PLANNED_SHARE) * spent.min(1.0);
        (spent <= 1.0 || self.schedule.is_timed).then_some((step, columns))
    }

    /// The estimates, with what a `round` of the samples' own depth has shown so far.
    fn estimates_during(
        &self,
        round: &Round,
        readings: &[NodeProgress],
    ) -> [Option<Estimate>; SIZE] {
        let mut samples = self.samples.clone();
        let read = || round.columns.iter().zip(readings);
        for (column, reading) in read() {
            if let NodeProgress::Done(value) = *reading {
                samples.add(column.index(), round.budget, value);
            }
        }
        let mut estimates = samples.estimates(self.goal.objective);
        for (column, reading) in read() {
            let own = &mut estimates[column.index()];
            if let NodeProgress::Partial(partial) = *reading
                && own.is_none_or(|sampled| partial.std_error < sampled.std_error)
            {
                *own = Some(partial);
            }
        }
        estimates
    }

    /// `None` unless every open column has an estimate.
    fn advice_of(&self, estimates: [Option<Estimate>; SIZE]) -> Option<Advice> {
        let open = self.decision.open_columns();
        let open = open
            .map(|own| Some((own, estimates[own.index()]?)))
            .collect::<Option<Vec<_>>>()?;
        let &(best, leader) = open
            .iter()
            .rev()
            .max_by(|a, b| a.1.points.total_cmp(&b.1.points))?;
        let gap_error = |own: Estimate| match are_twins(own.points, leader.points) {
            true => 0.0,
            false => combined(own.std_error, leader.std_error),
        };

        let columns = Column::ALL.map(|column| match estimates[column.index()] {
            None => ColumnAdvice::full(column),
            Some(own) => ColumnAdvice {
                value: Some(own.points),
                std_error: Some(gap_error(own)),
                game_over: Some(own.game_over),
                depth: Some(self.depth),
                ..ColumnAdvice::full(column)
            },
        });
        let objective = self.goal.objective;
        let is_settled =
            |own: Estimate| objective.is_settled(leader.points - own.points, gap_error(own));
        let findings = Findings {
            objective,
            columns,
            best,
            settled: open.iter().all(|&(_, own)| is_settled(own)),
            exact: open.iter().all(|(_, own)| own.std_error == 0.0),
            rollouts: 0,
        };
        Some(findings.into_advice(&self.decision))
    }

    /// A rough guess at a column's `points` at a `depth` that no search has reached. It is what random
    /// play scores there, plus what good play has added to that so far.
    fn first_guess(&self, column: Column, depth: u32, searcher: &mut Searcher) -> Option<Estimate> {
        const PLAYOUTS: Budget = Budget::doublings_of(10);

        let searched = self.samples.estimates(self.goal.objective)[column.index()]?;
        let random_play = Goal::new(Objective::Average, self.goal.rules, None);
        let [shallow, deep] = [self.depth, depth].map(|depth| {
            let node = Node::root(&self.decision, column, depth, PLAYOUTS);
            let value = searcher.evaluate(&random_play, &node, &Table::new(0), &mut || Ok(()));
            value.expect("nothing stops it")
        });
        let skill = (searched.points - shallow.points()).abs();
        let bonus = f64::from(self.goal.rules.mode().level_bonus());
        // Good play may avoid every loss, and its lead at least doubles with each further drop.
        let unseen = 2.0 * f64::from(depth - self.depth) * skill.max(bonus / 50.0);
        Some(Estimate {
            points: deep.points() + skill,
            std_error: combined(unseen, deep.game_over() * bonus),
            game_over: deep.game_over(),
        })
    }
}

impl Rounds for Sampling {
    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn next_round(&mut self) -> Option<Round> {
        let done_before = self.done;
        let next = self.planned_step().or_else(|| self.refining_step());
        let (step, open) = next.filter(|(_, columns)| !columns.is_empty())?;
        self.taken += 1;
        self.latest = step;
        let (samples, budget) = step.samples();
        // Every column's first sample comes before any column's second.
        let seeds = self.next_seed..self.next_seed + samples;
        let roots = seeds.flat_map(|seed| open.iter().map(move |&column| (column, seed)));
        let root = |(column, seed)| {
            let node = Node::root(&self.decision, column, step.depth, budget);
            (column, node.with_seed(seed))
        };
        let (columns, nodes): (_, Vec<Node>) = roots.map(root).unzip();
        if samples > 1 {
            self.next_seed += samples;
        }
        let time: Duration = nodes.iter().map(|node| node.duration(&self.goal)).sum();
        Some(Round {
            depth: step.depth,
            is_slight: time < SLIGHT && budget != Budget::EXACT,
            may_be_last: self.taken >= self.schedule.steps.len(),
            span: done_before..self.done,
            nodes,
            columns,
            budget,
        })
    }

    fn record(&mut self, round: &Round, values: &[Value]) {
        if self.depth != round.depth {
            self.depth = round.depth;
            self.samples = ColumnSamples::default();
        }
        for (column, &value) in round.columns.iter().zip(values) {
            self.samples.add(column.index(), round.budget, value);
        }
    }

    fn advice(&self) -> Option<Advice> {
        self.advice_of(self.samples.estimates(self.goal.objective))
    }

    fn advice_during(&self, round: &Round, readings: &[NodeProgress]) -> Option<Advice> {
        // A few samples of a new depth say too little of their own error.
        if round.depth != self.depth {
            return self.advice();
        }
        self.advice_of(self.estimates_during(round, readings))
    }

    fn forecast(
        &self,
        round: &Round,
        readings: &[NodeProgress],
        searcher: &mut Searcher,
    ) -> Option<Forecast> {
        let depth = self.schedule.depth.unwrap_or(self.depth);
        let columns = match depth == self.depth {
            true if depth == round.depth => self.estimates_during(round, readings),
            true => self.samples.estimates(self.goal.objective),
            false => Column::ALL.map(|column| self.first_guess(column, depth, searcher)),
        };
        (self.depth > 0).then_some(Forecast { depth, columns })
    }
}
