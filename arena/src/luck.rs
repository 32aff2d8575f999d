//! Measures a game's luck: the network's value of what came, less its value of what might have.
//!
//! The mean is zero for any player, so taking a multiple of it off the scores leaves their mean
//! and removes much of their noise.

use drop7_core::kernel::Planes;
use drop7_core::network::Network;
use drop7_core::search::parts::{Drops, Lookahead};
use drop7_core::{Column, Ending, Kernel, Position, Rules, Turn};

/// The ways of ending that are weighed for each drop. Fewer add noise, and no bias.
const SUCCESSORS: f64 = 32.0;

/// Adds up one game's luck.
pub struct LuckMeter {
    network: Network,
    lookahead: Lookahead,
    pub(crate) luck: f64,
}

impl LuckMeter {
    pub(crate) fn new(kernel: Kernel, rules: Rules) -> Self {
        let network = Network::embedded(rules.mode()).under(rules);
        let lookahead = Lookahead::new(kernel);
        Self {
            network,
            lookahead,
            luck: 0.0,
        }
    }

    pub(crate) fn observe(&mut self, position: &Position, column: Column, turn: &Turn) {
        let rules = position.rules();
        let clock = position.clock();
        let disc = position.disc();
        let planes = &Planes::from(position.board());
        let mode = rules.mode();
        let drops = Drops {
            planes,
            clock,
            mode,
            discs: rules.discs(),
            column: None,
            budget: SUCCESSORS,
        };
        self.lookahead.evaluate_drops(&self.network, &drops);
        self.luck += self.lookahead.best(planes, disc).1;
        for &other in rules.discs() {
            self.luck -= rules.chance_of(other) * self.lookahead.best(planes, other).1;
        }

        // Both sides must be valued on boards with every number showing, or the mean is not zero.
        self.lookahead.evaluate_drops(
            &self.network,
            &Drops {
                discs: &[disc],
                column: Some(column),
                ..drops
            },
        );
        let next = clock.tick(mode).earliest_alike(mode);
        self.luck += f64::from(turn.points());
        self.luck -= self
            .lookahead
            .value_once_revealed(&self.network, next, SUCCESSORS);
        if let Ending::Settled(board) = turn.ending {
            self.luck += self
                .lookahead
                .estimate(&self.network, &Planes::from(&board), next);
        }
    }
}
