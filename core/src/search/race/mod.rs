//! Races the columns that the search left in doubt. A plain state machine: it hands out blocks of
//! rollouts, takes their sums, and drops the columns that fall behind.
//!
//! It decides only when a pass is complete, on that pass and those before. Any number of later
//! blocks may be under way meanwhile, and they change no decision.

pub(crate) mod block;
pub(crate) mod draws;
mod passes;
pub(crate) mod risk;
mod rollout;
mod samples;

use std::collections::VecDeque;

use passes::{BLOCKS_A_PASS, RacePass};
use samples::{PassSums, Samples};

use super::deepening::schedule::RaceLimits;
use super::deepening::standings::{Gap, Standings, combined};
use super::{Advice, Block, BlockSums, Deepening};
use crate::{Column, SIZE};

/// How readily a race gives up on a column. The errors have long tails, and a race that was given
/// an effort can afford to look into them.
struct Cutoffs {
    /// It enters if the search has it within this many of a one-ply gap's typical errors.
    entry: f64,
    /// It is dropped once it is this many standard errors behind.
    exit: f64,
}

const UNTIL_SETTLED: Cutoffs = Cutoffs {
    entry: RACE_ENTRY,
    exit: 2.5,
};
const WHOLE_EFFORT: Cutoffs = Cutoffs {
    entry: 1.7,
    exit: 4.0,
};

/// A column that the search has within this many typical errors of the best is raced by default.
pub(crate) const RACE_ENTRY: f64 = 0.9;

/// One pass says too little of its own error to settle a choice.
const LEAST_PASSES: u64 = 2;

/// The search's error on a board of usual volatility, and the sampling error of one early pass
/// there. Both are parts of a one-ply gap's error, measured on `tests/data/close-calls.tsv`.
const SEARCH_ERROR: f64 = 0.25;
const USUAL_PASS_ERROR: f64 = 0.16;
const LEAST_VOLATILITY: f64 = 0.7;

/// Says which block of a race some sums are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockId {
    pass: u64,
    column: Column,
    index: usize,
}

impl BlockId {
    /// The column that its rollouts start in.
    pub fn column(self) -> Column {
        self.column
    }
}

/// A pass that has been opened and is not yet decided.
#[derive(Clone, Debug)]
struct OpenPass {
    pass: RacePass,
    sums: [PassSums; SIZE],
    /// For each column, a bit for each block that is in.
    arrived: [u16; SIZE],
}

/// A race under way.
#[derive(Clone)]
pub struct Race {
    search: Deepening,
    limits: RaceLimits,
    /// The search's standings, which the rollouts correct.
    prior: Standings,
    standings: Standings,
    /// The columns still in it, in the order in which they win ties.
    runners: Vec<Column>,
    samples: Samples,
    /// How much the early rollouts scatter, where 1 is usual. The network is less sure on some
    /// boards, and there the search's error and the rollouts' drift are greater too.
    volatility: f64,
    /// What the rollouts have shown of each column: how far they looked, and its risk.
    shown: [(u32, Option<f64>); SIZE],
    /// The passes decided, and what they took.
    decided: u64,
    effort: f64,
    rollouts: u64,
    open: VecDeque<OpenPass>,
    /// What the open passes take of each runner.
    open_effort: f64,
    /// The latest pass's blocks that have not been handed out.
    waiting: VecDeque<BlockId>,
}

impl Race {
    /// A race among the columns that `search` has not ruled out. `None` if it needs none.
    pub fn new(search: &Deepening) -> Option<Self> {
        let limits = search.schedule.race_limits?;
        let prior = Standings::of_search(&search.root)?;
        let columns = search.root.columns().map(|(column, ..)| column);
        let mut race = Self {
            search: search.clone(),
            limits,
            prior,
            standings: prior,
            runners: columns.filter(|&column| !prior.is_twin(column)).collect(),
            samples: Samples::default(),
            volatility: 1.0,
            shown: [(0, None); SIZE],
            decided: 0,
            effort: 0.0,
            rollouts: 0,
            open: VecDeque::new(),
            open_effort: 0.0,
            waiting: VecDeque::new(),
        };
        let entry = race.cutoffs().entry * search.root.typical_error;
        race.keep_within(entry, |gap| gap.points);
        (!race.is_over()).then_some(race)
    }

    /// The next block to play. There is none while those under way may use up the effort, but
    /// dropping a column leaves effort for more.
    pub fn next_block(&mut self) -> Option<(BlockId, Block)> {
        if self.waiting.is_empty() && self.can_afford_a_pass() {
            self.open_pass();
        }
        let id = self.waiting.pop_front()?;
        let pass = RacePass::new(id.pass, self.limits.horizon);
        Some((
            id,
            pass.block(&self.search.root.decision, id.column, id.index),
        ))
    }

    /// Whether the block's column is still in the race.
    pub fn needs(&self, id: BlockId) -> bool {
        self.runners.contains(&id.column)
    }

    /// Takes a block's sums, in any order. Returns whether that decided a pass.
    pub fn record(&mut self, id: BlockId, sums: BlockSums) -> bool {
        let place = id.pass.checked_sub(self.decided);
        if let Some(open) = place.and_then(|place| self.open.get_mut(place as usize)) {
            open.sums[id.column.index()][id.index] = sums;
            open.arrived[id.column.index()] |= 1 << id.index;
        }
        let before = self.decided;
        while !self.is_over()
            && let Some(complete) = self.take_complete_pass()
        {
            self.decide(&complete);
        }
        self.decided > before
    }

    /// Whether the choice is settled, if that is enough, or else the effort is spent.
    pub fn is_over(&self) -> bool {
        let is_settled = || self.decided >= LEAST_PASSES && self.search.is_settled(&self.standings);
        self.runners.len() < 2
            || (self.limits.ends_when_settled && is_settled())
            || self.effort >= self.limits.effort
    }

    /// The columns that are still in it.
    pub fn runners(&self) -> &[Column] {
        &self.runners
    }

    /// The share of its effort that is spent. It may be settled sooner.
    pub fn done(&self) -> f64 {
        (self.effort / self.limits.effort).min(1.0)
    }

    /// The advice as of the last pass decided.
    pub fn advice(&self) -> Advice {
        let shown = Column::ALL.map(|column| self.shown[self.standings.original(column).index()]);
        self.search
            .game_advice(&self.standings, shown, self.rollouts)
    }

    fn can_afford_a_pass(&self) -> bool {
        self.effort + self.open_effort * (self.runners.len() as f64) < self.limits.effort
    }

    fn open_pass(&mut self) {
        let number = self.decided + self.open.len() as u64;
        let pass = RacePass::new(number, self.limits.horizon);
        self.open_effort += pass.effort();
        self.open.push_back(OpenPass {
            pass,
            sums: Default::default(),
            arrived: [0; SIZE],
        });
        for &column in &self.runners {
            let blocks = (0..BLOCKS_A_PASS).map(|index| BlockId {
                pass: number,
                column,
                index,
            });
            self.waiting.extend(blocks);
        }
    }

    fn take_complete_pass(&mut self) -> Option<OpenPass> {
        const ALL: u16 = (1 << BLOCKS_A_PASS) - 1;
        self.open.pop_front_if(|open| {
            self.runners
                .iter()
                .all(|own| open.arrived[own.index()] == ALL)
        })
    }

    fn decide(&mut self, OpenPass { pass, sums, .. }: &OpenPass) {
        let played = self
            .runners
            .iter()
            .map(|&column| (column, sums[column.index()]));
        self.samples.add(pass, &Vec::from_iter(played));
        self.decided += 1;
        self.open_effort -= pass.effort();
        self.effort += pass.effort() * self.runners.len() as f64;
        self.rollouts += pass.rollouts() * self.runners.len() as u64;
        let first_horizon = RacePass::new(0, self.limits.horizon).horizon();
        let sees_the_rise = self.search.root.decision.clock.drops_left() <= first_horizon;
        for &column in &self.runners {
            let risk = sees_the_rise.then(|| self.samples.risk(column));
            self.shown[column.index()] = (pass.horizon(), risk);
        }
        if pass.has_first_style() {
            let a_pass = self.samples.usual_error(&self.runners) * (self.decided as f64).sqrt();
            let usual = USUAL_PASS_ERROR * self.search.root.typical_error;
            self.volatility = LEAST_VOLATILITY.max(a_pass / usual);
        }
        self.correct_standings();
        self.keep_within(self.cutoffs().exit, |gap| gap.points / gap.std_error);
    }

    /// Moves each runner's value from the search's toward its rollouts', by as much as their errors
    /// warrant. The two err in different ways, so together they are better than either.
    fn correct_standings(&mut self) {
        let root = &self.search.root;
        let scale = self.volatility * root.error_persistence * root.typical_error;
        let search_error = SEARCH_ERROR * scale;
        let drift = self.samples.drift() * scale;
        let rollout_error = combined(self.samples.usual_error(&self.runners), drift);
        let whole = combined(search_error, rollout_error);
        let trust = (search_error / whole) * (search_error / whole);

        let value = |column| {
            let searched = self.prior.leader_points - self.prior.gap(column).points;
            searched + trust * (self.samples.points(column) - searched)
        };
        let values = Vec::from_iter(self.runners.iter().map(|&column| (column, value(column))));
        let best = values.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1));
        let &(leader, most) = best.expect("a race has runners");
        self.standings.lead(leader, most);
        for &(column, points) in values.iter().filter(|&&(column, _)| column != leader) {
            let rollout_error = combined(self.samples.sampling_error(leader, column), drift);
            let std_error = combined((1.0 - trust) * search_error, trust * rollout_error);
            self.standings.compare(
                column,
                leader,
                Gap {
                    points: most - points,
                    std_error,
                },
            );
        }
    }

    fn cutoffs(&self) -> Cutoffs {
        if self.limits.ends_when_settled {
            UNTIL_SETTLED
        } else {
            WHOLE_EFFORT
        }
    }

    /// Drops the runners whose `distance` behind the leader is over `limit`.
    fn keep_within(&mut self, mut limit: f64, distance: fn(Gap) -> f64) {
        let leader = self.standings.leader;
        let behind = |column| distance(self.standings.gap(column));
        if !self.limits.ends_when_settled {
            // Whoever gave an effort wants it spent, so the closest rival always stays.
            let rivals = self.runners.iter().filter(|&&column| column != leader);
            let closest = rivals.copied().map(behind).min_by(f64::total_cmp);
            limit = limit.max(closest.unwrap_or_default());
        }
        self.runners
            .retain(|&column| column == leader || behind(column) <= limit);
        self.waiting.retain(|id| self.runners.contains(&id.column));
    }
}
