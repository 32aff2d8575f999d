//! Nodes and blocks on the wire.

use drop7_core::search::parts::{Block, BlockParts, Goal, Node, NodeParts};
use drop7_core::{BadDisc, Clock, Column, Disc};
use drop7_proto::v1;

use crate::wire::{self, BadMessage, bad};

pub(super) fn encode_block(column: Column, block: &Block) -> v1::Block {
    let (node, parts) = block.to_parts();
    v1::Block {
        column: column.into(),
        node: Some(encode_node(&node)),
        seed: parts.seed,
        slice: parts.slice,
        rollouts: parts.rollouts,
        plays_to_rise: parts.plays_to_rise,
    }
}

pub(super) fn decode_block(block: &v1::Block, goal: &Goal) -> Result<Block, BadMessage> {
    let node = block
        .node
        .as_ref()
        .ok_or_else(|| bad("the block has no node"))?;
    let parts = BlockParts {
        seed: block.seed,
        slice: block.slice,
        rollouts: block.rollouts,
        plays_to_rise: block.plays_to_rise,
    };
    Block::new(decode_node(node, goal)?, parts).map_err(bad)
}

pub(super) fn encode_node(node: &Node) -> v1::Node {
    let NodeParts {
        planes,
        clock,
        depth,
        budget,
        seed,
        first_drop,
    } = node.to_parts();
    v1::Node {
        planes: planes.into(),
        level: clock.level(),
        drops_left: clock.drops_left(),
        depth,
        budget: budget.doublings(),
        seed: seed.into(),
        opening: first_drop.map(|(disc, column)| v1::Opening {
            disc: disc.digit(),
            column: column.into(),
        }),
    }
}

pub(super) fn decode_node(node: &v1::Node, goal: &Goal) -> Result<Node, BadMessage> {
    let first_drop = node.opening.map(|drop| {
        let disc = Disc::from_digit(drop.disc).ok_or_else(|| bad(BadDisc))?;
        Ok::<_, BadMessage>((disc, Column::try_from(drop.column).map_err(bad)?))
    });
    let parts = NodeParts {
        planes: node.planes[..]
            .try_into()
            .map_err(|_| bad("a node has nine planes"))?,
        clock: Clock::new(goal.rules().mode(), node.level, Some(node.drops_left)).map_err(bad)?,
        depth: node.depth,
        budget: wire::decode_budget(node.budget)?,
        seed: node
            .seed
            .try_into()
            .map_err(|_| bad("a seed is under 65536"))?,
        first_drop: first_drop.transpose()?,
    };
    Node::from_parts(parts, goal).map_err(bad)
}
