//! The passes of a race: what each asks of every column that is still in it.

use crate::Column;
use crate::search::{Block, BlockParts, Budget, Decision, Node};

/// A pass plays two blocks in each slice. How they differ measures the sampling error.
pub(crate) const BLOCKS_A_PASS: usize = 2 * Block::SLICES as usize;

/// How the rollouts of some passes are played.
#[derive(Clone, Copy, Debug)]
struct RolloutStyle {
    /// The first pass that is played this way.
    from: u64,
    rollouts_a_block: u32,
    horizon: u32,
    /// The second move is searched with a budget of 2 to this power.
    search_doublings: u8,
    /// The error that such rollouts would have if there were no end of them, as a part of a
    /// one-ply gap's. It comes from their weak moves and their horizon. The first two are measured on
    /// `tests/data/close-calls.tsv`, which is too rough to measure the rest: they follow the trend.
    drift: f64,
}

/// Rollouts get stronger as a race goes on, so that their drift stays near their sampling error.
/// Blocks grow too, slowly enough that a fleet's last ones do not keep it waiting, and fast enough
/// that its coordinator keeps up.
const STYLES: [RolloutStyle; 7] = [
    RolloutStyle {
        from: 0,
        rollouts_a_block: 7,
        horizon: 6,
        search_doublings: 2,
        drift: 0.11,
    },
    RolloutStyle {
        from: 3,
        rollouts_a_block: 7,
        horizon: 6,
        search_doublings: 3,
        drift: 0.08,
    },
    RolloutStyle {
        from: 16,
        rollouts_a_block: 7,
        horizon: 8,
        search_doublings: 4,
        drift: 0.06,
    },
    RolloutStyle {
        from: 96,
        rollouts_a_block: 14,
        horizon: 10,
        search_doublings: 5,
        drift: 0.05,
    },
    RolloutStyle {
        from: 176,
        rollouts_a_block: 14,
        horizon: 10,
        search_doublings: 6,
        drift: 0.04,
    },
    RolloutStyle {
        from: 416,
        rollouts_a_block: 28,
        horizon: 12,
        search_doublings: 7,
        drift: 0.04,
    },
    RolloutStyle {
        from: 768,
        rollouts_a_block: 35,
        horizon: 12,
        search_doublings: 8,
        drift: 0.04,
    },
];

/// One pass of a race.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RacePass {
    number: u64,
    style: RolloutStyle,
}

impl RacePass {
    /// The pass of that number, from 0. A `horizon` replaces the usual one.
    pub(crate) fn new(number: u64, horizon: Option<u32>) -> Self {
        let usual = STYLES[STYLES.partition_point(|style| style.from <= number) - 1];
        Self {
            number,
            style: RolloutStyle {
                horizon: horizon.unwrap_or(usual.horizon),
                ..usual
            },
        }
    }

    /// One of a column's [`BLOCKS_A_PASS`]. Neighbours, from an even `index`, share a slice.
    pub(crate) fn block(&self, decision: &Decision, column: Column, index: usize) -> Block {
        let budget = Budget::doublings_of(self.style.search_doublings);
        let parts = BlockParts {
            seed: 2 * self.number + index as u64 % 2,
            slice: index as u32 / 2,
            rollouts: self.style.rollouts_a_block,
            plays_to_rise: false,
        };
        Block {
            node: Node::root(decision, column, self.style.horizon, budget),
            parts,
        }
    }

    /// What one column's part of it takes from a budget.
    pub(crate) fn effort(&self) -> f64 {
        let budget = Budget::doublings_of(self.style.search_doublings);
        self.rollouts() as f64 * Block::effort_a_rollout(self.style.horizon, budget)
    }

    /// The rollouts that it plays for one column.
    pub(crate) fn rollouts(&self) -> u64 {
        BLOCKS_A_PASS as u64 * u64::from(self.style.rollouts_a_block)
    }

    /// The drops that its rollouts look ahead.
    pub(crate) fn horizon(&self) -> u32 {
        self.style.horizon
    }

    /// Whether its rollouts are of the first and weakest kind.
    pub(crate) fn has_first_style(&self) -> bool {
        self.style.from == 0
    }

    /// See [`RolloutStyle::drift`].
    pub(crate) fn drift(&self) -> f64 {
        self.style.drift
    }
}
