//! One search on a cluster.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_core::Column;
use drop7_core::search::parts::{
    End, Executor, Goal, Race, Reading, Round, Rounds, Searcher, Split, Stopped, Value, exact_time,
};
use drop7_core::search::{Advice, Budget, Objective};
use drop7_jobs::Executor as _;
use drop7_jobs::search::SearchJob;
use tracing::warn;

use super::Adviser;
use super::audit::Audit;
use super::race_feed::RaceFeed;
use super::reporter::Reporter;
use super::shared_round::SharedRound;
use crate::dispatch::{Limits, RunView};
use crate::{Progress, RunError, SolveError, Stop};

/// Enough that the last tasks are short, and a check is cheap.
const PIECES_A_THREAD: usize = 32;
/// With workers about, checks must be a small part of a round, and some workers may not have joined yet.
const LEAST_SHARED_PIECES: usize = 512;
/// An exact search's pieces are very uneven, so it is cut into many of about this mean time.
const EXACT_PIECE: Duration = Duration::from_millis(5);
const MOST_EXACT_PIECES: usize = 4096;
/// How long the last checks may take after a search's time is up, or it is stopped.
const LAST_CHECKS: Duration = Duration::from_secs(1);

pub(super) struct ClusterSearch<'a, 'b> {
    pub(super) adviser: &'a mut Adviser,
    pub(super) job: Arc<SearchJob>,
    pub(super) stop: &'a Stop,
    pub(super) reporter: Reporter<'a, 'b>,
    pub(super) has_advice: bool,
    /// Whether it has had to start again. Its slight rounds then ignore the limits.
    pub(super) has_restarted: bool,
    /// The audit of the latest round, and its best column, if a later round is to replace it.
    pub(super) unaudited: Option<(Audit, Option<Column>)>,
    pub(super) interrupted: bool,
}

impl<'a> ClusterSearch<'a, '_> {
    fn limits(&self, deadline: Option<Duration>) -> Limits<'a> {
        Limits::new(self.stop, deadline.map(|time| self.reporter.started + time))
    }

    /// Whether a round runs on the caller's thread.
    fn runs_here(&self, round: &Round) -> bool {
        // The first round has no deadline, so it may not wait for a worker.
        let holds_the_time = !self.has_advice && self.reporter.subject.time.is_some();
        // With no local threads, a round that may give the answer is the workers' however slight.
        let may_be_ours = self.adviser.cluster.local_threads() > 0 || !round.may_be_last;
        holds_the_time || (round.is_slight && may_be_ours)
    }

    fn evaluate_here(&mut self, round: &Round, limits: Limits<'_>) -> Result<Vec<Value>, RunError> {
        let Adviser {
            dispatcher,
            searcher,
            table,
            ..
        } = self.adviser;
        let is_unlimited = self.has_restarted && round.is_slight;
        let check_stop = &mut || match is_unlimited {
            true => Ok(()),
            false => limits.check().map_err(|_| Stopped),
        };
        let evaluate = |node| searcher.evaluate(&self.job.goal, node, table, check_stop);
        let values: Result<Vec<_>, _> = round.nodes.iter().map(evaluate).collect();
        let values = values.map_err(|Stopped| limits.check().expect_err("only that stops it"))?;
        dispatcher.count_local(values.len());
        self.reporter.count(values.len());
        Ok(values)
    }

    fn evaluate_everywhere(
        &mut self,
        plan: &dyn Rounds,
        round: &Round,
        limits: Limits<'_>,
    ) -> Result<End<Vec<Value>>, RunError> {
        let Adviser {
            dispatcher,
            searcher,
            cluster,
            ..
        } = self.adviser;
        let least_pieces = if cluster.is_networked() {
            LEAST_SHARED_PIECES
        } else {
            0
        };
        let time = self
            .reporter
            .exact_time
            .filter(|_| round.budget == Budget::EXACT);
        let by_time = time.map_or(0, |time| time.div_duration_f64(EXACT_PIECE) as usize);
        let pieces = (PIECES_A_THREAD * dispatcher.threads())
            .max(least_pieces)
            .max(by_time.min(MOST_EXACT_PIECES));
        let check_stop = &mut || limits.check().map_err(|_| Stopped);
        let split = Split::new(searcher, plan.goal(), round, pieces, time, check_stop);
        let split = split.map_err(|Stopped| limits.check().expect_err("only that stops it"))?;
        let shared = SharedRound::new(plan, round, split);
        let report = &mut |progress: Progress, view: &RunView<'_, SearchJob>| {
            if self.reporter.is_due() {
                let values = shared.leaf_values(|task| view.output(task));
                if let Some(standing) =
                    shared.standing(&values, progress.done, progress.elapsed, searcher)
                {
                    self.reporter.running(standing, view);
                }
            }
        };
        let (results, ended) = dispatcher.gather_watched(&self.job, &shared.tasks, limits, report);
        let values = shared.leaf_values(|task| results[task].as_ref().map(|(_, output)| output));
        let readings = shared.readings(&values);
        let best = shared.best_column(&readings);
        match ended {
            Ok(()) => {
                let audit = shared.audit(results);
                // Under `points` the next round replaces every value that is not exact.
                let is_replaced = plan.goal().objective() == Objective::Points
                    && !round.may_be_last
                    && readings
                        .iter()
                        .filter_map(Reading::value)
                        .all(|own| !own.is_exact());
                if !is_replaced || limits.deadline.is_some() {
                    self.verify(audit, best, limits)?;
                    self.unaudited = None;
                } else {
                    self.unaudited = Some((audit, best));
                }
                self.reporter.count(shared.tasks.len());
                let values = readings.iter().filter_map(Reading::value);
                Ok(End::Done(values.collect()))
            }
            Err(RunError::Stopped) => {
                let advice = plan.advice_during(round, &readings);
                let is_sound =
                    advice.is_some() && self.verify_at_last(shared.audit(results), best).is_ok();
                self.interrupted = true;
                let advice = advice.filter(|_| is_sound).ok_or(RunError::Stopped)?;
                Ok(End::CutShort(advice.into()))
            }
            Err(error) => {
                self.adviser.dispatcher.abandon_all_checks();
                Err(error)
            }
        }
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
        let ended = dispatcher.verify(&self.job, picks, limits);
        audited.extend(
            authors
                .into_iter()
                .map(|own| (own, dispatcher.checks_passed(own))),
        );
        ended
    }

    /// The same, once the search's own limits may have passed.
    fn verify_at_last(&mut self, audit: Audit, best: Option<Column>) -> Result<(), RunError> {
        let deadline = Some(Instant::now() + LAST_CHECKS);
        self.verify(audit, best, Limits::new(&Stop::default(), deadline))
    }

    /// What the search does after a round or a race.
    fn end<T>(
        &mut self,
        result: Result<End<T>, RunError>,
        is_timed: bool,
    ) -> Result<End<T>, SolveError> {
        if !matches!(result, Ok(End::Done(_)))
            && let Some((audit, best)) = self.unaudited.take()
        {
            warn_if_unchecked(self.verify_at_last(audit, best));
        }
        let dispatcher = &mut self.adviser.dispatcher;
        if dispatcher.is_tainted() {
            self.unaudited = None;
            dispatcher.take_shares();
            self.has_advice = false;
            self.has_restarted = true;
            return Ok(End::Restart);
        }
        match result {
            Ok(end) => Ok(end),
            Err(end @ (RunError::Stopped | RunError::Deadline)) if self.has_advice => {
                self.interrupted = matches!(end, RunError::Stopped);
                Ok(End::Abandoned)
            }
            // Whoever gave a time wants the best answer that there is by then.
            Err(RunError::NoWorkers) if is_timed && dispatcher.has_had_workers() => {
                warn!("no worker is left, so this answer had less time than was given");
                Ok(End::Abandoned)
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// An answer that was given a time, or is stopped, waits only so long for its checks.
fn warn_if_unchecked(verified: Result<(), RunError>) {
    if verified.is_err() {
        warn!("there was no time to finish checking the workers' part in this answer");
    }
}

impl Executor for ClusterSearch<'_, '_> {
    type Error = SolveError;

    fn elapsed(&self) -> Duration {
        self.reporter.started.elapsed()
    }

    fn searcher(&mut self) -> (&mut Searcher, impl Fn() -> Duration) {
        (&mut self.adviser.searcher, || {
            self.reporter.started.elapsed()
        })
    }

    fn size_up(&mut self, goal: &Goal, depth: u32) -> Option<Duration> {
        // A census takes time of its own, which a timed search has none to spare for.
        let subject = Some(&self.reporter.subject).filter(|subject| subject.time.is_none())?;
        let time = exact_time(goal, &subject.decision, depth);
        self.reporter.announce_exact(time);
        Some(time)
    }

    fn run_round(
        &mut self,
        plan: &dyn Rounds,
        round: &Round,
        deadline: Option<Duration>,
    ) -> Result<End<Vec<Value>>, SolveError> {
        let limits = self.limits(deadline);
        let ended = match self.runs_here(round) {
            true => self.evaluate_here(round, limits).map(End::Done),
            false => self.evaluate_everywhere(plan, round, limits),
        };
        self.end(ended, deadline.is_some())
    }

    fn run_race(
        &mut self,
        _: &Goal,
        race: &mut Race,
        deadline: Option<Duration>,
    ) -> Result<End<()>, SolveError> {
        let limits = self.limits(deadline);
        self.reporter.log_advice("race began", &race.advice());
        let mut feed = RaceFeed::new(race, &mut self.reporter);
        let ended = self.adviser.dispatcher.stream(&self.job, &mut feed, limits);
        let audit = feed.audit;
        if !self.adviser.dispatcher.is_tainted() {
            let best = Some(race.advice().best_column);
            warn_if_unchecked(match ended.is_ok() && deadline.is_none() {
                true => self.verify(audit, best, limits),
                false => self.verify_at_last(audit, best),
            });
        }
        let end = self.end(ended.map(End::Done), deadline.is_some())?;
        if !matches!(end, End::Restart) {
            self.reporter.race_ended(race);
        }
        Ok(end)
    }

    fn report(&mut self, advice: &Advice) {
        self.has_advice = true;
        self.reporter.round_done(advice);
    }
}
