//! The messages of `adviser.proto`.

use std::time::Duration;

use drop7_core::search::{Advice, Budget, Settings};
use drop7_core::{Clock, Position};
use drop7_proto::v1;
use drop7_work::wire::{BadMessage, bad, decode_objective, decode_rules, encode_objective};

/// Checks a request. What it leaves out of the search comes from `defaults`.
pub fn decode_request(
    request: &v1::SolveRequest,
    defaults: &Settings,
) -> Result<(Position, Settings), BadMessage> {
    let rules = decode_rules(request.rules)?;
    let clock =
        Clock::new(rules.mode(), request.level.unwrap_or(1), request.drops_left).map_err(bad)?;
    let board = request.board.parse().map_err(bad)?;
    let disc = request.disc.parse().map_err(bad)?;
    let mut settings = defaults.clone();
    settings.objective = decode_objective(request.objective)?.unwrap_or(defaults.objective);
    settings.depth = request.depth.or(defaults.depth);
    settings.time = request
        .milliseconds
        .map(|time| Duration::from_millis(time.into()))
        .or(defaults.time);
    settings.budget = request.exact.then_some(Budget::EXACT).or(defaults.budget);
    Ok((
        Position::new(board, disc, clock, rules).map_err(bad)?,
        settings,
    ))
}

/// The message for `advice`.
pub(super) fn encode_advice(advice: &Advice, done: bool) -> v1::SolveResponse {
    let columns = advice.columns.map(|column| v1::ColumnAdvice {
        column: column.column.into(),
        value: column.value,
        std_error: column.std_error,
        game_over: column.game_over,
        depth: column.depth,
        levels_left: column.levels_left,
    });
    v1::SolveResponse {
        best_column: advice.best_column.into(),
        columns: columns.into(),
        objective: encode_objective(advice.objective),
        depth: advice.depth,
        exact: advice.exact,
        done,
        margin: advice.margin,
        settled: advice.settled,
        rollouts: advice.rollouts,
    }
}
