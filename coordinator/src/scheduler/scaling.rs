//! A report, not a check of speed: how well large fleets are used by a real race.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use drop7_core::search::parts::{Block, BlockId, BlockSums, Deepening, Race, Rounds, Searcher};
use drop7_core::search::{Budget, Settings, Table};
use drop7_core::{Clock, Kernel, Mode, Position};

use super::simulation::{Machine, Work, simulate};
use super::{Command, RunKind, Scheduler, Urgency};

/// The second row of `core/tests/data/close-calls.tsv`, where two columns are all but tied.
const BOARD: &str = "0000000000000000300000075000007960006289609988893";
const LOCAL_THREADS: usize = 4;
/// Blocks of each size that are really played, for their times.
const SAMPLES: usize = 56;

/// A real race, whose blocks take as long as real ones of their size did.
struct TimedRace {
    search: Deepening,
    searcher: Searcher,
    table: Table,
    race: Race,
    /// Each task's block, and its time.
    tasks: Vec<(BlockId, f64)>,
    samples: HashMap<Duration, Vec<f64>>,
    random: fastrand::Rng,
    coordination: f64,
    /// The time of the blocks whose passes are decided, and of those taken since.
    decided: f64,
    taken: f64,
    /// The work to be done, in seconds of one thread.
    wanted: f64,
}

impl TimedRace {
    /// Also returns the seconds of the search before the race, with which no worker can help.
    fn new(wanted: f64, coordination: f64) -> (Self, f64) {
        let mode = Mode::Hardcore;
        let clock = Clock::new(mode, 1, Some(1)).unwrap();
        let position = Position::new(
            BOARD.parse().unwrap(),
            "3".parse().unwrap(),
            clock,
            mode.into(),
        );
        let mut settings = Settings::default();
        settings.budget = Budget::from_doublings(40);
        let mut search = Deepening::new(&position.unwrap(), &settings);
        let mut searcher = Searcher::new(Kernel::best());
        let table = Table::new(1 << 26);
        let started = Instant::now();
        while let Some(round) = search.next_round() {
            let evaluate = |node| searcher.evaluate(search.goal(), node, &table, &mut || Ok(()));
            let values: Result<Vec<_>, _> = round.nodes.iter().map(evaluate).collect();
            search.record(&round, &values.unwrap());
        }
        let search_seconds = started.elapsed().as_secs_f64();
        let timed = Self {
            race: Race::new(&search).unwrap(),
            search,
            searcher,
            table,
            tasks: Vec::new(),
            samples: HashMap::new(),
            random: fastrand::Rng::with_seed(1),
            coordination,
            decided: search_seconds,
            taken: 0.0,
            wanted,
        };
        (timed, search_seconds)
    }

    fn seconds_of(&mut self, block: &Block) -> f64 {
        let samples = self.samples.entry(block.duration()).or_default();
        if samples.len() == SAMPLES {
            return *self.random.choice(&*samples).unwrap();
        }
        let started = Instant::now();
        self.searcher
            .roll_out(self.search.goal(), block, &self.table, &mut || Ok(()))
            .unwrap();
        samples.push(started.elapsed().as_secs_f64());
        samples[samples.len() - 1]
    }
}

impl Work for TimedRace {
    fn cost(&self, task: usize) -> f64 {
        self.tasks[task].1
    }

    fn begin(&mut self, scheduler: &mut Scheduler<usize>) {
        scheduler.begin(RunKind::Stream(Urgency::Steering), 0, Duration::ZERO);
        scheduler.expect(
            self.race
                .clone()
                .next_block()
                .map(|(_, block)| block.duration()),
        );
    }

    /// The race is cut off as by `--time`: whatever is under way, or not yet decided, is lost.
    fn advance(&mut self, scheduler: &mut Scheduler<usize>, _: Duration) -> bool {
        while let Some((task, ..)) = scheduler.take_next() {
            let (id, seconds) = self.tasks[task];
            let runners = self.race.runners().len();
            self.taken += if self.race.needs(id) { seconds } else { 0.0 };
            if self.race.record(id, BlockSums::default()) {
                self.decided += std::mem::take(&mut self.taken);
            }
            if self.race.runners().len() < runners {
                scheduler.withdraw(|task| !self.race.needs(self.tasks[task].0));
            }
        }
        self.decided >= self.wanted
    }

    fn commands(&mut self, scheduler: &mut Scheduler<usize>, now: Duration) -> Vec<Command> {
        scheduler.commands(now, &mut || {
            let (id, block) = self.race.next_block().unwrap();
            let seconds = self.seconds_of(&block);
            self.tasks.push((id, seconds));
            true
        })
    }

    fn coordination(&self) -> f64 {
        self.coordination
    }
}

#[test]
#[ignore = "a report that takes a minute; `tests/trials/report_speed.py fleets` runs it"]
fn report_simulated_scaling() {
    let coordination = std::env::var("DROP7_SECONDS_A_TASK").expect("the coordinator's time");
    for (count, ideal) in [(7, 1.0), (64, 10.0), (1000, 60.0)] {
        let mut random = fastrand::Rng::with_seed(1);
        let uneven = |_| Machine {
            threads: random.choice([1, 2, 4, 8]).unwrap(),
            speed: 0.3 + 1.2 * random.f64(),
            round_trip: 0.002 + 0.018 * random.f64(),
            joins: 0.0,
            fault: None,
        };
        let workers = Vec::from_iter((0..count).map(uneven));
        let threads = LOCAL_THREADS + workers.iter().map(|worker| worker.threads).sum::<usize>();
        let speeds = workers
            .iter()
            .map(|worker| worker.threads as f64 * worker.speed);
        let power = LOCAL_THREADS as f64 + speeds.sum::<f64>();
        let (mut race, search) = TimedRace::new(power * ideal, coordination.parse().unwrap());
        let seconds = search + simulate(LOCAL_THREADS, &workers, &mut race);
        println!(
            "{count} workers, {threads} threads, {} tasks, search {search:.3} s: done in {seconds:.2} s, efficiency {:.1}%",
            race.tasks.len(),
            100.0 * race.decided / power / seconds
        );
    }
}
