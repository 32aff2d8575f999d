//! Picks the workers' results to check before a search answers: those that could most have swayed
//! the choice of column.
//!
//! A few wrong results change the choice only if they are far out, so each worker's highest in the
//! best column and its lowest in the others are checked. Many wrong ones are met by chance, so each
//! worker must also have passed some random checks.

use std::collections::BTreeMap;

use drop7_core::{Column, SIZE};
use drop7_jobs::Gathered;
use drop7_jobs::search::{SearchOutput, SearchTask};

use crate::dispatch::Author;

/// The random checks that a worker must pass for each round or race, spot checks included.
const RANDOM_CHECKS: usize = 3;
/// More would keep a large fleet waiting for this machine.
const MOST_CHECKS: usize = 48;

pub(super) type ClaimedResult = (Author, SearchTask, SearchOutput);

/// One worker's results that may be picked.
#[derive(Default)]
struct Candidates {
    /// By column, each with how far out it is.
    highest: [Option<(f64, ClaimedResult)>; SIZE],
    lowest: [Option<(f64, ClaimedResult)>; SIZE],
    /// A fair sample of all `seen`.
    random: Vec<ClaimedResult>,
    seen: usize,
}

#[derive(Default)]
pub(super) struct Audit(BTreeMap<Author, Candidates>);

impl Audit {
    pub(super) fn of_round(tasks: Vec<SearchTask>, results: Gathered<SearchOutput>) -> Self {
        let mut audit = Self::default();
        for (task, result) in tasks.into_iter().zip(results) {
            if let Some((author, SearchOutput::Values(values))) = result {
                let points = || values.iter().map(|value| value.points());
                let range = (
                    points().fold(f64::MAX, f64::min),
                    points().fold(0.0, f64::max),
                );
                audit.note((author, task, SearchOutput::Values(values)), range);
            }
        }
        audit
    }

    /// Notes a result, whose figures lie from `low` to `high` on a scale that all results share.
    pub(super) fn note(&mut self, claim: ClaimedResult, (low, high): (f64, f64)) {
        if claim.0.is_local() {
            return;
        }
        let own = self.0.entry(claim.0).or_default();
        let at = claim.1.column().index();
        if own.highest[at]
            .as_ref()
            .is_none_or(|(most, _)| high > *most)
        {
            own.highest[at] = Some((high, claim.clone()));
        }
        if own.lowest[at]
            .as_ref()
            .is_none_or(|(least, _)| low < *least)
        {
            own.lowest[at] = Some((low, claim.clone()));
        }
        own.seen += 1;
        if own.random.len() < RANDOM_CHECKS {
            own.random.push(claim);
        } else if let Some(place) = own.random.get_mut(fastrand::usize(..own.seen)) {
            *place = claim;
        }
    }

    /// `passed` says how many checks a worker has passed since its last audit.
    pub(super) fn picks(
        self,
        best: Option<Column>,
        mut passed: impl FnMut(Author) -> usize,
    ) -> Vec<ClaimedResult> {
        let mut picks = Vec::new();
        for (author, mut own) in self.0 {
            let mut for_best = None;
            if let Some(best) = best {
                for_best = own.highest[best.index()].take();
                own.lowest[best.index()] = None;
            }
            let against_rival = own
                .lowest
                .into_iter()
                .flatten()
                .min_by(|a, b| a.0.total_cmp(&b.0));
            let extremes = for_best
                .into_iter()
                .chain(against_rival)
                .map(|(_, claim)| claim);
            let random = own.random.into_iter().skip(passed(author));
            for claim in extremes.chain(random) {
                if !picks.contains(&claim) {
                    picks.push(claim);
                }
            }
        }
        fastrand::shuffle(&mut picks);
        picks.truncate(MOST_CHECKS);
        picks
    }
}
