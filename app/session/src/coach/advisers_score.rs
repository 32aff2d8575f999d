//! What the adviser scores on a player's deal.

use std::time::Duration;

use drop7_core::Kernel;
use drop7_core::search::{Budget, Settings, Solver};
use drop7_jobs::planner::Plan;
use serde_json::{Value, json};

use super::BadRequest;
use crate::Session;

/// A fixed budget gives every player the same score, and this one takes about a second a game.
const DOUBLINGS: u32 = 6;
/// Few games are a tenth as long, but rules with no grays may never end one.
const MOST_MOVES: u32 = 3000;
const TABLE_BYTES: usize = 4 << 20;

/// Null for a game that is dealt elsewhere, since its hidden numbers are not known.
pub(super) fn advisers_score(session: &Session) -> Result<Value, BadRequest> {
    if session.has_real_deal() {
        return Ok(json!({ "score": Plan::best().score(), "is_over": true }));
    }
    let Some(mut game) = session.dealt_game()? else {
        return Ok(Value::Null);
    };
    let mut settings = Settings::default();
    settings.budget = Budget::from_doublings(DOUBLINGS);
    settings.skips_risk = true;
    let mut solver =
        Solver::with_stopwatch(settings, Kernel::best(), TABLE_BYTES, || Duration::ZERO);
    while let Some(position) = game.position()
        && game.moves() < MOST_MOVES
    {
        game.drop_disc(solver.advise(position)?.best_column)?;
    }
    Ok(json!({ "score": game.score(), "is_over": game.position().is_none() }))
}
