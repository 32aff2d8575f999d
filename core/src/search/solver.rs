//! Searches on the caller's thread.

use std::time::Duration;

use crate::search::race::risk;
use crate::search::{
    Advice, BadSettings, ColumnAdvice, End, Executor, Goal, Objective, Race, Round, Rounds,
    Searcher, Settings, StopCheck, Stopped, Table, TimeManager, Value, deepen,
};
use crate::{Column, Kernel, Player, PlayerError, Position};

/// Says which column to play, searching on this thread.
///
/// ```
/// use drop7_core::search::{Settings, solve};
/// use drop7_core::{Clock, Mode, Position};
///
/// let (board, mode) = ("..55.../.1*266./*XXX***/XXXXXXX".parse()?, Mode::Hardcore);
/// let position = Position::new(board, "4".parse()?, Clock::start(mode), mode.into())?;
/// let advice = solve(&position, &Settings::default())?;
/// println!("Play column {}", advice.best_column);
/// # assert!(advice.best_value() > 100_000.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[cfg(feature = "system-clock")]
pub fn solve(position: &Position, settings: &Settings) -> Result<Advice, BadSettings> {
    let time = TimeManager::for_one_move();
    Solver {
        time,
        ..Solver::new(settings.clone())
    }
    .advise(position)
}

/// Searches one position with the caller's memory. It reads no clock, so `settings` should have no time.
pub fn advise_with(
    searcher: &mut Searcher,
    table: &Table,
    position: &Position,
    settings: &Settings,
    check_stop: &mut StopCheck<'_>,
) -> Result<Advice, Unanswered> {
    let thread = &mut ThisThread {
        searcher,
        table,
        elapsed: &|| Duration::ZERO,
        check_stop,
    };
    deepen(position, settings, &mut TimeManager::for_one_move(), thread)
}

/// Reads a clock that never goes back. Only differences count.
pub type Stopwatch = fn() -> Duration;

/// Advises on the moves of a game, on this thread. Between moves it keeps its table, and the
/// time that it has [saved](TimeManager).
pub struct Solver {
    settings: Settings,
    searcher: Searcher,
    table: Table,
    time: TimeManager,
    stopwatch: Stopwatch,
    /// The last position, and its best column.
    chosen: Option<(Position, ColumnAdvice)>,
}

/// Why a search that can be stopped gave no advice.
#[derive(Debug, thiserror::Error)]
pub enum Unanswered {
    /// It could not start.
    #[error(transparent)]
    Settings(#[from] BadSettings),
    /// It was stopped.
    #[error(transparent)]
    Stopped(#[from] Stopped),
}

impl Solver {
    /// A solver with the fastest kernel, and the default limit on its table.
    #[cfg(feature = "system-clock")]
    pub fn new(settings: Settings) -> Self {
        Self::with_resources(settings, Kernel::best(), Table::DEFAULT_BYTES)
    }

    /// A solver that runs on `kernel`, with a table of at most `table_bytes`.
    #[cfg(feature = "system-clock")]
    pub fn with_resources(settings: Settings, kernel: Kernel, table_bytes: usize) -> Self {
        Self::with_stopwatch(settings, kernel, table_bytes, crate::stopwatch::wall_time)
    }

    /// The same, with its time kept by `stopwatch`. It needs no `system-clock` feature.
    pub fn with_stopwatch(
        settings: Settings,
        kernel: Kernel,
        table_bytes: usize,
        stopwatch: Stopwatch,
    ) -> Self {
        Self {
            settings,
            searcher: Searcher::new(kernel),
            table: Table::new(table_bytes),
            time: TimeManager::for_game(),
            stopwatch,
            chosen: None,
        }
    }

    /// Says which column to play.
    pub fn advise(&mut self, position: &Position) -> Result<Advice, BadSettings> {
        let advice = self.search(position, &self.settings.clone(), &mut || Ok(()));
        advice.map_err(|error| match error {
            Unanswered::Settings(error) => error,
            Unanswered::Stopped(_) => unreachable!("nothing stops it"),
        })
    }

    /// Like [`Player::choose`], until the caller says stop.
    pub fn choose_until(
        &mut self,
        position: &Position,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Column, Unanswered> {
        let settings = Settings {
            skips_risk: true,
            ..self.settings.clone()
        };
        Ok(self.search(position, &settings, check_stop)?.best_column)
    }

    fn search(
        &mut self,
        position: &Position,
        settings: &Settings,
        check_stop: &mut StopCheck<'_>,
    ) -> Result<Advice, Unanswered> {
        let Self {
            searcher,
            table,
            time,
            stopwatch,
            ..
        } = self;
        let started = stopwatch();
        let elapsed = &|| stopwatch().saturating_sub(started);
        let thread = &mut ThisThread {
            searcher,
            table,
            elapsed,
            check_stop,
        };
        let advice = deepen(position, settings, time, thread)?;
        self.chosen = Some((*position, advice.columns[advice.best_column.index()]));
        Ok(advice)
    }
}

impl Player for Solver {
    fn choose(&mut self, position: &Position) -> Result<Column, PlayerError> {
        Ok(self.choose_until(position, &mut || Ok(()))?)
    }

    fn start_game(&mut self) {
        self.time = TimeManager::for_game();
    }

    fn forecast(&mut self) -> Option<ColumnAdvice> {
        let (position, mut best) = self
            .chosen
            .filter(|_| self.settings.objective == Objective::Game)?;
        let goal = Goal::new(
            Objective::Game,
            position.rules(),
            self.settings.network.clone(),
        );
        let risks = risk::risks(
            &mut self.searcher,
            &goal,
            &(&position).into(),
            &[best.column],
            &|| false,
        );
        best.game_over = best
            .game_over
            .map(|searched| searched.max(risks[best.column.index()]));
        Some(best)
    }
}

struct ThisThread<'a, 'b> {
    searcher: &'a mut Searcher,
    table: &'a Table,
    elapsed: &'a dyn Fn() -> Duration,
    check_stop: &'a mut StopCheck<'b>,
}

impl ThisThread<'_, '_> {
    /// Runs `work`, and stops it at the deadline.
    fn until<T>(
        &mut self,
        deadline: Option<Duration>,
        work: impl FnOnce(&mut Searcher, &Table, &mut StopCheck<'_>) -> Result<T, Stopped>,
    ) -> Result<End<T>, Unanswered> {
        let mut is_late = false;
        let check_stop = &mut || {
            is_late = deadline.is_some_and(|deadline| (self.elapsed)() > deadline);
            if is_late {
                Err(Stopped)
            } else {
                (self.check_stop)()
            }
        };
        match work(self.searcher, self.table, check_stop) {
            Ok(done) => Ok(End::Done(done)),
            Err(Stopped) if is_late => Ok(End::Abandoned),
            Err(Stopped) => Err(Stopped.into()),
        }
    }
}

impl Executor for ThisThread<'_, '_> {
    type Error = Unanswered;

    fn elapsed(&self) -> Duration {
        (self.elapsed)()
    }

    fn searcher(&mut self) -> (&mut Searcher, impl Fn() -> Duration) {
        (self.searcher, self.elapsed)
    }

    fn run_round(
        &mut self,
        plan: &dyn Rounds,
        round: &Round,
        deadline: Option<Duration>,
    ) -> Result<End<Vec<Value>>, Unanswered> {
        self.until(deadline, |searcher, table, check_stop| {
            round
                .nodes
                .iter()
                .map(|node| searcher.evaluate(plan.goal(), node, table, check_stop))
                .collect()
        })
    }

    fn run_race(
        &mut self,
        goal: &Goal,
        race: &mut Race,
        deadline: Option<Duration>,
    ) -> Result<End<()>, Unanswered> {
        self.until(deadline, |searcher, table, check_stop| {
            while !race.is_over()
                && let Some((id, block)) = race.next_block()
            {
                race.record(id, searcher.roll_out(goal, &block, table, check_stop)?);
            }
            Ok(())
        })
    }
}
