//! The messages of `adviser.proto`.

use std::time::Duration;

use drop7_core::search::{Advice, Budget, Settings, Verdict};
use drop7_core::{Clock, Mode, Position};
use drop7_jobs::wire::{BadMessage, bad, decode_objective, decode_rules, encode_objective};
use drop7_proto::v1;
use drop7_session::MAX_TIME;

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
    let settings = decode_settings(request, defaults)?;
    settings.check(rules.mode()).map_err(bad)?;
    Ok((
        Position::new(board, disc, clock, rules).map_err(bad)?,
        settings,
    ))
}

/// Checks a request's search, but for whether the server's network suits its mode.
pub(super) fn decode_settings(
    request: &v1::SolveRequest,
    defaults: &Settings,
) -> Result<Settings, BadMessage> {
    let mut settings = defaults.clone();
    settings.objective = decode_objective(request.objective)?.unwrap_or(defaults.objective);
    settings.depth = request.depth.or(defaults.depth);
    settings.time = request
        .milliseconds
        .map(|time| Duration::from_millis(time.into()))
        .or(defaults.time);
    settings.budget = match (request.exact, request.budget) {
        (true, Some(_)) => return Err(bad("an exact search has no budget")),
        (true, None) => Some(Budget::EXACT),
        (false, Some(budget)) => Some(Budget::try_from(budget).map_err(bad)?),
        (false, None) => defaults.budget,
    };
    if settings.time > Some(MAX_TIME) {
        return Err(bad(format!("a search may take at most {MAX_TIME:?}")));
    }
    let network = settings.network.take();
    settings.check(Mode::default()).map_err(bad)?;
    settings.network = network;
    Ok(settings)
}

fn encode_verdict(verdict: Verdict) -> v1::Verdict {
    match verdict {
        Verdict::Lost => v1::Verdict::Lost,
        Verdict::OnlyMove => v1::Verdict::OnlyMove,
        Verdict::Clear => v1::Verdict::Clear,
        Verdict::Likely => v1::Verdict::Likely,
        Verdict::Tied => v1::Verdict::Tied,
        _ => v1::Verdict::Open,
    }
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
        verdict: encode_verdict(advice.verdict).into(),
    }
}
