//! Looks at the unknown discs, as a player does before choosing a column.

use super::planes::{GRAY, Planes};
use crate::hash::{GOLDEN, below, mix};

/// Yields the boards that some planes may turn out to be, each with its part of a weight.
/// No part is under 1, so with too little weight the boards are a stratified sample.
#[derive(Default)]
pub(crate) struct Reveals {
    pending: Vec<(Planes, f64, u64)>,
    /// Whether a possible board has been passed over since [`start`](Self::start).
    pub(crate) is_sampled: bool,
}

impl Reveals {
    #[inline]
    pub(crate) fn start(&mut self, planes: Planes, weight: f64, seed: u64) {
        self.pending.clear();
        self.pending.push((planes, weight, seed));
        self.is_sampled = false;
    }

    fn show(&mut self, cell: u64, mut planes: Planes, weight: f64, seed: u64) {
        let mut candidates = [0; GRAY];
        let mut count = 0;
        for number in 0..GRAY {
            candidates[count] = number;
            count += usize::from(planes.0[number] & cell != 0);
            planes.0[number] &= !cell;
        }
        let taken = (weight as usize).clamp(1, count);
        let first = below(mix(seed), count);
        self.is_sampled |= taken < count;
        for pick in 0..taken {
            let mut shown = planes;
            shown.0[candidates[(first + pick * count / taken) % count]] |= cell;
            let seed = mix(seed.wrapping_add(GOLDEN.wrapping_mul(pick as u64 + 1)));
            self.pending.push((shown, weight / taken as f64, seed));
        }
    }
}

impl Iterator for Reveals {
    type Item = (Planes, f64);

    #[inline]
    fn next(&mut self) -> Option<(Planes, f64)> {
        loop {
            let (planes, weight, seed) = self.pending.pop()?;
            match planes.unknown() {
                0 => return Some((planes, weight)),
                unknown => self.show(unknown & unknown.wrapping_neg(), planes, weight, seed),
            }
        }
    }
}

/// Equally likely boards that `planes` may turn out to be: all of them if there are no more than
/// `most`, or else a sample of whole sevens.
pub(crate) fn even_reveals(planes: &Planes, most: usize, seed: u64) -> Vec<Planes> {
    let ways = planes.ways();
    if ways > most as f64 {
        return latin_hypercube(planes, most.max(7) / 7 * 7, seed);
    }
    let mut every = Reveals::default();
    every.start(*planes, ways, 0);
    every.map(|(board, _)| board).collect()
}

/// Each disc shows each of its numbers about as often, so only the luck of how they combine is left.
fn latin_hypercube(planes: &Planes, count: usize, mut seed: u64) -> Vec<Planes> {
    let mut boards = vec![*planes; count];
    let mut draw = |count| {
        seed = mix(seed.wrapping_add(GOLDEN));
        below(seed, count)
    };
    for (cell, numbers) in planes.unknown_discs() {
        (1..count).for_each(|at| boards.swap(at, draw(at + 1)));
        let first = draw(numbers);
        for (at, board) in boards.iter_mut().enumerate() {
            board.show(cell, (first + at) % numbers);
        }
    }
    boards
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    const CELLS: [u64; 3] = [1, 1 << 8, 1 << 16];

    /// Three discs, which may be any of 7, 6 and 2 numbers.
    fn unseen() -> Planes {
        let mut planes = Planes([0; 9]);
        for (cell, numbers) in CELLS.into_iter().zip([0..7, 1..7, 4..6]) {
            numbers.for_each(|number| planes.0[number] |= cell);
        }
        planes
    }

    #[test]
    fn with_room_for_every_board_each_comes_once() {
        let boards = even_reveals(&unseen(), 84, 1);
        let is_possible = |board: &Planes| {
            board
                .0
                .iter()
                .zip(unseen().0)
                .all(|(shown, possible)| shown & !possible == 0)
        };
        assert!(
            boards
                .iter()
                .all(|board| board.unknown() == 0 && is_possible(board))
        );
        assert_eq!(unseen().ways(), 84.0);
        assert_eq!(
            (boards.len(), HashSet::<_>::from_iter(boards).len()),
            (84, 84)
        );
    }

    #[test]
    fn in_a_sample_each_disc_shows_its_numbers_equally_often() {
        let boards = even_reveals(&unseen(), 45, 1);
        let counts = CELLS.map(|cell| -> [usize; 7] {
            std::array::from_fn(|n| boards.iter().filter(|board| board.0[n] & cell != 0).count())
        });
        assert_eq!(
            counts,
            [[6; 7], [0, 7, 7, 7, 7, 7, 7], [0, 0, 0, 0, 21, 21, 0]]
        );
        // In step with each other, the last two discs would make only 6 of their 12 pairs.
        let pairs = boards
            .iter()
            .map(|board| board.0.map(|plane| plane & !CELLS[0]));
        assert!(HashSet::<_>::from_iter(pairs).len() > 6);
    }
}
