//! Plays on from a position, as a player who looks one drop ahead.

use drop7_core::kernel::Planes;
use drop7_core::network::Network;
use drop7_core::search::parts::{Drops, Lookahead};
use drop7_core::{Column, Disc, Game, Kernel, Position, Turn};

/// The ways of ending that a rollout weighs for each drop.
const SUCCESSORS: f64 = 8.0;

/// One drop of a rollout.
#[derive(Clone)]
pub(super) struct PlayedDrop {
    pub(super) disc: Disc,
    pub(super) turn: Turn,
}

/// One way that a game may go on.
pub(super) struct Rollout {
    pub(super) drops: Vec<PlayedDrop>,
    /// `None` if the game was lost.
    pub(super) end: Option<Position>,
}

/// Plays the column that the network likes best.
pub(super) struct RolloutPlayer {
    network: Network,
    lookahead: Lookahead,
}

impl RolloutPlayer {
    /// With no `network`, the embedded one plays.
    pub(super) fn new(position: &Position, network: Option<&Network>) -> Self {
        let rules = position.rules();
        let network = network
            .cloned()
            .unwrap_or_else(|| Network::embedded(rules.mode()));
        Self {
            network: network.under(rules),
            lookahead: Lookahead::new(Kernel::best()),
        }
    }

    /// The best column, and its points to come.
    pub(super) fn choose(&mut self, position: &Position) -> (Column, f64) {
        let planes = &Planes::from(position.board());
        let drops = Drops {
            planes,
            clock: position.clock(),
            mode: position.rules().mode(),
            discs: &[position.disc()],
            column: None,
            budget: SUCCESSORS,
        };
        self.lookahead.evaluate_drops(&self.network, &drops);
        self.lookahead.best(planes, position.disc())
    }

    /// Plays `first`, which is open, and goes on for up to `length` drops in all. One `seed` deals the
    /// same discs after every column, and hides the same number under each gray.
    pub(super) fn roll_out(
        &mut self,
        start: &Position,
        first: Column,
        seed: u64,
        length: usize,
    ) -> Rollout {
        let mut game = Game::from_position(*start, seed);
        let mut drops = Vec::with_capacity(length);
        while let Some(&position) = game.position()
            && drops.len() < length
        {
            let column = match drops.is_empty() {
                true => first,
                false => self.choose(&position).0,
            };
            drops.push(PlayedDrop {
                disc: position.disc(),
                turn: game.drop_disc(column).expect("the column is open"),
            });
        }
        Rollout {
            drops,
            end: game.position().copied(),
        }
    }
}
