//! Runs one search's stages on a cluster, and checks what the workers say.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::Column;
use drop7_core::search::Budget;
use drop7_core::search::parts::{Round, Search, SearchOutput, Stopped, TaskId};
use drop7_jobs::search::SearchJob;
use drop7_jobs::{Executor, Limits};
use tracing::warn;

use super::Adviser;
use super::audit::Audit;
use super::race_feed::RaceFeed;
use super::reporter::Reporter;
use crate::dispatch::Dispatcher;
use crate::{Progress, RunError, Stop};

/// Enough that the last tasks are short, and a check is cheap.
const PIECES_A_THREAD: usize = 32;
/// With workers about, checks must be a small part of a round, and some workers may not have joined yet.
const LEAST_SHARED_PIECES: usize = 512;
/// An exact search's pieces are very uneven, so it is cut into many of about this mean time.
const EXACT_PIECE: Duration = Duration::from_millis(5);
const MOST_EXACT_PIECES: usize = 4096;
/// How long the last checks may take after a search's time is up, or it is stopped.
const LAST_CHECKS: Duration = Duration::from_secs(1);

/// Guessing at the unfinished leaves takes a tenth of a second, which a shorter round would notice.
const WORTH_GUESSING: Duration = Duration::from_secs(2);

/// One try at a search. If a worker that helped with it is caught, another follows, since wrong
/// results steer the later ones.
pub(super) struct ClusterSearch<'a, 'b> {
    pub(super) adviser: &'a mut Adviser,
    pub(super) reporter: &'a mut Reporter<'b>,
    pub(super) stop: &'a Stop,
    pub(super) search: Search,
    pub(super) job: &'a Arc<SearchJob>,
    /// Whether an earlier try was given up. This one's slight rounds then ignore the limits.
    pub(super) is_retry: bool,
    /// The audit of the latest round, and its best column, if a later round is to replace it.
    pub(super) unaudited: Option<(Audit, Option<Column>)>,
}

impl ClusterSearch<'_, '_> {
    /// Runs every stage, unless a limit ends the search or it is tainted.
    pub(super) fn run(&mut self) -> Result<(), RunError> {
        let ended = self.run_stages();
        if ended.is_err()
            && let Some((audit, best)) = self.unaudited.take()
        {
            warn_if_unchecked(self.verify_at_last(audit, best));
        }
        ended
    }

    fn run_stages(&mut self) -> Result<(), RunError> {
        let mut has_stage = self.search.advance(self.reporter.started.elapsed());
        while has_stage {
            let deadline = self
                .search
                .deadline()
                .map(|time| self.reporter.started + time);
            let limits = Limits::new(self.stop, deadline);
            match self.search.round() {
                None => return self.run_race(limits),
                Some(round) if self.runs_here(round) => {
                    self.run_here(self.is_retry && round.is_slight, limits)?
                }
                Some(round) => self.run_everywhere(self.pieces(round), limits)?,
            }
            if self.adviser.dispatcher.is_tainted() {
                break;
            }
            has_stage = self.search.advance(self.reporter.started.elapsed());
            if let Some(advice) = self.search.advice() {
                self.reporter.announce("round done", &advice);
            }
        }
        Ok(())
    }

    /// Whether a round runs on the caller's thread.
    fn runs_here(&self, round: &Round) -> bool {
        // The first round has no deadline, so it may not wait for a worker.
        let holds_the_time = self.reporter.time.is_some() && self.search.deadline().is_none();
        // With no local threads, a round that may give the answer is the workers' however slight.
        let may_be_ours = self.adviser.dispatcher.local_threads() > 0 || !round.may_be_last;
        holds_the_time || (round.is_slight && may_be_ours)
    }

    fn run_here(&mut self, is_unlimited: bool, limits: Limits<'_>) -> Result<(), RunError> {
        let Adviser {
            dispatcher,
            searcher,
            table,
            ..
        } = self.adviser;
        let check_stop = &mut || match is_unlimited {
            true => Ok(()),
            false => limits.check().map_err(|_| Stopped),
        };
        let Ok(tasks) = self.search.run_stage(searcher, table, check_stop) else {
            return limits.check();
        };
        dispatcher.count_local(tasks);
        self.reporter.count(tasks);
        Ok(())
    }

    fn pieces(&self, round: &Round) -> usize {
        let least = if self.adviser.dispatcher.cluster.is_networked() {
            LEAST_SHARED_PIECES
        } else {
            0
        };
        let time = self
            .search
            .exact_time()
            .filter(|_| round.budget == Budget::EXACT);
        let by_time = time.map_or(0, |time| time.div_duration_f64(EXACT_PIECE) as usize);
        (PIECES_A_THREAD * self.adviser.dispatcher.threads())
            .max(least)
            .max(by_time.min(MOST_EXACT_PIECES))
    }

    fn run_everywhere(&mut self, pieces: usize, limits: Limits<'_>) -> Result<(), RunError> {
        let Adviser {
            dispatcher,
            searcher,
            ..
        } = self.adviser;
        let search = &mut self.search;
        let check_stop = &mut || limits.check().map_err(|_| Stopped);
        if search.split_round(searcher, pieces, check_stop).is_err() {
            return limits.check();
        }
        let (ids, tasks): (Vec<_>, Vec<_>) = std::iter::from_fn(|| search.next_task()).unzip();
        let report = &mut |progress: Progress, dispatcher: &Dispatcher<SearchJob>| {
            if self.reporter.is_due() {
                record_all(search, &ids, |place| dispatcher.output(place));
                if let Some(standing) = search.standing(searcher, progress.elapsed > WORTH_GUESSING)
                {
                    self.reporter
                        .running(&standing, (progress.done, progress.total), dispatcher);
                }
            }
        };
        let (results, ended) = dispatcher.gather_watched(self.job, &tasks, limits, report);
        record_all(search, &ids, |place| {
            results[place].as_ref().map(|(_, output)| output)
        });
        let best = search.leader();
        let audit = Audit::of_round(tasks, results);

        match ended {
            Ok(()) => {
                self.reporter.count(ids.len());
                if search.is_round_provisional() && limits.deadline.is_none() {
                    self.unaudited = Some((audit, best));
                } else {
                    self.verify(audit, best, limits)?;
                    self.unaudited = None;
                }
            }
            Err(RunError::Stopped) if search.advice().is_some() => {
                if self.verify_at_last(audit, best).is_ok() {
                    self.search.cut_short();
                }
            }
            Err(_) => dispatcher.abandon_all_checks(),
        }
        ended
    }

    fn run_race(&mut self, limits: Limits<'_>) -> Result<(), RunError> {
        let advice = |search: &Search| search.advice().expect("a race follows a round");
        self.reporter
            .log_advice("race began", &advice(&self.search));
        let mut feed = RaceFeed::new(&mut self.search, &mut self.adviser.searcher, self.reporter);
        let ended = self.adviser.dispatcher.stream(self.job, &mut feed, limits);
        let audit = feed.audit;
        if !self.adviser.dispatcher.is_tainted() {
            let best = self.search.leader();
            warn_if_unchecked(match ended.is_ok() && limits.deadline.is_none() {
                true => self.verify(audit, best, limits),
                false => self.verify_at_last(audit, best),
            });
        }
        if !self.adviser.dispatcher.is_tainted() {
            self.reporter.announce("race ended", &advice(&self.search));
        }
        ended
    }

    /// Checks the results that the audit picks. Any wrong one taints the search.
    fn verify(
        &mut self,
        audit: Audit,
        best: Option<Column>,
        limits: Limits<'_>,
    ) -> Result<(), RunError> {
        let Adviser {
            dispatcher,
            audited,
            ..
        } = self.adviser;
        let picks = audit.picks(best, |author| {
            let before = audited.get(&author).copied().unwrap_or(0);
            (dispatcher.checks_passed(author) - before) as usize
        });
        let authors = Vec::from_iter(picks.iter().map(|&(author, ..)| author));
        let ended = dispatcher.verify(picks, limits);
        for author in authors {
            audited.insert(author, dispatcher.checks_passed(author));
        }
        ended
    }

    /// The same, once the search's own limits may have passed.
    fn verify_at_last(&mut self, audit: Audit, best: Option<Column>) -> Result<(), RunError> {
        let deadline = Some(Instant::now() + LAST_CHECKS);
        self.verify(audit, best, Limits::new(&Stop::default(), deadline))
    }
}

/// Gives the round just these outputs. One that it had before may have been withdrawn.
fn record_all<'a>(
    search: &mut Search,
    ids: &[TaskId],
    output: impl Fn(usize) -> Option<&'a SearchOutput>,
) {
    search.forget_outputs();
    for (place, &id) in ids.iter().enumerate() {
        if let Some(output) = output(place) {
            search.record(id, output);
        }
    }
}

/// An answer that was given a time, or is stopped, waits only so long for its checks.
fn warn_if_unchecked(verified: Result<(), RunError>) {
    if verified.is_err() {
        warn!("there was no time to finish checking the workers' part in this answer");
    }
}
