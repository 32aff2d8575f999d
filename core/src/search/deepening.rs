//! Plans a search as rounds of growing effort, so that there is always an answer to give.

use super::levels::levels_left;
use super::root::Root;
use super::schedule::{RaceLimits, RoundEffort, Schedule};
use super::standings::Standings;
use super::{Advice, BadSettings, ColumnAdvice, Goal, Node, Objective, Settings, Value};
use crate::{Clock, Column, Mode, Position, SIZE};

/// A choice is settled when no rival would be better by more than a tie, were its value this many
/// standard errors too low.
const SETTLING_ERRORS: f64 = 2.0;

/// Nodes to evaluate together.
#[derive(Clone, Debug)]
pub struct Round {
    /// The most drops that any of them looks ahead.
    pub depth: u32,
    /// One for each column that is searched this round.
    pub nodes: Vec<Node>,
    /// Whether it is too small to be worth sharing with workers.
    pub is_slight: bool,
    /// Whether the search may end with it.
    pub may_be_last: bool,
    columns: Vec<Column>,
    step: RoundEffort,
}

/// Hands out rounds and takes their values. It keeps no clock: whoever runs it stops asking.
#[derive(Clone)]
pub struct Deepening {
    goal: Goal,
    clock: Clock,
    /// The rounds to come, last first.
    steps: Vec<RoundEffort>,
    /// Those of the race that follows the rounds, if one may.
    pub(super) race_limits: Option<RaceLimits>,
    pub(super) root: Root,
    /// What rollouts found. The lines searched may show more.
    pub(super) risks: [f64; SIZE],
}

impl Deepening {
    /// Plans the search of `position`.
    pub fn new(position: &Position, settings: &Settings) -> Result<Self, BadSettings> {
        let rules = position.rules();
        settings.check(rules.mode())?;
        let Schedule {
            mut steps,
            race_limits,
        } = Schedule::new(position, settings);
        steps.reverse();
        Ok(Self {
            goal: Goal::new(settings.objective, rules, settings.network.clone()),
            clock: position.clock(),
            steps,
            race_limits,
            root: Root::new(position.into(), rules.mode()),
            risks: [0.0; SIZE],
        })
    }

    /// What the rounds' nodes are evaluated for.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    pub(super) fn mode(&self) -> Mode {
        self.goal.rules.mode()
    }

    /// The next round, until the plan is done.
    pub fn next_round(&mut self) -> Option<Round> {
        loop {
            let step = self.steps.pop()?;
            let is_slight = self.goal.objective.is_selective(step.budget);
            let roots = match is_slight {
                true => self.root.selective_round(step.depth, step.budget),
                false => self.root.even_round(step.depth, step.budget),
            };
            let (columns, nodes): (Vec<Column>, Vec<Node>) = roots.into_iter().unzip();
            if let Some(depth) = nodes.iter().map(|node| node.depth.into()).max() {
                let may_be_last = step.may_be_last || self.steps.is_empty();
                return Some(Round {
                    depth,
                    nodes,
                    is_slight,
                    may_be_last,
                    columns,
                    step,
                });
            }
        }
    }

    /// Takes the values of a round's nodes, in their order.
    pub fn record(&mut self, round: &Round, values: &[Value]) {
        for ((&column, &node), &value) in round.columns.iter().zip(&round.nodes).zip(values) {
            self.root.record(round.step.budget, column, node, value);
        }
    }

    /// The advice as of the last round recorded.
    pub fn advice(&self) -> Option<Advice> {
        match self.goal.objective {
            Objective::Game => Some(self.game_advice(&self.standings()?, [(0, None); SIZE])),
            _ => self.plain_advice(),
        }
    }

    pub(super) fn standings(&self) -> Option<Standings> {
        Standings::of_search(&self.root, self.mode())
    }

    pub(super) fn is_settled(&self, standings: &Standings) -> bool {
        let tie = Advice::TIE / self.goal.gain();
        let mut gaps = self
            .root
            .columns()
            .map(|(column, ..)| standings.gap(column));
        gaps.all(|gap| gap.points + tie >= SETTLING_ERRORS * gap.std_error)
    }

    /// The advice under `game`. `raced` gives each column's horizon and risk from a race.
    pub(super) fn game_advice(
        &self,
        standings: &Standings,
        raced: [(u32, Option<f64>); SIZE],
    ) -> Advice {
        let gain = self.goal.gain();
        let best = standings.leader;
        let margin = self.rivals(best).map(|rival| standings.gap(rival));
        let margin = margin.min_by(|a, b| a.points.total_cmp(&b.points));
        let columns = Column::ALL.map(|column| {
            let Some((node, searched)) = self.root.searched(column) else {
                return ColumnAdvice::full(column);
            };
            let gap = standings.gap(column);
            let (horizon, risk) = raced[column.index()];
            let risk = risk.unwrap_or(self.risks[column.index()]);
            // Sums of rounded chances can fall just short of certainty, or pass it.
            let game_over = Value::rounded(0.0, risk, true)
                .game_over()
                .max(searched.game_over());
            let value = (standings.leader_points - gap.points).max(0.0) * gain;
            // The network gives even a lost board a few thousand points.
            let to_come = if game_over == 1.0 { 0.0 } else { value };
            let error = if column == best { margin } else { Some(gap) };
            ColumnAdvice {
                column,
                value: Some(value),
                std_error: error.map(|gap| gap.std_error * gain),
                game_over: Some(game_over),
                depth: Some(horizon.max(node.depth.into())),
                levels_left: Some(levels_left(to_come, self.goal.rules, self.clock)),
            }
        });
        self.advice_of(columns, best, self.is_settled(standings))
    }

    /// The advice under `points` or `average`.
    fn plain_advice(&self) -> Option<Advice> {
        let (best, most) = self.root.best()?;
        let columns = Column::ALL.map(|column| match self.root.searched(column) {
            None => ColumnAdvice::full(column),
            Some((node, value)) => ColumnAdvice {
                value: Some(value.points()),
                game_over: Some(value.game_over()),
                depth: Some(node.depth.into()),
                ..ColumnAdvice::full(column)
            },
        });
        // What a far longer search seldom adds to a sampled value.
        let doubt = |(node, value): (Node, Value)| match value.is_exact() {
            true => 0.0,
            false => value.points() / node.budget.weight().sqrt(),
        };
        let own_doubt = doubt(self.root.searched(best)?);
        let settled = self.root.columns().all(|(_, node, value)| {
            let gap = most - value.points();
            gap == 0.0 || gap + Advice::TIE >= own_doubt.midpoint(doubt((node, value)))
        });
        Some(self.advice_of(columns, best, settled))
    }

    fn advice_of(&self, columns: [ColumnAdvice; SIZE], best: Column, settled: bool) -> Advice {
        let value = |column: Column| columns[column.index()].value.unwrap_or_default();
        let next_best = self.rivals(best).map(value).max_by(f64::total_cmp);
        Advice {
            best_column: best,
            margin: next_best.map(|next| value(best) - next),
            settled,
            columns,
            objective: self.goal.objective,
            depth: columns
                .iter()
                .filter_map(|column| column.depth)
                .max()
                .unwrap_or_default(),
            exact: self.root.columns().all(|(.., value)| value.is_exact()),
            rollouts: 0,
        }
    }

    /// The columns that are another move than `best`. On a symmetric board its mirror image is not.
    fn rivals(&self, best: Column) -> impl Iterator<Item = Column> {
        let own = self.root.searched(best).map(|(node, _)| node);
        self.root
            .columns()
            .filter(move |&(_, node, _)| Some(node) != own)
            .map(|(column, ..)| column)
    }
}
