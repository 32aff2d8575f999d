//! The page's routes that one thread answers from start to end.

use data_encoding::BASE64;
use drop7_core::Kernel;
use drop7_core::search::{Settings, Solver};
use drop7_jobs::planner::{Guide, Plan, plan_on_this_thread};
use drop7_session::screen::{Example, Reading};
use drop7_session::{ReviewedMove, Session};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{Failure, Host, TABLE_BYTES};

/// A new plan from the first drop then takes a laptop a few seconds.
const PLAN_WIDTH: usize = 512;

#[derive(Deserialize)]
pub(crate) struct ReadRequest {
    picture: String,
    examples: Vec<Example>,
    thumbnails: bool,
}

pub(crate) fn read(request: ReadRequest) -> Result<Value, Failure> {
    let file = BASE64.decode(request.picture.as_bytes())?;
    Ok(Reading::new(&file, &request.examples)?.to_json(request.thumbnails))
}

#[derive(Deserialize)]
pub(crate) struct ReviewRequest {
    session: Session,
    from: usize,
    count: usize,
}

/// Gives `count` of the moves, so that several engines can share a game.
pub(crate) fn review(request: ReviewRequest, host: Host) -> Result<Value, Failure> {
    let moves = request.session.moves()?;
    let mut settings = Settings::default();
    ReviewedMove::prepare(&mut settings);
    let mut solver = Solver::with_stopwatch(settings, Kernel::best(), TABLE_BYTES, host.stopwatch);
    let moves = moves.get(request.from..).unwrap_or_default();
    // A move's luck needs the advice on the next.
    let moves = &moves[..moves.len().min(request.count.saturating_add(1))];
    let mut reviewed = Vec::new();
    ReviewedMove::each(
        moves,
        |position| solver.advise(position),
        |own| reviewed.push(own),
    )?;
    reviewed.truncate(request.count);
    Ok(json!(reviewed))
}

pub(crate) fn next_column(
    guide: &mut Guide,
    session: Session,
    host: Host,
) -> Result<Value, Failure> {
    let (deal, played) = session.planned_start()?;
    let plan = guide.plan_after(&deal, &played, |start| {
        (host.emit)(&json!({ "done": false }));
        plan_on_this_thread(&deal, start, &Plan::best(), PLAN_WIDTH, Kernel::best())
    })?;
    Ok(session.plan_reply(plan.columns(), plan.score())?)
}
