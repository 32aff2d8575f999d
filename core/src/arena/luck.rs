//! Measures a game's luck: the network's value of what came, less its value of what might have.
//!
//! The mean is zero for any player, so taking a multiple of it off the scores leaves their mean
//! and removes much of their noise.

use crate::kernel::{Kernel, Planes, Reveals};
use crate::network::Network;
use crate::search::outlook::{Drops, Outlook};
use crate::{Column, Ending, Mode, Position, Turn};

const PROSPECTS: f64 = 32.0;

pub(super) struct Judge {
    network: Network,
    outlook: Outlook,
    reveals: Reveals,
    pub(super) luck: f64,
}

impl Judge {
    pub(super) fn new(kernel: Kernel, mode: Mode) -> Self {
        let (network, outlook) = (Network::embedded(mode), Outlook::new(kernel));
        Self { network, outlook, reveals: Reveals::default(), luck: 0.0 }
    }

    pub(super) fn observe(&mut self, position: &Position, column: Column, turn: &Turn) {
        let (rules, clock, disc) = (position.rules(), position.clock(), position.disc());
        let (planes, mode) = (&Planes::from(position.board()), rules.mode());
        let drops =
            Drops { planes, clock, mode, discs: rules.discs(), column: None, budget: PROSPECTS };
        self.outlook.survey(&self.network, &drops);
        self.luck += self.outlook.best(planes, disc).1;
        for &other in rules.discs() {
            self.luck -= rules.chance_of(other) * self.outlook.best(planes, other).1;
        }

        // Both sides must be valued on boards with every number showing, or the mean is not zero.
        self.outlook
            .survey(&self.network, &Drops { discs: &[disc], column: Some(column), ..drops });
        let next = clock.tick(mode).earliest_alike(mode);
        self.luck += f64::from(turn.points());
        self.luck -= self.outlook.sums.iter().map(|sum| sum.points()).sum::<f64>();
        for prospect in std::mem::take(&mut self.outlook.prospects) {
            self.luck += prospect.chance * prospect.estimate;
            self.reveals.start(prospect.planes, PROSPECTS, prospect.planes.hash());
            for (shown, weight) in &mut self.reveals {
                let chance = prospect.chance * weight / PROSPECTS;
                self.luck -= chance * self.outlook.estimate(&self.network, &shown, next);
            }
        }
        if let Ending::Settled(board) = turn.ending {
            self.luck += self.outlook.estimate(&self.network, &Planes::from(&board), next);
        }
    }
}
