//! Searches on the caller's thread.

use std::time::Duration;

use super::race::risk;
use super::{
    Advice, BadSettings, ColumnAdvice, Objective, Search, Searcher, Settings, StopCheck, Stopped,
    Table, TimeManager,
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

/// Searches one position with the caller's memory, until the caller says stop.
pub fn advise_with(
    searcher: &mut Searcher,
    table: &Table,
    position: &Position,
    settings: &Settings,
    manager: &mut TimeManager,
    stopwatch: Stopwatch,
    check_stop: &mut StopCheck<'_>,
) -> Result<Advice, Unanswered> {
    // Reading a thread's clock is a system call, which a quick search with no time would notice.
    let started = settings.time.map(|_| stopwatch());
    let elapsed = &|| {
        started.map_or(Duration::ZERO, |started| {
            stopwatch().saturating_sub(started)
        })
    };
    let mut search = Search::new(position, settings, manager, false, searcher, elapsed)?;
    while search.advance(elapsed()) {
        let deadline = search.deadline();
        let is_late = || deadline.is_some_and(|deadline| elapsed() > deadline);
        let check_stop = &mut || {
            if is_late() {
                Err(Stopped)
            } else {
                check_stop()
            }
        };
        if search.run_stage(searcher, table, check_stop).is_err() && !is_late() {
            return Err(Stopped.into());
        }
    }
    Ok(search
        .finish(manager, elapsed())
        .expect("the first round has no deadline"))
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
        let advice = advise_with(
            &mut self.searcher,
            &self.table,
            position,
            settings,
            &mut self.time,
            self.stopwatch,
            check_stop,
        )?;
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
        let goal = self.settings.goal(position.rules());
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
