//! Runs passes of the beam on a cluster, and keeps the best plan that any of them finds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_coordinator::dispatch::{Dispatcher, Limits};
use drop7_coordinator::{Cluster, RunError, Share, Stop};
use drop7_core::Sequence;
use drop7_core::kernel::KnownPlayer;
use serde::Serialize;

use crate::beam::Beam;
use crate::frontier::{FinishedGame, Frontier, Route};
use crate::job::{PlanJob, Survivors};
use crate::timer::EpochTimer;
use crate::{MAX_EFFORT, Plan};

/// The width of the beam that turns an unfinished pass into a whole plan.
const QUICK_WIDTH: usize = 24;
/// That is done whenever the pass has worked this many times as much as it takes.
const QUICK_ONE_IN: usize = 200;
/// How long a quick finish may go on at full width once time is up. The real deal needs less.
const GRACE: Duration = Duration::from_millis(600);
/// A plan is improved by planning its last eighth again, then its last quarter, and so on.
const WINDOWS: [usize; 4] = [8, 4, 2, 1];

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
    /// A plan to improve on.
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
    cluster: &Cluster,
    stop: &Stop,
    watch: &mut dyn FnMut(Status<'_>),
) -> Result<Planned, RunError> {
    let from = request
        .from
        .clone()
        .filter(|from| from.columns().starts_with(request.played.columns()));
    let mut search = Search {
        request,
        job: Arc::new(PlanJob(Arc::clone(&request.deal))),
        dispatcher: Dispatcher::new(cluster),
        beam: Beam::new(cluster.kernel()),
        player: KnownPlayer::new(cluster.kernel()),
        timer: EpochTimer::new(),
        best: from.clone().unwrap_or_else(|| request.played.clone()),
        ending: None,
        epochs: 0,
        started: Instant::now(),
        stop,
        watch,
    };
    let interrupted = match search.run(from.is_some()) {
        Ok(()) | Err(RunError::Deadline) => false,
        Err(RunError::Stopped) => true,
        Err(RunError::NoWorkers) if search.epochs > 0 => true,
        Err(error) => return Err(error),
    };
    let seconds = search.started.elapsed().as_secs_f64();
    let workers = search.dispatcher.take_shares();
    Ok(Planned {
        plan: search.best,
        seconds,
        workers,
        interrupted,
    })
}

struct Search<'a, 'b> {
    request: &'a Request,
    job: Arc<PlanJob>,
    dispatcher: Dispatcher<PlanJob>,
    beam: Beam,
    player: KnownPlayer,
    timer: EpochTimer,
    best: Plan,
    /// The best game that has ended since `best` was last brought up to date.
    ending: Option<FinishedGame>,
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
            effort,
            ..
        } = self.request;
        let first = played.columns().len();
        let drops = deal.discs().len();
        let start = Frontier::after(deal, played.columns(), &mut self.player);
        self.finish_quickly(&start);
        while !start.is_over() {
            let began = Instant::now();
            let parts = if improves { &WINDOWS[..] } else { &[1] };
            let mut widest = 0;
            for (at, part) in parts.iter().enumerate() {
                let kept = (drops - (drops - first).div_ceil(*part)).min(self.best.columns().len());
                let frontier =
                    Frontier::after(deal, &self.best.columns()[..kept], &mut self.player);
                widest = self.pass(frontier, improves, (at, parts.len()))?;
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

    /// Takes a beam to the end of the game, as number `at` of `passes` that share the effort. One
    /// that `improves` is joined by the best plan's board at each epoch. Returns its last width.
    fn pass(
        &mut self,
        mut frontier: Frontier,
        improves: bool,
        (at, passes): (usize, usize),
    ) -> Result<usize, RunError> {
        let Request { deal, effort, .. } = self.request;
        let first = frontier.drop;
        let drops = deal.discs().len();
        let mut route = Route::new(deal, self.best.columns(), &mut self.player);
        let deadline = self.deadline();
        let own_deadline = deadline.map(|end| {
            Instant::now() + end.saturating_duration_since(Instant::now()) / (passes - at) as u32
        });
        let mut width = 0;
        let mut unreported = 0;
        while !frontier.is_over() {
            if improves && frontier.drop > first {
                frontier.admit(&mut route);
            }
            let began = Instant::now();
            let left = drops - frontier.drop;
            let islands;
            (width, islands) = match (*effort, own_deadline) {
                (Effort::Width(width), _) => (width, frontier.islands(deal, width, 0)),
                (_, end) => {
                    let width = self.timer.width(left, end.unwrap_or(began));
                    (
                        width,
                        frontier.islands(deal, width, self.dispatcher.threads()),
                    )
                }
            };
            let done = (at as f64 + (frontier.drop - first) as f64 / (drops - first) as f64)
                / passes as f64;
            let status = Status {
                best: &self.best,
                drop: frontier.drop,
                width,
                done,
            };
            (self.watch)(status);
            let limits = Limits {
                stop: self.stop,
                deadline,
            };
            let found = match self
                .dispatcher
                .run(&self.job, &islands, limits, &mut |_| (self.watch)(status))
            {
                Ok(found) => Vec::from_iter(found.into_iter().map(|(_, found)| found)),
                Err(error) => {
                    self.finish_quickly(&frontier);
                    return Err(error);
                }
            };
            frontier = self.advance(&frontier, islands[0].drops, &found, improves);
            self.epochs += 1;
            self.timer.record(width, islands[0].drops, began.elapsed());
            unreported += width * islands[0].drops;
            if unreported > QUICK_ONE_IN * QUICK_WIDTH * left {
                unreported = 0;
                self.finish_quickly(&frontier);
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
            let island = frontier.islands(deal, width, 0).remove(0);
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

    /// Replays the game that was noted, and keeps whatever of it improves the best plan.
    fn take_ending(&mut self) {
        let Request { deal, played, .. } = self.request;
        let columns = self.ending.take().map(|ending| ending.columns());
        if let Some(plan) = columns.and_then(|columns| Plan::replay(deal, columns).ok()) {
            let spliced = plan.spliced(&self.best, played.columns().len(), deal, &mut self.player);
            let plan = Plan::replay(deal, spliced).unwrap_or(plan);
            let merit = |plan: &Plan| (plan.score(), plan.columns().len());
            if merit(&plan) > merit(&self.best) {
                self.best = plan;
            }
        }
    }
}
