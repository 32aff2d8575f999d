//! Recognises boards that another order of moves has already reached.

/// No score needs more bits: the largest board in one group pays 961².
const SCORE: u64 = (1 << 20) - 1;

/// Each slot is the top of a board's hash over its best score. A newer board takes an older one's
/// slot, which only costs time.
pub(super) struct Seen(Vec<u64>);

impl Seen {
    pub(super) fn new(width: usize) -> Self {
        Self(vec![
            0;
            (64 * width).next_power_of_two().clamp(1 << 12, 1 << 21)
        ])
    }

    /// False if the board has come before with as high a score.
    #[inline(always)]
    pub(super) fn is_best_yet(&mut self, hash: u64, score: i32) -> bool {
        let at = hash as usize & (self.0.len() - 1);
        let old = self.0[at];
        let new = hash & !SCORE | score as u64;
        let is_best_yet = (old ^ new > SCORE) | (old < new);
        self.0[at] = if is_best_yet { new } else { old };
        is_best_yet
    }
}
