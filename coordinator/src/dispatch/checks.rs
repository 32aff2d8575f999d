//! Decides which of the workers' results this machine computes again, and judges them. It has no
//! clock and no thread.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use super::Author;

/// Each of a newcomer's first results is checked. The gaps between checks then double.
const FIRST_CHECKS: u32 = 3;
/// The mean gap between the checks of a worker that has passed many, in results.
const WIDEST_GAP: u32 = 128;
/// Room for the checks of workers that have had none, beyond the usual limit.
const ROOM_FOR_NEWCOMERS: usize = 16;

/// What is known of one machine's work.
#[derive(Default)]
struct Record {
    started: u32,
    passed: u32,
    /// The results that may go unchecked before the next check.
    skips_left: u32,
    /// The ids of its results since the last that passed a check, and when each came.
    unvouched: VecDeque<(u64, Duration)>,
}

pub(super) struct Checks<R> {
    records: BTreeMap<Author, Record>,
    /// The results that are being checked, by task id.
    claims: BTreeMap<u64, (Author, R)>,
    /// More checks at once would swamp this machine.
    most_claims: usize,
    random: fastrand::Rng,
}

impl<R> Checks<R> {
    pub(super) fn new(threads: usize, seed: u64) -> Self {
        Self {
            records: BTreeMap::new(),
            claims: BTreeMap::new(),
            most_claims: 2 * threads + 2,
            random: fastrand::Rng::with_seed(seed),
        }
    }

    /// Notes a result, and says whether to check it. Where a check `would_delay` the end of a round,
    /// one that is due is put off for a while.
    pub(super) fn is_due(
        &mut self,
        author: Author,
        id: u64,
        would_delay: bool,
        now: Duration,
    ) -> bool {
        let record = self.records.entry(author).or_default();
        record.unvouched.push_back((id, now));
        if record.skips_left > 0 {
            record.skips_left -= 1;
            return false;
        }
        let room = match record.started {
            0 => self.most_claims + ROOM_FOR_NEWCOMERS,
            _ => self.most_claims,
        };
        let can_wait =
            record.started >= FIRST_CHECKS && record.unvouched.len() < WIDEST_GAP as usize;
        self.claims.len() < room && !(would_delay && can_wait)
    }

    /// Keeps a result until this machine has its own for the task.
    pub(super) fn start(&mut self, author: Author, id: u64, claimed: R) {
        let record = self.records.entry(author).or_default();
        record.started += 1;
        let doublings = (record.started + 1).saturating_sub(FIRST_CHECKS);
        let gap = 2_u32.saturating_pow(doublings).min(WIDEST_GAP);
        record.skips_left = self.random.u32(..2 * gap - 1);
        self.claims.insert(id, (author, claimed));
    }

    /// Judges the claim on a task, if there is one. Returns its author if it was wrong.
    pub(super) fn settle(&mut self, id: u64, is_right: impl FnOnce(&R) -> bool) -> Option<Author> {
        let (author, claimed) = self.claims.remove(&id)?;
        if !is_right(&claimed) {
            return Some(author);
        }
        let record = self.records.entry(author).or_default();
        record.passed += 1;
        if let Some(place) = record.unvouched.iter().position(|&(own, _)| own == id) {
            record.unvouched.drain(..=place);
        }
        None
    }

    /// Gives up the checks that `is_unwanted` picks by their authors, and returns their task ids.
    pub(super) fn abandon(&mut self, is_unwanted: impl Fn(Author) -> bool) -> Vec<u64> {
        let claims = self.claims.extract_if(.., |_, claim| is_unwanted(claim.0));
        claims.map(|(id, _)| id).collect()
    }

    pub(super) fn is_checking(&self, id: u64) -> bool {
        self.claims.contains_key(&id)
    }

    pub(super) fn is_idle(&self) -> bool {
        self.claims.is_empty()
    }

    pub(super) fn passed(&self, author: Author) -> u32 {
        self.records.get(&author).map_or(0, |record| record.passed)
    }

    /// Whether that result, or a later one of the same machine, has passed a check, and no check of
    /// its own is under way.
    pub(super) fn is_vouched_for(&self, author: Author, id: u64) -> bool {
        let record = self.records.get(&author);
        let is_listed = |record: &Record| record.unvouched.iter().any(|&(own, _)| own == id);
        !self.is_checking(id) && !record.is_some_and(is_listed)
    }

    /// The result to check out of turn, for a caller who waits for the author's to be vouched for.
    /// There is none while a check in turn is likely to come soon.
    pub(super) fn overdue(&self, author: Author, is_busy: bool, now: Duration) -> Option<u64> {
        /// A machine with no result for this long may have none for a long time yet.
        const SILENCE: Duration = Duration::from_secs(2);
        /// Results are held back for no longer than this, if one check releases that many.
        const LONGEST_HOLD: (Duration, usize) = (Duration::from_secs(5), 32);

        let unvouched = &self.records.get(&author)?.unvouched;
        let (&(_, first), &(latest, last)) = (unvouched.front()?, unvouched.back()?);
        let is_held_long = now > first + LONGEST_HOLD.0 && unvouched.len() >= LONGEST_HOLD.1;
        let is_being_checked = self.claims.values().any(|claim| claim.0 == author);
        (!is_being_checked && (!is_busy || now > last + SILENCE || is_held_long)).then_some(latest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const AUTHOR: Author = Author(Some(1));

    /// How many of its results a worker gets through, and how many of them are checked.
    fn career(seed: u64, results: u64, is_right: impl Fn(u64) -> bool) -> (u64, u32) {
        let mut checks = Checks::new(1, seed);
        for id in 0..results {
            if checks.is_due(AUTHOR, id, false, Duration::ZERO) {
                checks.start(AUTHOR, id, is_right(id));
                if checks.settle(id, |&is_right| is_right).is_some() {
                    return (id, checks.passed(AUTHOR));
                }
            }
        }
        (results, checks.passed(AUTHOR))
    }

    #[test]
    fn a_newcomer_that_soon_goes_wrong_is_soon_caught() {
        for seed in 0..200 {
            assert_eq!(career(seed, 100, |id| id < 2).0, 2);
            assert!(career(seed, 100, |id| id < 10).0 < 45, "seed {seed}");
        }
    }

    #[test]
    fn a_long_career_is_checked_about_once_in_128_results() {
        let (_, checked) = career(1, 128_000, |_| true);
        assert!((950..1050).contains(&checked), "{checked}");
    }

    #[test]
    fn a_later_check_that_ends_first_does_not_release_a_result_under_check() {
        let mut checks = Checks::new(2, 0);
        for id in [1, 2] {
            checks.is_due(AUTHOR, id, false, Duration::ZERO);
            checks.start(AUTHOR, id, ());
        }
        checks.settle(2, |()| true);
        assert!(!checks.is_vouched_for(AUTHOR, 1));
    }

    #[test]
    fn a_check_vouches_for_the_results_up_to_its_own() {
        let mut checks = Checks::new(1, 0);
        for id in [5, 3, 4] {
            checks.is_due(AUTHOR, id, false, Duration::ZERO);
        }
        assert_eq!(checks.overdue(AUTHOR, true, Duration::ZERO), None);
        checks.start(AUTHOR, 3, ());
        checks.settle(3, |()| true);
        let vouched = [5, 3, 4].map(|id| checks.is_vouched_for(AUTHOR, id));
        assert_eq!(vouched, [true, true, false]);
        assert_eq!(checks.overdue(AUTHOR, false, Duration::ZERO), Some(4));
    }
}
