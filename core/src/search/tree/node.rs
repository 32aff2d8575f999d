//! A question for the search. Its answer depends on the node and the goal, and on nothing else.

use std::time::Duration;

use super::selective::depth_for;
use crate::hash::{GOLDEN, hash_words, mix};
use crate::kernel::{PLANES, Planes};
use crate::network::Afterstate;
use crate::search::{Budget, Decision, Goal, Objective};
use crate::{Clock, Column, Disc};

/// The deepest search.
pub(crate) const MAX_DEPTH: u32 = 12;

/// A board to be searched for some drops. Of a board and its mirror image, it holds the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub(crate) planes: Planes,
    /// The hash of the planes and the seed. Samples are drawn from it.
    pub(crate) hash: u64,
    /// Tells independent samples of one board apart. Children inherit it.
    pub(crate) seed: u16,
    pub(crate) clock: Clock,
    pub(crate) depth: u8,
    pub(crate) budget: Budget,
    /// The first drop, if it is already chosen.
    pub(crate) first_drop: Option<(Disc, Column)>,
}

/// How a node's value is found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expansion {
    /// From every disc in every column.
    FullWidth,
    /// From the network's value of every drop, with the likely ones searched deeper.
    Selective,
    /// From random games, when too little budget is left to branch well.
    PlayOut,
    /// From the network alone.
    Estimate,
}

/// The least budget with which `average` branches rather than plays out.
const LEAST_BRANCHING: Budget = Budget::doublings_of(12);

/// A [`Node`] taken apart for the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeParts {
    /// A plane for each number that a cell may show, then the grays, then the cracked grays.
    pub planes: [u64; PLANES],
    /// The clock for the first drop.
    pub clock: Clock,
    /// Drops to search.
    pub depth: u32,
    /// How much branching is allowed.
    pub budget: Budget,
    /// Tells independent samples of one board apart.
    pub seed: u16,
    /// The first drop, if it is already chosen.
    pub first_drop: Option<(Disc, Column)>,
}

/// Why the parts are not a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadNode {
    /// The planes are no board that a player could face.
    #[error("the planes are not a board at rest with room for a drop")]
    Board,
    /// The depth is out of range.
    #[error("the depth must be from 1 to {MAX_DEPTH}")]
    Depth,
    /// The first drop is illegal.
    #[error("that disc cannot be dropped in that column")]
    FirstDrop,
}

impl Node {
    #[inline(always)]
    pub(crate) fn new(planes: Planes, clock: Clock, depth: u8, budget: Budget) -> Self {
        let flips = planes.follows_its_mirror();
        let planes = if flips { planes.mirrored() } else { planes };
        Self {
            planes,
            hash: planes.hash(),
            seed: 0,
            clock,
            depth,
            budget,
            first_drop: None,
        }
    }

    /// The same question, answered with other samples. The node must have had no seed.
    #[inline(always)]
    pub(crate) fn with_seed(self, seed: u16) -> Self {
        Self {
            hash: self.hash ^ GOLDEN.wrapping_mul(seed.into()),
            seed,
            ..self
        }
    }

    /// The value of playing `column`, which must be open.
    pub fn root(decision: &Decision, column: Column, depth: u32, budget: Budget) -> Self {
        let node = Self::new(decision.planes, decision.clock, depth as u8, budget);
        node.with_first_drop(&decision.planes, decision.disc, column)
    }

    /// Under `game`, the value of a board with every number showing, before its disc is dealt.
    pub fn before_deal(planes: Planes, clock: Clock, budget: Budget) -> Self {
        Self::new(
            planes,
            clock,
            depth_for(budget).min(MAX_DEPTH) as u8,
            budget,
        )
    }

    /// Fixes the first drop, given by its column on `planes`, which this node may have mirrored.
    fn with_first_drop(self, planes: &Planes, disc: Disc, column: Column) -> Self {
        let column = match (*planes == self.planes, planes.mirrored() == self.planes) {
            (true, true) => column.min(column.mirrored()),
            (true, false) => column,
            _ => column.mirrored(),
        };
        Self {
            first_drop: Some((disc, column)),
            ..self
        }
    }

    /// Checks a node from another machine.
    pub fn from_parts(parts: NodeParts, goal: &Goal) -> Result<Self, BadNode> {
        let planes = Planes::checked(parts.planes)
            .filter(|planes| goal.objective == Objective::Average || planes.unknown() == 0)
            .ok_or(BadNode::Board)?;
        if !(1..=MAX_DEPTH).contains(&parts.depth) {
            return Err(BadNode::Depth);
        }
        let node =
            Self::new(planes, parts.clock, parts.depth as u8, parts.budget).with_seed(parts.seed);
        match parts.first_drop {
            None => Ok(node),
            Some((disc, column)) if disc != Disc::Cracked && planes.is_open(column) => {
                Ok(node.with_first_drop(&planes, disc, column))
            }
            Some(_) => Err(BadNode::FirstDrop),
        }
    }

    /// The inverse of [`from_parts`](Self::from_parts).
    pub fn to_parts(&self) -> NodeParts {
        NodeParts {
            planes: self.planes.0,
            clock: self.clock,
            depth: self.depth.into(),
            budget: self.budget,
            seed: self.seed,
            first_drop: self.first_drop,
        }
    }

    pub(crate) fn afterstate(&self) -> Afterstate {
        Afterstate::new(&self.planes, self.clock)
    }

    #[inline(always)]
    pub(crate) fn expansion(&self, goal: &Goal) -> Expansion {
        let can_play_out = self.depth > 1 && self.first_drop.is_none();
        match goal.objective {
            Objective::Game if self.depth == 0 => Expansion::Estimate,
            objective if objective.is_selective(self.budget) => Expansion::Selective,
            Objective::Average if can_play_out && self.budget < LEAST_BRANCHING => {
                Expansion::PlayOut
            }
            _ => Expansion::FullWidth,
        }
    }

    /// Identifies the node's value in the table.
    #[inline(always)]
    pub(crate) fn key(&self, goal: &Goal) -> u64 {
        let first_drop = self
            .first_drop
            .map_or(0, |(disc, column)| disc.digit() << 4 | u32::from(column));
        let details = u64::from(self.clock.level() << 8 | self.clock.drops_left()) << 32
            | u64::from(u32::from(self.depth) << 16 | self.budget.doublings() << 8 | first_drop);
        mix(self.hash ^ hash_words([details, goal.salt]))
    }

    /// Roughly how long a search of it takes a fast core, and at most an hour.
    pub fn duration(&self, goal: &Goal) -> Duration {
        Duration::from_secs_f64((self.cost(goal) * 1e-9).min(3600.0))
    }

    /// A rough count of the waves that a search of it takes, for splitting work evenly.
    pub(crate) fn cost(&self, goal: &Goal) -> f64 {
        let free_drops = i32::from(self.depth) - i32::from(self.first_drop.is_some());
        let outcomes = self.budget.weight().min(8_f64.powi(self.depth.into()));
        let usual = match goal.objective {
            objective if objective.is_selective(self.budget) => {
                5e3 * self.budget.weight().min(50_f64.powi(self.depth as i32 - 1))
            }
            Objective::Average => 2.0 * self.budget.weight().min(7_f64.powi(free_drops) * outcomes),
            _ => 4.0 * 30_f64.powi(free_drops) * outcomes.sqrt(),
        };
        // With no budget to bound them, cascades differ a thousandfold from board to board.
        match self.budget {
            Budget::EXACT => usual * self.planes.volatility().powi(2),
            _ => usual,
        }
    }
}
