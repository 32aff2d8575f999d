//! A task of the race: some rollouts of one column, and the sums that they give.

use std::time::Duration;

use crate::search::{Budget, Node};

/// Rollouts that start with the same drop. Their sums depend on this and the goal, and on
/// nothing else.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block {
    /// The first drop. Its depth is the horizon, and its budget is that of the search which
    /// chooses the second move. Each later move gets half as much.
    pub(crate) node: Node,
    pub(crate) parts: BlockParts,
}

/// What a [`Block`] holds beside its first drop.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockParts {
    /// Fixes the draws. Columns that are to be compared get the same one.
    pub seed: u64,
    /// Which of the [`SLICES`](Block::SLICES) its rollouts start in, from 0.
    pub slice: u32,
    /// How many rollouts it plays.
    pub rollouts: u32,
    /// Whether rollouts go on past the horizon, until they are sure to survive the next rise.
    pub plays_to_rise: bool,
}

/// The parts make no block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a block has a first drop, a budget of at most 256, a slice under {}, and from 1 to {} rollouts",
    Block::SLICES,
    Block::MOST_ROLLOUTS
)]
pub struct BadBlock;

impl Block {
    /// All that can follow the first drop is laid out by gray branch, and within a branch by next
    /// disc, and cut into this many equally likely slices.
    pub const SLICES: u32 = 7;
    /// The most rollouts in one block.
    pub const MOST_ROLLOUTS: u32 = 1024;
    const MOST_BUDGET: Budget = Budget::doublings_of(8);

    /// Checks a block, which may be from another machine.
    pub fn new(node: Node, parts: BlockParts) -> Result<Self, BadBlock> {
        let is_sound = node.first_drop.is_some()
            && node.budget <= Self::MOST_BUDGET
            && parts.slice < Self::SLICES
            && (1..=Self::MOST_ROLLOUTS).contains(&parts.rollouts);
        is_sound.then_some(Self { node, parts }).ok_or(BadBlock)
    }

    /// The inverse of [`new`](Self::new).
    pub fn to_parts(&self) -> (Node, BlockParts) {
        (self.node, self.parts)
    }

    /// Whether sums from another machine are in range.
    pub fn can_give(&self, sums: &BlockSums) -> bool {
        /// Far beyond any sum of corrections, and small enough that squares stay finite.
        const MOST_POINTS: f64 = 1e9;
        let rollouts = f64::from(self.parts.rollouts);
        // A rollout adds a chance of losing at each drop before the rise.
        let most_losses = rollouts * f64::from(self.node.clock.drops_left() + 1);
        sums.points.abs() <= rollouts * MOST_POINTS && (0.0..=most_losses).contains(&sums.losses)
    }

    /// About how many boards a rollout looks at every drop on, which is what a budget counts.
    pub(crate) fn effort_a_rollout(horizon: u32, search: Budget) -> f64 {
        f64::from(horizon - 1) + search.weight() - 1.0
    }

    /// Roughly how long it takes a fast core.
    pub fn duration(&self) -> Duration {
        let effort = Self::effort_a_rollout(self.node.depth.into(), self.node.budget);
        Duration::from_micros(50).mul_f64(effort * f64::from(self.parts.rollouts))
    }
}

/// Sums over a block's rollouts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BlockSums {
    /// Their points to come, with the luck taken out. One rollout's may be negative.
    pub points: f64,
    /// Their chances of losing by the next rise, as far as they were played.
    pub losses: f64,
}
