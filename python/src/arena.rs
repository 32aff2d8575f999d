//! A Python function's games, beside the adviser's.

use drop7_arena::tournament::{Conditions, MAX_GAMES, PlayerReport, Setup, Shard, play_game};
use drop7_arena::{Comparison, GameError, Results};
use drop7_core::stopwatch::thinking_time;
use drop7_core::{Column, Deal, Kernel, Player, PlayerError, Position};
use drop7_jobs::arena::{ArenaJob, ClusterRunner, PlayError, Runner, Schedule};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use serde::Serialize;

use crate::arguments;
use crate::cluster::Cluster;
use crate::errors::{run_error, runtime_error, value_error};
use crate::game::Game;
use crate::game_record::GameRecord;
use crate::interrupt::interruptible;
use crate::settings::Settings;

/// Asks a Python function for each column.
struct Policy<'a, 'py> {
    function: &'a Bound<'py, PyAny>,
    seed: u64,
    /// A copy of the real game. The function is only ever given one that is dealt again.
    game: Game,
}

impl Policy<'_, '_> {
    fn ask(&mut self) -> PyResult<Column> {
        self.function.py().check_signals()?;
        let seen = self.game.redealt(self.game.visible_hash().into())?;
        let reply = self.function.call1((seen,))?;
        let blame = || {
            format!(
                "in the game of seed {}, the policy returned {reply:?}",
                self.seed
            )
        };
        let index = reply
            .extract()
            .map_err(|_| PyTypeError::new_err(format!("{}, which is no column", blame())))?;
        let played =
            arguments::column(index).and_then(|column| self.game.play(column).map(|_| column));
        played.map_err(|why| value_error(format!("{}: {}", blame(), why.value(self.function.py()))))
    }
}

impl Player for Policy<'_, '_> {
    fn choose(&mut self, _: &Position) -> Result<Column, PlayerError> {
        Ok(self.ask()?)
    }
}

/// The games that both players play.
#[pyclass(frozen, module = "drop7._native")]
pub(crate) struct Arena {
    conditions: Conditions,
    schedule: Schedule<'static>,
}

/// What Python's `ArenaResult` is made of.
#[derive(Serialize)]
struct Report {
    policy: Option<PlayerReport>,
    adviser: Option<PlayerReport>,
    comparison: Option<Comparison>,
}

#[pymethods]
impl Arena {
    #[new]
    fn new(
        games: i64,
        seed: i128,
        mode: &str,
        gray_chance: Option<f64>,
        opening: &str,
    ) -> PyResult<Self> {
        let games = u64::from(arguments::count(games));
        if !(1..=MAX_GAMES).contains(&games) {
            return Err(value_error("games must be from 1 to 1,000,000"));
        }
        let conditions = Conditions {
            rules: arguments::rules(arguments::mode(mode)?, gray_chance)?,
            opening: arguments::opening(opening)?,
            measures_luck: true,
        };
        let schedule = Schedule {
            seed: arguments::seed(seed)?,
            games,
            scripts: Vec::new(),
            shard: Shard::WHOLE,
            save: None,
        };
        Ok(Self {
            conditions,
            schedule,
        })
    }

    /// Plays every game with both, and returns their figures as JSON.
    fn play(
        &self,
        policy: &Bound<'_, PyAny>,
        settings: &Settings,
        cluster: &Cluster,
    ) -> PyResult<String> {
        let settings = settings.for_mode(self.conditions.rules.mode())?;
        let job = ArenaJob::new(self.conditions, Some(settings)).map_err(value_error)?;
        let own = self.play_policy(policy, cluster.inner.kernel())?;
        let advisers = interruptible(policy.py(), |stop| {
            let runner: Box<dyn Runner> =
                Box::new(ClusterRunner::new(job, cluster.inner.executor()));
            self.schedule
                .play(&mut [runner], stop, &|_, _| {})
                .map_err(|error| match error {
                    PlayError::Run(error) => run_error(error),
                    _ => runtime_error(error),
                })
        })?;
        let report = Report {
            policy: PlayerReport::of(&own),
            adviser: PlayerReport::of(&advisers),
            comparison: Comparison::of(&own, &advisers),
        };
        serde_json::to_string(&report).map_err(runtime_error)
    }
}

impl Arena {
    /// Plays on the caller's thread, where the function's own state is.
    fn play_policy(&self, function: &Bound<'_, PyAny>, kernel: Kernel) -> PyResult<Results> {
        let Self {
            conditions,
            schedule,
        } = self;
        let setup = Setup {
            player: conditions.name("a Python function"),
            signature: String::new(),
            seed: schedule.seed,
            planned: schedule.games,
        };
        let mut results = Results::new(setup, None);
        for number in 0..schedule.games {
            let seed = schedule.seed.wrapping_add(number);
            let mut policy = Policy {
                function,
                seed,
                game: Game::replay(GameRecord::new(
                    conditions.rules,
                    Some(seed),
                    conditions.opening,
                ))?,
            };
            let game = conditions.game(&Deal::Seeded(seed));
            let record = play_game(&mut policy, game, conditions.meter(kernel), thinking_time);
            results.insert(number, record.map_err(raised)?);
        }
        Ok(results)
    }
}

/// The function's own exception, with its traceback.
fn raised(error: GameError) -> PyErr {
    match error {
        GameError::Player(error) => error.downcast().map_or_else(runtime_error, |own| *own),
        _ => value_error(error),
    }
}
