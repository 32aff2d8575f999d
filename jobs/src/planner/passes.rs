//! Runs passes of the beam, and keeps the best plan that any of them finds.

use std::time::Duration;

use drop7_core::kernel::KnownPlayer;
use drop7_learning::Throughput;
use web_time::Instant;

use super::beam::Beam;
use super::frontier::{FinishedGame, Frontier, Route};
use super::job::{PlanJob, Survivors};
use super::{Plan, PlanProblem};
use crate::RunError;
use crate::long_search::{BeamLimit, LongRun, Watch};

/// The width of the beam that turns an unfinished pass into a whole plan.
const QUICK_WIDTH: usize = 24;
/// A quick finish is made whenever the pass has worked this many times as much as it takes.
const QUICK_ONE_IN: usize = 200;
/// How long a quick finish may go on at full width once time is up. The real deal needs less.
const GRACE: Duration = Duration::from_millis(600);
/// A plan is improved by planning its last eighth again, then its last quarter, and so on.
const WINDOWS: [usize; 4] = [8, 4, 2, 1];

/// A plan that begins otherwise is aimed at as far as this many of its empty boards, for this part
/// of the time.
const REJOIN_CLEARS: usize = 3;
const REJOIN_SHARE: f64 = 0.7;

/// The part of a pass's time that is planned for. The rest absorbs a slow last epoch.
const PLANNED: f64 = 0.94;
/// A timed search starts this wide, and grows by at most this factor an epoch, since a speed seen
/// at one width says little about a far greater one.
const FIRST_WIDTH: usize = 256;
const MOST_GROWTH: usize = 8;
/// How much of the measured past is left after each epoch, so that a new worker soon counts.
const MEMORY: f64 = 0.6;

/// One run of the beam.
#[derive(Clone, Copy)]
struct PlanPass<'a> {
    /// The drop before which it stops.
    end: usize,
    /// Its part of the time left.
    share: f64,
    /// How much of the search is done before it, and after it.
    done: (f64, f64),
    /// Whether the best plan's board joins it at each epoch.
    improves: bool,
    /// Another plan to rejoin. Once that is done, the pass ends.
    rejoins: Option<&'a Plan>,
}

pub(super) struct Planner<'a, 'b, 'c> {
    problem: &'a PlanProblem,
    run: &'a mut LongRun<'b, PlanJob>,
    watch: &'a mut Watch<'c, Plan>,
    beam: Beam,
    player: KnownPlayer,
    /// In boards times drops.
    throughput: Throughput,
    /// The most that a timed search's next epoch may have.
    widest: usize,
    best: Plan,
    /// The best game that has ended since `best` was last brought up to date.
    ending: Option<FinishedGame>,
    has_rejoined: bool,
}

impl<'a, 'b, 'c> Planner<'a, 'b, 'c> {
    pub(super) fn search(
        problem: &'a PlanProblem,
        run: &'a mut LongRun<'b, PlanJob>,
        watch: &'a mut Watch<'c, Plan>,
    ) -> (Plan, Result<(), RunError>) {
        let fits = |from: &Plan| {
            from.columns().starts_with(problem.played.columns())
                && Plan::replay(&problem.deal, from.columns().to_vec()).as_ref() == Ok(from)
        };
        let from = problem.from.clone().filter(fits);
        let improves = from.is_some();
        let kernel = run.executor.kernel();
        let mut planner = Self {
            problem,
            run,
            watch,
            beam: Beam::new(kernel),
            player: KnownPlayer::new(kernel),
            // Any core is faster.
            throughput: Throughput::new(1.0, 1e-5, MEMORY),
            widest: FIRST_WIDTH,
            best: from.unwrap_or_else(|| problem.played.clone()),
            ending: None,
            has_rejoined: false,
        };
        let ended = planner.run_passes(improves);
        (planner.best, ended)
    }

    fn run_passes(&mut self, mut improves: bool) -> Result<(), RunError> {
        let PlanProblem { deal, played, from } = self.problem;
        let first = played.columns().len();
        let drops = deal.discs().len();
        let start = Frontier::after(deal, played.columns(), &mut self.player);
        self.finish_quickly(&start);
        let mut frontier = start.clone();
        if let Some(other) = from.as_ref().filter(|_| !improves)
            && let Some(&end) = other
                .clears_after(first)
                .iter()
                .take(REJOIN_CLEARS)
                .next_back()
        {
            let pass = PlanPass {
                end,
                share: REJOIN_SHARE,
                done: (0.0, REJOIN_SHARE),
                improves: false,
                rejoins: Some(other),
            };
            self.pass(&mut frontier, pass)?;
            improves = self.has_rejoined;
        }
        while !start.is_over() {
            let began = Instant::now();
            let parts = if improves { &WINDOWS[..] } else { &[1] };
            let mut widest = 0;
            for (at, part) in parts.iter().enumerate() {
                let kept = (drops - (drops - first).div_ceil(*part)).min(self.best.columns().len());
                if improves {
                    frontier =
                        Frontier::after(deal, &self.best.columns()[..kept], &mut self.player);
                }
                let passes = parts.len() as f64;
                let pass = PlanPass {
                    end: drops,
                    share: 1.0 / (passes - at as f64),
                    done: (at as f64 / passes, (at + 1) as f64 / passes),
                    improves,
                    rejoins: None,
                };
                widest = self.pass(&mut frontier, pass)?;
            }
            // Time is left over if the game ended early, or the beam was as wide as it gets.
            let Some(time) = self.run.limit.time() else {
                break;
            };
            let is_trivial =
                widest == BeamLimit::WIDEST && began.elapsed() < Duration::from_secs(1);
            if is_trivial || self.run.started.elapsed() > time.mul_f64(0.8) {
                break;
            }
            improves = true;
        }
        Ok(())
    }

    /// Returns the pass's last width.
    fn pass(&mut self, frontier: &mut Frontier, pass: PlanPass<'_>) -> Result<usize, RunError> {
        let deal = &self.problem.deal;
        let PlanPass { end, improves, .. } = pass;
        let first = frontier.drop;
        let before = self.best.clone();
        let other = pass.rejoins.or(improves.then_some(&before));
        let mut route = Route::new(deal, before.columns(), &mut self.player);
        let deadline = self
            .run
            .time_left()
            .map(|left| Instant::now() + left.mul_f64(pass.share));
        let mut width = 0;
        let mut unreported = 0;
        while !frontier.is_over() && frontier.drop < end {
            if improves && frontier.drop > first {
                frontier.admit(&mut route);
            }
            let began = Instant::now();
            let left = end - frontier.drop;
            let islands = if let BeamLimit::Width(fixed) = self.run.limit {
                width = fixed;
                frontier.islands(deal, width, 0, other)
            } else {
                let time = deadline.unwrap_or(began).saturating_duration_since(began);
                width = self
                    .throughput
                    .width(time.mul_f64(PLANNED), left)
                    .clamp(1, self.widest);
                frontier.islands(deal, width, self.run.executor.threads(), other)
            };
            let part = (frontier.drop - first) as f64 / (end - first) as f64;
            let done = pass.done.0 + part * (pass.done.1 - pass.done.0);
            let place = format!(
                "drop {} of {}, width {width}",
                frontier.drop,
                deal.discs().len()
            );
            let mut report = || (self.watch)(&self.best, done, &place);
            report();
            let (found, ended) = self.run.gather(&islands, None, &mut |_| report());
            if ended.is_err() {
                self.finish_quickly(frontier);
            }
            ended?;
            let found = Vec::from_iter(found.into_iter().flatten().map(|(_, found)| found));
            let drops = islands[0].drops;
            *frontier = self.advance(frontier, drops, &found, improves);
            self.throughput.record(width * drops, began.elapsed());
            self.widest = BeamLimit::WIDEST.min(MOST_GROWTH * width);
            if let Some(plan) = other.and_then(|other| frontier.rejoined(other, deal))
                && self.offer(plan)
                && pass.rejoins.is_some()
            {
                self.has_rejoined = true;
                break;
            }
            unreported += width * drops;
            if unreported > QUICK_ONE_IN * QUICK_WIDTH * (deal.discs().len() - frontier.drop) {
                unreported = 0;
                self.finish_quickly(frontier);
            }
        }
        Ok(width)
    }

    /// Plays on to the end with a narrow beam, on this thread. If that goes on well past the
    /// deadline or a stop, as it can on a long deal, the beam narrows to one board.
    fn finish_quickly(&mut self, frontier: &Frontier) {
        let deal = &self.problem.deal;
        let began = Instant::now();
        let mut frontier = frontier.narrowed(QUICK_WIDTH);
        while !frontier.is_over() {
            let is_late = self.run.stop.is_raised() || self.run.time_left() == Some(Duration::ZERO);
            let width = if is_late && began.elapsed() > GRACE {
                1
            } else {
                QUICK_WIDTH
            };
            let island = frontier.islands(deal, width, 0, None).remove(0);
            let found = island
                .search(deal, &mut self.beam, &mut || Ok(()))
                .expect("nothing stops it");
            frontier = self.advance(&frontier, island.drops, &[found], false);
        }
        self.take_ending();
    }

    /// Notes any better game that ended in this epoch, and returns the next frontier. If it
    /// `splices`, the pass's last game is searched for better parts even if it is worse.
    fn advance(
        &mut self,
        frontier: &Frontier,
        drops: usize,
        found: &[Survivors],
        splices: bool,
    ) -> Frontier {
        let PlanProblem { deal, played, .. } = self.problem;
        let next = frontier.next(deal, drops, found, &mut self.player);
        let ending = frontier.best_ending(found);
        let beats = |ending: &FinishedGame, score| u64::from(ending.claimed) > score;
        if next.is_over() {
            self.take_ending();
            let is_wanted_anyway = splices || self.best == *played;
            self.ending = ending.filter(|own| is_wanted_anyway || beats(own, self.best.score()));
            self.take_ending();
        } else {
            let score = self
                .ending
                .as_ref()
                .map_or(self.best.score(), |own| own.claimed.into());
            self.ending = ending
                .filter(|own| beats(own, score))
                .or(self.ending.take());
        }
        next
    }

    /// Replays the game that was noted, and offers it.
    fn take_ending(&mut self) {
        let columns = self.ending.take().map(|ending| ending.trail.columns());
        if let Some(plan) = columns.and_then(|own| Plan::replay(&self.problem.deal, own).ok()) {
            self.offer(plan);
        }
    }

    /// Keeps whatever of `plan` improves the best one, and returns whether any did.
    fn offer(&mut self, plan: Plan) -> bool {
        let PlanProblem { deal, played, .. } = self.problem;
        let spliced = plan.spliced(&self.best, played.columns().len(), deal, &mut self.player);
        let plan = Plan::replay(deal, spliced).unwrap_or(plan);
        let is_better = plan.beats(&self.best);
        if is_better {
            self.best = plan;
        }
        is_better
    }
}
