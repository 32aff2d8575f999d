//! Samples of what a player sees next, spread evenly over what could come.

use crate::hash::{GOLDEN, below, fraction, mix};
use crate::kernel::Planes;
use crate::{Disc, Number, Rules};

/// Each unknown disc steps through its numbers by an irrational part of a turn, so that no two
/// keep time with each other or with the disc in hand.
const STEPS: [u64; 4] = [
    GOLDEN,
    0x6a09_e667_f3bc_c908,
    0xbb67_ae85_84ca_a73b,
    0x4d76_2d3a_39e4_58a1,
];

/// A set of draws of the unknown discs and the next disc. Each on its own is a fair draw, and
/// seven in Hardcore deal every number once.
#[derive(Clone, Copy, Debug)]
pub struct Draws {
    /// How many there are.
    pub count: u32,
    /// Fixes them all.
    pub seed: u64,
}

impl Draws {
    /// Draw number `index`: the board with every number showing, and the disc in hand.
    pub fn get(self, index: u32, unseen: &Planes, rules: Rules) -> (Planes, Disc) {
        let index = u64::from(index);
        let mut cell = 0;
        let planes = unseen.revealed(|numbers| {
            cell += 1;
            let step = STEPS[(cell - 1) % STEPS.len()];
            let first = mix(self.seed.wrapping_add(cell as u64));
            below(first.wrapping_add(index.wrapping_mul(step)), numbers)
        });
        let turn = mix(self.seed).wrapping_add(index * (u64::MAX / u64::from(self.count)));
        let disc = match (fraction(turn) - rules.gray_chance()) / (1.0 - rules.gray_chance()) {
            part @ 0.0.. => Disc::Numbered(Number::ALL[((part * 7.0) as usize).min(6)]),
            _ => Disc::Solid,
        };
        (planes, disc)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Board, Mode};

    #[test]
    fn seven_draws_deal_every_number_and_normal_deals_its_share_of_grays() {
        let planes = Planes::from(&Board::opening());
        let discs = |mode: Mode, count| {
            let draws = Draws { count, seed: 5 };
            (0..count).map(move |index| draws.get(index, &planes, mode.into()).1.digit())
        };
        assert_eq!(
            discs(Mode::Hardcore, 7)
                .map(|digit| 1 << digit)
                .sum::<u32>(),
            0xfe
        );
        assert_eq!(
            discs(Mode::Normal, 100).filter(|&digit| digit == 8).count(),
            31
        );
    }
}
