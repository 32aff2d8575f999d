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
        let (mut candidates, mut count) = ([0; GRAY], 0);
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
