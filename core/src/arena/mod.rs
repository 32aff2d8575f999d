//! Plays one whole game with a search, and records how it went.

mod luck;
mod thinker;

use std::fmt;

use cpu_time::ThreadTime;
use serde::{Deserialize, Serialize};

use crate::hash::{below, hash_words, mix};
use crate::search::{BadSettings, Objective, Pulse, Searcher, Settings, Stopped, Table};
use crate::{Deal, Game, Kernel, Mode, Position, Rules};
use luck::Judge;
use thinker::Thinker;

/// A forecast is kept for one move in this many, which visits every place in a level.
const FORECAST_EVERY: u32 = 7;
/// Each game has its own table, so that no game's time depends on another's.
const TABLE_BYTES: usize = 32 << 20;

/// Who plays, and under which rules.
#[derive(Clone, Debug)]
pub struct Player {
    rules: Rules,
    search: Option<Settings>,
    measures_luck: bool,
}

/// One finished game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// The final score.
    pub score: u64,
    /// Moves played.
    pub moves: u32,
    /// Processor time spent choosing them.
    pub cpu_seconds: f64,
    /// How much better the discs and reveals were than average, in points. Its mean is zero.
    pub luck: Option<f64>,
    /// For some moves under `game`, the search's value and the points that really followed.
    pub forecasts: Vec<[u32; 2]>,
}

impl Player {
    /// With no `search`, plays at random. A search's time is the mean processor time of a move.
    pub fn new(
        rules: Rules,
        search: Option<Settings>,
        measures_luck: bool,
    ) -> Result<Self, BadSettings> {
        search.as_ref().map(|settings| settings.check(rules.mode())).transpose()?;
        Ok(Self { rules, search, measures_luck })
    }

    /// The rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The search, unless the player is random.
    pub fn search(&self) -> Option<&Settings> {
        self.search.as_ref()
    }

    /// Whether records include [`Record::luck`].
    pub fn measures_luck(&self) -> bool {
        self.measures_luck
    }

    /// Plays the game that `deal` fixes.
    pub fn play(
        &self,
        deal: &Deal,
        kernel: Kernel,
        pulse: &mut Pulse<'_>,
    ) -> Result<Record, Stopped> {
        let mut game = Game::new(self.rules, deal.clone());
        let (mut searcher, table) = (Searcher::new(kernel), Table::new(TABLE_BYTES));
        let mut thinker = self.search.as_ref().map(Thinker::new);
        let mut judge = self.measures_luck.then(|| Judge::new(kernel, self.rules.mode()));
        let (mut cpu_seconds, mut forecasts) = (0.0, Vec::new());
        while let Some(&position) = game.position() {
            pulse()?;
            let started = ThreadTime::now();
            let column = match &mut thinker {
                Some(thinker) => {
                    let advice = thinker.think(&position, &mut searcher, &table, pulse)?;
                    let is_forecast = advice.objective == Objective::Game;
                    if is_forecast && game.moves().is_multiple_of(FORECAST_EVERY) {
                        forecasts.push((advice.best_value(), game.score()));
                    }
                    advice.best_column
                }
                None => random_column(&position, &game),
            };
            cpu_seconds += started.elapsed().as_secs_f64();
            let turn = game.play(column).expect("the player chose an open column");
            if let Some(judge) = &mut judge {
                judge.observe(&position, column, &turn);
            }
        }
        let outcome = |(value, before): (f64, u64)| [value as u32, (game.score() - before) as u32];
        Ok(Record {
            score: game.score(),
            moves: game.moves(),
            cpu_seconds,
            luck: judge.map(|judge| judge.luck),
            forecasts: forecasts.into_iter().map(outcome).collect(),
        })
    }
}

/// The flags that give this player.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.search {
            Some(search) => write!(f, "{search}")?,
            None => write!(f, "--random")?,
        }
        write!(f, " --mode {}", self.rules.mode())?;
        if self.rules.mode() != Mode::Hardcore {
            write!(f, " --gray-chance {}", self.rules.gray_chance())?;
        }
        Ok(())
    }
}

/// Drawn from what the player can see, so that a game repeats.
fn random_column(position: &Position, game: &Game) -> crate::Column {
    let board = crate::kernel::Planes::from(position.board()).hash();
    let seen =
        hash_words([board, position.disc().digit().into(), game.moves().into(), game.score()]);
    let open: Vec<_> = position.board().open_columns().collect();
    open[below(mix(seen), open.len())]
}
