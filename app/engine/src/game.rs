//! The page's routes that one thread answers from start to end.

use data_encoding::BASE64;
use drop7_core::search::{Settings, Solver};
use drop7_core::{Kernel, Sequence};
use drop7_planner::{Plan, plan_on_this_thread};
use drop7_screen::{Example, Reading};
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

/// The plans made after a slip.
#[derive(Default)]
pub(crate) struct Plans(Vec<Plan>);

impl Plans {
    pub(crate) fn next_column(&mut self, session: Session, host: Host) -> Result<Value, Failure> {
        let played = session.planned_start()?;
        let known = self.0.iter().cloned().chain([Plan::best()]);
        let fitting = known.filter(|plan| plan.columns().starts_with(&played));
        let plan = match fitting.max_by_key(Plan::score) {
            Some(plan) => plan,
            None => {
                (host.emit)(&json!({ "done": false }));
                let plan =
                    plan_on_this_thread(&Sequence::real(), &played, PLAN_WIDTH, Kernel::best())?;
                self.0.push(plan.clone());
                plan
            }
        };
        Ok(session.plan_reply(plan.columns(), plan.score())?)
    }
}
