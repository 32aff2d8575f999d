//! Guesses what a board is still worth. Saving a colour for one large group pays most, so each
//! colour counts as one group, less some tiles for every piece that it is broken into.

use fastrand::Rng;

use super::Scoring;
use super::packed::{Cells, Packed};

/// One pass's opinions. Passes that differ find different lines.
#[derive(Clone, Copy, Debug)]
pub(super) struct Estimate {
    /// The colour to save, and how much the others count beside it.
    favourite: usize,
    others: f32,
    /// Tiles lost for each piece on a full board, and how many more on an empty one.
    loss: f32,
    late_loss: f32,
    /// Points off for each piece, and for each tile with no neighbour of its colour.
    piece: f32,
    single: f32,
    /// Points off once a colour has one tile, and the board cannot be cleared.
    stuck: f32,
    /// How much more pieces and single tiles count on a board that is nearly empty.
    urgency: f32,
}

impl Estimate {
    /// `counts` has each colour's tiles. The central figures were tuned on random boards.
    pub(super) fn random(scoring: Scoring, counts: &[usize], random: &mut Rng) -> Self {
        let centres = match scoring {
            Scoring::BrickPop => [0.5, 0.3, 0.5, 5.0, 3.0],
            Scoring::Squares | Scoring::Standard => [0.15, 0.1, 0.5, 10.0, 6.0],
        };
        let [others, loss, late_loss, piece, single] =
            centres.map(|centre| centre * (0.7 + 0.6 * random.f32()));
        let draws: Vec<f32> =
            counts.iter().map(|&count| count as f32 * (1.0 + 0.2 * random.f32())).collect();
        let favourite =
            (0..draws.len()).max_by(|&a, &b| draws[a].total_cmp(&draws[b])).unwrap_or(0) + 1;
        let stuck = if scoring == Scoring::Standard { 1000.0 } else { 0.0 };
        Self { favourite, others, loss, late_loss, piece, single, stuck, urgency: 6.0 }
    }

    /// The same opinions, but giving up points for a better chance to clear the board.
    pub(super) fn bent_on_clearing(self, random: &mut Rng) -> Self {
        let zeal = 1.0 + 2.0 * random.f32();
        Self {
            piece: self.piece * zeal,
            single: self.single * zeal,
            urgency: 4.0 * self.urgency,
            ..self
        }
    }

    /// `gone` is the part of the tiles that has been removed.
    #[inline(always)]
    pub(super) fn of<const WORDS: usize, const PLANES: usize>(
        &self,
        board: &Packed<WORDS, PLANES>,
        counts: &[usize],
        gone: f32,
    ) -> f32 {
        let loss = self.loss + self.late_loss * gone;
        // Late on, fewer moves are left to mend what is broken.
        let urgency = 1.0 + self.urgency * (gone * gone) * (gone * gone);
        let (mut worth, mut singles) = (0.0, Cells::NONE);
        for (colour, &count) in (1..).zip(counts) {
            let tiles = board.colour(colour);
            // Euler's formula: tiles, less joins, plus 2×2 blocks. Only a ring fools it.
            let stacked = tiles.and(tiles.down());
            let pieces = (count + stacked.and(stacked.left()).count()) as f32
                - (stacked.count() + tiles.and(tiles.left()).count()) as f32;
            let saved = (count as f32 - loss * (pieces - 1.0).max(0.0)).max(0.0);
            worth += saved * saved * if colour == self.favourite { 1.0 } else { self.others }
                - urgency * self.piece * pieces;
            singles = singles.or(tiles.without(tiles.neighbours()));
        }
        worth
            - urgency * self.single * singles.count() as f32
            - if counts.contains(&1) { self.stuck } else { 0.0 }
    }
}
