//! What the page asks of the server. The server keeps no game: each request brings its sitting.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use drop7_core::Grid;
use drop7_core::search::{Budget, Objective, Settings};
use drop7_core::sitting::{Input, Sitting};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_stream::StreamExt;

use crate::solver::{Errand, Solver};

/// About 20 ms a move, so that a whole game is reviewed in seconds.
const REVIEW_DOUBLINGS: u32 = 7;

type Reply<T> = Result<T, (StatusCode, String)>;

pub(crate) fn routes(solver: Arc<Solver>) -> Router {
    Router::new()
        .route("/api/step", post(step))
        .route("/api/solve", post(solve))
        .route("/api/review", post(review))
        .route("/api/cluster", get(cluster))
        .with_state(solver)
}

fn refuse(why: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, why.to_string())
}

#[derive(Deserialize)]
struct StepRequest {
    sitting: Sitting,
    input: Option<Input>,
    /// Pasted board text, in place of an input.
    text: Option<String>,
}

async fn step(
    Json(StepRequest { mut sitting, input, text }): Json<StepRequest>,
) -> Reply<Json<Value>> {
    let pasted = text.map(Grid::try_from).transpose().map_err(refuse)?.map(Input::Board);
    let steps = input.or(pasted).map(|input| sitting.enter(input)).transpose().map_err(refuse)?;
    let view = sitting.view().map_err(refuse)?;
    let shown = json!({
        "grid": view.grid,
        "disc": view.disc,
        "level": view.clock.level(),
        "drops_left": view.clock.drops_left(),
        "level_drops": sitting.mode().drops_in(view.clock.level()),
        "score": view.score,
        "moves": view.moves,
        "prompt": view.prompt,
        "message": view.prompt.to_string(),
    });
    Ok(Json(json!({ "sitting": sitting, "view": shown, "steps": steps.unwrap_or_default() })))
}

async fn solve(State(solver): State<Arc<Solver>>, Json(sitting): Json<Sitting>) -> Reply<Response> {
    let view = sitting.view().map_err(refuse)?;
    let (position, settings) =
        (view.position().ok_or_else(|| refuse(view.prompt))?, solver.settings.clone());
    stream(&solver, move |errand| {
        errand.advise(
            &position,
            &settings,
            |advice, done| json!({ "advice": advice, "done": done }),
        )
    })
}

/// Streams each move of a game, with what it gave away against the best one.
async fn review(
    State(solver): State<Arc<Solver>>,
    Json(sitting): Json<Sitting>,
) -> Reply<Response> {
    let moves = sitting.moves().map_err(refuse)?;
    let mut settings = Settings::new(Objective::Game);
    settings.budget = Budget::from_doublings(REVIEW_DOUBLINGS);
    stream(&solver, move |errand| {
        for (position, played) in moves {
            let advice = errand.solve(&position, &settings)?.advice;
            let loss =
                advice.best_value() - advice.columns[played.index()].value.unwrap_or_default();
            errand.send(json!({ "grid": position.board(), "disc": position.disc(), "played": played, "loss": loss, "advice": advice }));
        }
        Ok(())
    })
}

/// One JSON object a line. A failure is a last line with `error`.
fn stream(
    solver: &Arc<Solver>,
    work: impl FnOnce(&mut Errand<Value>) -> Result<(), drop7_coordinator::SolveError> + Send + 'static,
) -> Reply<Response> {
    let replies = solver.start(|errand| {
        if let Err(error) = work(errand) {
            errand.send(json!({ "error": error.to_string() }));
        }
    });
    let replies = replies.map_err(|busy| (StatusCode::TOO_MANY_REQUESTS, busy.to_string()))?;
    let lines = Body::from_stream(replies.map(|reply| Ok::<_, Infallible>(format!("{reply}\n"))));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
}

async fn cluster(State(solver): State<Arc<Solver>>) -> Json<Value> {
    let cluster = &solver.cluster;
    let local = json!({ "threads": cluster.local_threads(), "kernel": cluster.kernel().to_string(), "tasks": cluster.local_tasks() });
    Json(json!({ "local": local, "workers": cluster.workers(), "log": solver.log() }))
}
