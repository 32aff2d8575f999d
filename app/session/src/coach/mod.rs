//! What the page asks in order to teach: verdicts on moves, drills, and a player's record.

mod advisers_score;
mod drill;
mod findings;
mod puzzle;
mod schedule;

pub use drill::Drill;
use drill::{Try, check_open};
use drop7_core::network::Network;
use drop7_core::search::{Advice, BadSettings};
use drop7_core::{Column, IllegalMove};
use findings::{Cost, FindingsRequest};
pub use puzzle::{Difficulty, puzzles};
use schedule::DrillRequest;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{BadGiven, Comparison, Grade, InputError, Session};

/// Why the coach has no answer.
#[derive(Debug, thiserror::Error)]
pub enum BadRequest {
    /// The game breaks the rules.
    #[error(transparent)]
    Game(#[from] InputError),
    /// The drill is no position.
    #[error(transparent)]
    Position(#[from] BadGiven),
    /// A column is full.
    #[error(transparent)]
    Move(#[from] IllegalMove),
    /// The search was refused.
    #[error(transparent)]
    Search(#[from] BadSettings),
    /// The drill lists no column.
    #[error("that drill has no answer")]
    NoAnswer,
}

/// A question to the coach.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CoachRequest {
    /// Whether a move that was just played is a mistake, and why. The answer is null if it is not.
    Judge {
        /// The game before the move.
        session: Session,
        /// The advice there.
        advice: Box<Advice>,
        /// The move.
        column: Column,
    },
    /// Two columns played out, the better first.
    Compare {
        /// The game before them.
        session: Session,
        /// The columns.
        columns: [Column; 2],
    },
    /// A column in a drill.
    Try(Try),
    /// The drill to do now.
    NextDrill(DrillRequest),
    /// What to keep of a review.
    Findings(FindingsRequest),
    /// Which patterns cost most, from the findings of many games.
    Costs(Vec<Cost>),
    /// What the adviser scores on this game's deal.
    AdvisersScore(Session),
}

impl CoachRequest {
    /// Rollouts are played by `network`, or else by the embedded one.
    pub fn answer(self, network: Option<&Network>) -> Result<Value, BadRequest> {
        match self {
            Self::Judge {
                session,
                advice,
                column,
            } => judge(&session, &advice, column, network),
            Self::Compare { session, columns } => {
                Ok(compared(&compare(&session, columns, network)?))
            }
            Self::Try(attempt) => attempt.answer(network),
            Self::NextDrill(request) => Ok(request.answer()),
            Self::Findings(request) => Ok(request.answer()),
            Self::Costs(costs) => Ok(findings::pattern_shares(costs)),
            Self::AdvisersScore(session) => advisers_score::advisers_score(&session),
        }
    }
}

fn compare(
    session: &Session,
    columns: [Column; 2],
    network: Option<&Network>,
) -> Result<Comparison, BadRequest> {
    let position = session.position()?;
    check_open(&position, columns)?;
    let network = network.filter(|own| own.suits(session.mode()));
    Ok(Comparison::new(&position, columns, network))
}

fn compared(comparison: &Comparison) -> Value {
    json!({ "reason": comparison.reason(), "lines": comparison.side_by_side() })
}

fn judge(
    session: &Session,
    advice: &Advice,
    column: Column,
    network: Option<&Network>,
) -> Result<Value, BadRequest> {
    let grade = Grade::of(advice, column);
    if grade < Some(Grade::Mistake) {
        return Ok(Value::Null);
    }
    let mut verdict = compared(&compare(session, [advice.best_column, column], network)?);
    verdict["grade"] = json!(grade);
    verdict["loss"] = json!(advice.loss(column));
    verdict["drill"] = json!(Drill::new(&session.position()?, advice, column));
    Ok(verdict)
}
