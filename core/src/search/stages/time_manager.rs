//! Decides how long each move may think.

use std::time::Duration;

/// The part of the saved time that one move may plan to use.
const DRAW: f64 = 0.4;
/// A round takes about as long as all those before it.
const GROWTH: f64 = 2.0;
/// No more than this many moves' time is saved, which bounds the wait for any one move.
const MOST_SAVED_MOVES: u32 = 20;

/// Spends [`Settings::time`](crate::search::Settings::time), which is the time of the average move.
///
/// In a game, a clear choice is made early and its time is saved for close ones. A move on its
/// own has nothing to save for, so it uses all of its time and no more.
#[derive(Clone, Copy, Debug)]
pub struct TimeManager {
    saved: Option<Duration>,
}

impl TimeManager {
    /// For one move on its own.
    pub fn for_one_move() -> Self {
        Self { saved: None }
    }

    /// For the moves of one game.
    pub fn for_game() -> Self {
        Self {
            saved: Some(Duration::ZERO),
        }
    }

    /// Whether a move that ends early leaves its time to later ones.
    pub(crate) fn saves_time(&self) -> bool {
        self.saved.is_some()
    }

    /// The most that this move may plan to take.
    pub(crate) fn allowance(&self, time: Duration) -> Duration {
        time + self.saved.unwrap_or_default().mul_f64(DRAW)
    }

    /// When a round is abandoned.
    pub(crate) fn deadline(&self, time: Duration) -> Duration {
        time + self.saved.unwrap_or_default()
    }

    /// Whether a choice that is `contest` open, from 0 to 1, deserves another round.
    pub(crate) fn allows_round(&self, time: Duration, elapsed: Duration, contest: f64) -> bool {
        !self.saves_time() || elapsed.mul_f64(GROWTH) <= self.allowance(time).mul_f64(contest)
    }

    pub(crate) fn end_move(&mut self, time: Duration, elapsed: Duration) {
        if let Some(saved) = &mut self.saved {
            *saved = (*saved + time)
                .saturating_sub(elapsed)
                .min(time * MOST_SAVED_MOVES);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MS: Duration = Duration::from_millis(1);

    #[test]
    fn a_clear_move_saves_time_for_a_close_one() {
        let mut manager = TimeManager::for_game();
        assert!(!manager.allows_round(10 * MS, MS, 0.1) && manager.allows_round(10 * MS, MS, 1.0));
        assert!(!manager.allows_round(10 * MS, 6 * MS, 1.0));
        manager.end_move(10 * MS, MS);
        assert!(manager.allows_round(10 * MS, 6 * MS, 1.0));
        assert_eq!(manager.deadline(10 * MS), 19 * MS);
        for _ in 0..100 {
            manager.end_move(10 * MS, MS);
        }
        assert_eq!(manager.deadline(10 * MS), 210 * MS);
    }

    #[test]
    fn a_move_on_its_own_thinks_until_its_deadline() {
        let mut manager = TimeManager::for_one_move();
        manager.end_move(10 * MS, MS);
        assert!(manager.allows_round(10 * MS, 9 * MS, 0.0));
        assert_eq!(manager.deadline(10 * MS), 10 * MS);
    }
}
