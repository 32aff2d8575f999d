//! Plays one whole game, and records how it went.

use drop7_core::search::Stopwatch;
use drop7_core::{Event, Game, IllegalMove, Player, PlayerError};
use serde::{Deserialize, Serialize};

use crate::luck::LuckMeter;

/// A forecast is kept for one move in this many, which visits every place in a level.
const FORECAST_EVERY: u32 = 7;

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
    /// For the same moves: the risk given, the levels left given, and the rises that followed.
    #[serde(default)]
    pub survival: Vec<[f32; 3]>,
    /// The column of each move, as digits. Format 1 has none.
    #[serde(default)]
    pub columns: String,
}

/// Why a game was not finished.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The player gave no column.
    #[error("{0}")]
    Player(PlayerError),
    /// It chose one that cannot be played.
    #[error("the player made an illegal move: {0}")]
    Move(#[from] IllegalMove),
}

/// Plays `game` to its end. `stopwatch` times the moves, and a `meter` adds up the luck.
pub fn play_game(
    player: &mut dyn Player,
    mut game: Game,
    mut meter: Option<LuckMeter>,
    stopwatch: Stopwatch,
) -> Result<Record, GameError> {
    let mut cpu_seconds = 0.0;
    let mut forecasts = Vec::new();
    let mut rises = 0_u16;
    let mut columns = String::new();
    player.start_game();
    while let Some(&position) = game.position() {
        let started = stopwatch();
        let column = player.choose(&position).map_err(GameError::Player)?;
        cpu_seconds += (stopwatch() - started).as_secs_f64();
        if game.moves().is_multiple_of(FORECAST_EVERY)
            && let Some(advice) = player.forecast()
        {
            forecasts.push((advice, game.score(), rises));
        }
        let turn = game.drop_disc(column)?;
        columns += &column.to_string();
        rises += u16::from(turn.events().any(|event| *event == Event::Rise));
        if let Some(meter) = &mut meter {
            meter.observe(&position, column, &turn);
        }
    }
    let outcomes = forecasts
        .into_iter()
        .filter_map(|(advice, score, rises_before)| {
            let survival = [
                advice.game_over?,
                advice.levels_left?,
                (rises - rises_before).into(),
            ];
            Some((
                [advice.value? as u32, (game.score() - score) as u32],
                survival.map(|figure| figure as f32),
            ))
        });
    let (forecasts, survival) = outcomes.unzip();
    Ok(Record {
        score: game.score(),
        moves: game.moves(),
        cpu_seconds,
        luck: meter.map(|meter| meter.luck),
        forecasts,
        survival,
        columns,
    })
}
