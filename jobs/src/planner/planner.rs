//! Runs passes of the beam on a cluster, and keeps the best plan that any of them finds.

use std::sync::Arc;
use std::time::Duration;

use drop7_core::kernel::KnownPlayer;
use drop7_core::{Sequence, Stop};
use serde::Serialize;
use web_time::Instant;

use crate::planner::beam::Beam;
use crate::planner::frontier::{FinishedGame, Frontier, Route};
use crate::planner::job::{PlanJob, Survivors};
use crate::planner::timer::EpochTimer;
use crate::planner::{MAX_EFFORT, Plan};
use crate::{Executor, Limits, RunError, Share};

/// The width of the beam that turns an unfinished pass into a whole plan.
const QUICK_WIDTH: usize = 24;
/// That is done whenever the pass has worked this many times as much as it takes.
const QUICK_ONE_IN: usize = 200;
/// How long a quick finish may go on at full width once time is up. The real deal needs less.
const GRACE: Duration = Duration::from_millis(600);
/// A plan is improved by planning its last eighth again, then its last quarter, and so on.
const WINDOWS: [usize; 4] = [8, 4, 2, 1];

/// A plan that begins otherwise is aimed at as far as this many of its empty boards, for this part
/// of the time.
const REJOIN_CLEARS: usize = 3;
const REJOIN_SHARE: f64 = 0.7;

/// How hard to search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// For this long, as widely as the machines allow.
    Time(Duration),
    /// With a beam this wide, which gives the same plan on any machines.
    Width(usize),
}

/// What to plan.
#[derive(Clone, Debug)]
pub struct Request {
    /// The deal.
    pub deal: Arc<Sequence>,
    /// The drops already played. The plan begins with them.
    pub played: Plan,
    /// A plan to improve on. If it begins otherwise or is for another deal, the search tries to
    /// rejoin it where it clears the board.
    pub from: Option<Plan>,
    /// How hard to search.
    pub effort: Effort,
}

/// How a search stands.
#[derive(Clone, Copy, Debug)]
pub struct Status<'a> {
    /// The best whole plan so far.
    pub best: &'a Plan,
    /// The drop that the beam has reached.
    pub drop: usize,
    /// The beam's width.
    pub width: usize,
    /// How much of the search is done, from 0 to 1.
    pub done: f64,
}

/// A plan, and what it took.
#[derive(Clone, Debug, Serialize)]
pub struct Planned {
    /// The best found.
    #[serde(flatten)]
    pub plan: Plan,
    /// Wall-clock time.
    pub seconds: f64,
    /// Who did the work.
    pub workers: Vec<Share>,
    /// Whether the stop flag, or the loss of every worker, cut the search short.
    pub interrupted: bool,
}

/// Plans until the effort is spent or `stop` is raised.
pub fn plan(
    request: &Request,
    executor: &mut dyn Executor<PlanJob>,
    stop: &Stop,
    watch: &mut dyn FnMut(Status<'_>),
) -> Result<Planned, RunError> {
    let fits = |from: &Plan| {
        from.columns().starts_with(request.played.columns())
            && Plan::replay(&request.deal, from.columns().to_vec()).as_ref() == Ok(from)
    };
    let from = request.from.clone().filter(fits);
    let first_best = from.clone().unwrap_or_else(|| request.played.clone());
    let mut search = Search {
        request,
        job: Arc::new(PlanJob(Arc::clone(&request.deal))),

        beam: Beam::new(executor.kernel()),
        player: KnownPlayer::new(executor.kernel()),
        executor,
        timer: EpochTimer::new(),
        best: first_best.clone(),
        ending: None,
        has_rejoined: false,
        epochs: 0,
        started: Instant::now(),
        stop,
        watch,
    };
    let mut ended = search.run(from.is_some());
    // Every line is replayed, so a wrong worker can only have kept a better one back.
    while ended.is_ok() && search.deadline().is_none() && search.executor.is_tainted() {
        search.executor.take_shares();
        search.best = first_best.clone();
        search.ending = None;
        search.has_rejoined = false;
        ended = search.run(from.is_some());
    }
    let interrupted = match ended {
        Ok(()) | Err(RunError::Deadline) => false,
        Err(RunError::Stopped) => true,
        Err(RunError::NoWorkers) if search.epochs > 0 => true,
        Err(error) => return Err(error),
    };
    let seconds = search.started.elapsed().as_secs_f64();
    let workers = search.executor.take_shares();
    Ok(Planned {
        plan: search.best,
        seconds,
        workers,
        interrupted,
    })
}

/// One run of the beam.
#[derive(Clone, Copy)]
struct Pass<'a> {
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

struct Search<'a, 'b> {
    request: &'a Request,
    job: Arc<PlanJob>,
    executor: &'a mut dyn Executor<PlanJob>,
    beam: Beam,
    player: KnownPlayer,
    timer: EpochTimer,
    best: Plan,
    /// The best game that has ended since `best` was last brought up to date.
    ending: Option<FinishedGame>,
    has_rejoined: bool,
    /// How many the cluster has finished.
    epochs: usize,
    started: Instant,
    stop: &'a Stop,
    watch: &'a mut (dyn FnMut(Status<'_>) + 'b),
}

impl Search<'_, '_> {
    fn run(&mut self, mut improves: bool) -> Result<(), RunError> {
        let Request {
            deal,
            played,
            from,
            effort,
        } = self.request;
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
            let pass = Pass {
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
                let pass = Pass {
                    end: drops,
                    share: 1.0 / (passes - at as f64),
                    done: (at as f64 / passes, (at + 1) as f64 / passes),
                    improves,
                    rejoins: None,
                };
                widest = self.pass(&mut frontier, pass)?;
            }
            // Time is left over if the game ended early, or the beam was as wide as it gets.
            let (Effort::Time(time), took) = (*effort, began.elapsed()) else {
                break;
            };
            let is_trivial = widest == MAX_EFFORT && took < Duration::from_secs(1);
            if is_trivial || self.started.elapsed() > time.mul_f64(0.8) {
                break;
            }
            improves = true;
        }
        Ok(())
    }

    /// Returns the pass's last width.
    fn pass(&mut self, frontier: &mut Frontier, pass: Pass<'_>) -> Result<usize, RunError> {
        let Request { deal, effort, .. } = self.request;
        let Pass { end, improves, .. } = pass;
        let first = frontier.drop;
        let before = self.best.clone();
        let other = pass.rejoins.or(improves.then_some(&before));
        let mut route = Route::new(deal, before.columns(), &mut self.player);
        let deadline = self.deadline();
        let own_deadline = deadline.map(|end| {
            Instant::now()
                + end
                    .saturating_duration_since(Instant::now())
                    .mul_f64(pass.share)
        });
        let mut width = 0;
        let mut unreported = 0;
        while !frontier.is_over() && frontier.drop < end {
            if improves && frontier.drop > first {
                frontier.admit(&mut route);
            }
            let began = Instant::now();
            let left = end - frontier.drop;
            let islands;
            (width, islands) = match (*effort, own_deadline) {
                (Effort::Width(width), _) => (width, frontier.islands(deal, width, 0, other)),
                (_, end) => {
                    let width = self.timer.width(left, end.unwrap_or(began));
                    (
                        width,
                        frontier.islands(deal, width, self.executor.threads(), other),
                    )
                }
            };
            let part = (frontier.drop - first) as f64 / (end - first) as f64;
            let done = pass.done.0 + part * (pass.done.1 - pass.done.0);
            let status = Status {
                best: &self.best,
                drop: frontier.drop,
                width,
                done,
            };
            (self.watch)(status);
            let limits = Limits::new(self.stop, deadline);
            let found = match self
                .executor
                .run(&self.job, &islands, limits, &mut |_| (self.watch)(status))
            {
                Ok(found) => Vec::from_iter(found.into_iter().map(|(_, found)| found)),
                Err(error) => {
                    self.finish_quickly(frontier);
                    return Err(error);
                }
            };
            *frontier = self.advance(frontier, islands[0].drops, &found, improves);
            self.epochs += 1;
            self.timer.record(width, islands[0].drops, began.elapsed());
            if let Some(plan) = other.and_then(|other| frontier.rejoined(other, deal))
                && self.offer(plan)
                && pass.rejoins.is_some()
            {
                self.has_rejoined = true;
                break;
            }
            unreported += width * islands[0].drops;
            if unreported > QUICK_ONE_IN * QUICK_WIDTH * (deal.discs().len() - frontier.drop) {
                unreported = 0;
                self.finish_quickly(frontier);
            }
        }
        Ok(width)
    }

    fn deadline(&self) -> Option<Instant> {
        match self.request.effort {
            Effort::Time(time) => Some(self.started + time),
            Effort::Width(_) => None,
        }
    }

    /// Plays on to the end with a narrow beam, on this thread. If that goes on well past the
    /// deadline or a stop, as it can on a long deal, the beam narrows to one board.
    fn finish_quickly(&mut self, frontier: &Frontier) {
        let deal = &self.request.deal;
        let began = Instant::now();
        let mut frontier = frontier.narrowed(QUICK_WIDTH);
        while !frontier.is_over() {
            let is_late =
                self.stop.is_raised() || self.deadline().is_some_and(|end| Instant::now() > end);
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
        let Request { deal, played, .. } = self.request;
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
        let columns = self.ending.take().map(|ending| ending.columns());
        if let Some(plan) = columns.and_then(|own| Plan::replay(&self.request.deal, own).ok()) {
            self.offer(plan);
        }
    }

    /// Keeps whatever of `plan` improves the best one, and returns whether any did.
    fn offer(&mut self, plan: Plan) -> bool {
        let Request { deal, played, .. } = self.request;
        let spliced = plan.spliced(&self.best, played.columns().len(), deal, &mut self.player);
        let plan = Plan::replay(deal, spliced).unwrap_or(plan);
        let is_better = plan.beats(&self.best);
        if is_better {
            self.best = plan;
        }
        is_better
    }
}
