//! Plans a search under `game` as rounds of growing effort, so that there is always an answer to give.

pub(crate) mod root;
pub(crate) mod schedule;
pub(crate) mod standings;

use root::Root;
use schedule::{RoundEffort, Schedule};
use standings::Standings;

use super::advice::Findings;
use super::advice::levels::levels_left;
use super::race::RACE_ENTRY;
use super::{
    Advice, Budget, ColumnAdvice, Goal, Node, Objective, Race, Round, Rounds, Settings, Value,
};
use crate::{Clock, Column, Position, SIZE};

/// Hands out rounds under `game`.
#[derive(Clone)]
pub struct Deepening {
    goal: Goal,
    clock: Clock,
    pub(crate) schedule: Schedule,
    pub(crate) root: Root,
    /// What rollouts found. The lines searched may show more.
    pub(crate) risks: [f64; SIZE],
}

impl Deepening {
    /// Plans the search of `position`, with settings that have been [checked](Settings::check).
    pub fn new(position: &Position, settings: &Settings) -> Self {
        let rules = position.rules();
        Self {
            goal: settings.goal(rules),
            clock: position.clock(),
            schedule: Schedule::new(position, settings),
            root: Root::new(position.into(), rules.mode()),
            risks: [0.0; SIZE],
        }
    }

    pub(crate) fn is_settled(&self, standings: &Standings) -> bool {
        let gain = self.goal.gain();
        let mut gaps = self
            .root
            .columns()
            .map(|(column, ..)| standings.gap(column));
        gaps.all(|gap| Objective::Game.is_settled(gain * gap.points, gain * gap.std_error))
    }

    /// Whether the search has a rival so near that only a race can rule it out.
    fn is_close(&self, standings: &Standings) -> bool {
        self.root.columns().any(|(column, ..)| {
            let gap = standings.gap(column).points;
            gap > 0.0 && gap <= RACE_ENTRY * self.root.typical_error
        })
    }

    /// The advice. `raced` gives each column's horizon and risk from a race.
    pub(crate) fn game_advice(
        &self,
        standings: &Standings,
        raced: [(u32, Option<f64>); SIZE],
        rollouts: u64,
    ) -> Advice {
        let gain = self.goal.gain();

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

            ColumnAdvice {
                column,
                value: Some(value),
                std_error: Some(gap.std_error * gain),
                game_over: Some(game_over),
                depth: Some(horizon.max(node.depth.into())),
                levels_left: Some(levels_left(to_come, self.goal.rules, self.clock)),
            }
        });
        let findings = Findings {
            objective: Objective::Game,
            columns,
            best: standings.leader,
            settled: self.is_settled(standings) && (rollouts > 0 || !self.is_close(standings)),
            exact: self.root.columns().all(|(.., value)| value.is_exact()),
            rollouts,
        };
        findings.into_advice(&self.root.decision)
    }
}

impl Rounds for Deepening {
    fn goal(&self) -> &Goal {
        &self.goal
    }

    fn next_round(&mut self) -> Option<Round> {
        loop {
            let RoundEffort { depth, budget } = self.schedule.steps.pop_front()?;
            let is_exact = budget == Budget::EXACT;
            let roots = match is_exact {
                true => self.root.even_round(depth, budget),
                false => self.root.selective_round(depth, budget),
            };
            let (columns, nodes): (_, Vec<Node>) = roots.into_iter().unzip();
            if let Some(depth) = nodes.iter().map(|node| node.depth.into()).max() {
                return Some(Round {
                    depth,
                    nodes,
                    columns,
                    is_slight: !is_exact,
                    may_be_last: self.schedule.steps.is_empty(),
                    span: if is_exact { 0.0..1.0 } else { 0.0..0.0 },
                    budget,
                });
            }
        }
    }

    fn record(&mut self, round: &Round, values: &[Value]) {
        for ((&column, &node), &value) in round.columns.iter().zip(&round.nodes).zip(values) {
            self.root.record(round.budget, column, node, value);
        }
    }

    fn advice(&self) -> Option<Advice> {
        Some(self.game_advice(&Standings::of_search(&self.root)?, [(0, None); SIZE], 0))
    }

    fn contest(&self) -> f64 {
        self.root.contest()
    }

    fn race(&self) -> Option<Race> {
        let is_lost = self
            .root
            .columns()
            .all(|(.., value)| value.game_over() == 1.0);
        if is_lost { None } else { Race::new(self) }
    }
}
