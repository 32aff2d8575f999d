//! The page's routes that one thread answers from start to end.

use data_encoding::BASE64;
use drop7_core::search::{Settings, Solver};
use drop7_core::{Kernel, Stop};
use drop7_jobs::planner::Guide;
use drop7_session::screen::ReadRequest;
use drop7_session::{BrickPop, ReviewedMove, ServerFlags, Session, plan_reply};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::executor::ThisThread;
use crate::{Emit, Failure, TABLE_BYTES, stopwatch};

pub(crate) fn read(request: ReadRequest) -> Result<Value, Failure> {
    let file = BASE64.decode(request.picture.as_bytes())?;
    Ok(request.answer(&file)?)
}

/// Null if the picture is not of Brick Pop.
pub(crate) fn brick_pop(request: ReadRequest) -> Result<Value, Failure> {
    let screenshot = BrickPop::read(&BASE64.decode(request.picture.as_bytes())?)?;
    let steps = screenshot.map(|own| own.steps(&mut ThisThread, &Stop::default()));
    Ok(steps.transpose()?.into())
}

#[derive(Deserialize)]
pub(crate) struct ReviewRequest {
    session: Session,
    from: usize,
    count: usize,
    #[serde(default)]
    flags: ServerFlags,
}

/// Gives `count` of the moves, so that several engines can share a game.
pub(crate) fn review(request: ReviewRequest) -> Result<Value, Failure> {
    let moves = request.session.moves()?;
    let mut settings = Settings::from(request.flags);
    ReviewedMove::prepare(&mut settings);
    let mut solver =
        Solver::with_stopwatch(settings.clone(), Kernel::best(), TABLE_BYTES, stopwatch);
    let moves = moves.get(request.from..).unwrap_or_default();
    // A move's luck needs the advice on the next.
    let moves = &moves[..moves.len().min(request.count.saturating_add(1))];
    let mut reviewed = Vec::new();
    ReviewedMove::each(
        moves,
        &settings,
        |position| solver.advise(position),
        |own| reviewed.push(own),
    )?;
    reviewed.truncate(request.count);
    Ok(json!(reviewed))
}

#[derive(Deserialize)]
pub(crate) struct PlanRequest {
    session: Session,
    #[serde(default)]
    flags: ServerFlags,
}

pub(crate) fn next_column(
    guide: &mut Guide,
    request: PlanRequest,
    emit: Emit,
) -> Result<Value, Failure> {
    let time = Settings::from(request.flags).time;
    let planned = request
        .session
        .planned_drop(guide, time, &Stop::default(), || {
            emit(&plan_reply(None));
            ThisThread
        })?;
    Ok(plan_reply(Some(planned)))
}
