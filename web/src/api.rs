//! What the page asks of the server. The server keeps no game: each request brings its session.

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
use drop7_session::{Input, Session};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_stream::StreamExt;

use crate::searches::{Search, Searches};

/// About 20 ms a move, so that a whole game is reviewed in seconds.
const REVIEW_DOUBLINGS: u32 = 7;

type Reply<T> = Result<T, (StatusCode, String)>;

pub(crate) fn routes(searches: Arc<Searches>) -> Router {
    Router::new()
        .route("/api/step", post(step))
        .route("/api/solve", post(solve))
        .route("/api/review", post(review))
        .route("/api/cluster", get(cluster))
        .with_state(searches)
}

fn refuse(why: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, why.to_string())
}

#[derive(Deserialize)]
struct StepRequest {
    #[serde(rename = "sitting")]
    session: Session,
    input: Option<Input>,
    /// Pasted board text, in place of an input.
    text: Option<String>,
}

async fn step(
    Json(StepRequest { mut session, input, text }): Json<StepRequest>,
) -> Reply<Json<Value>> {
    let (pasted, skipped) = text.as_deref().map(Grid::read).transpose().map_err(refuse)?.unzip();
    let pasted = pasted.map(Input::Board);
    let steps = input.or(pasted).map(|input| session.enter(input)).transpose().map_err(refuse)?;
    let view = session.view().map_err(refuse)?;
    let shown = json!({
        "grid": view.grid,
        "disc": view.disc,
        "level": view.clock.level(),
        "drops_left": view.clock.drops_left(),
        "level_drops": session.mode().drops_in(view.clock.level()),
        "score": view.score,
        "moves": view.moves,
        "prompt": view.prompt,
        "message": view.prompt.to_string(),
    });
    Ok(Json(
        json!({ "sitting": session, "view": shown, "steps": steps.unwrap_or_default(), "skipped": skipped.unwrap_or_default() }),
    ))
}

async fn solve(
    State(searches): State<Arc<Searches>>,
    Json(session): Json<Session>,
) -> Reply<Response> {
    let view = session.view().map_err(refuse)?;
    let position = view.position().ok_or_else(|| refuse(view.prompt))?;
    stream(&searches, move |search| {
        search.advise_in_game(&position, |advice, done| json!({ "advice": advice, "done": done }))
    })
}

/// Streams each move of a game, with what it gave away against the best one.
async fn review(
    State(searches): State<Arc<Searches>>,
    Json(session): Json<Session>,
) -> Reply<Response> {
    let moves = session.moves().map_err(refuse)?;
    let mut settings = Settings::new(Objective::Game);
    settings.budget = Budget::from_doublings(REVIEW_DOUBLINGS);
    stream(&searches, move |search| {
        for (position, played) in moves {
            let advice = search.solve(&position, &settings)?.advice;
            let loss =
                advice.best_value() - advice.columns[played.index()].value.unwrap_or_default();
            search.send(json!({ "grid": position.board(), "disc": position.disc(), "played": played, "loss": loss, "advice": advice }));
        }
        Ok(())
    })
}

/// One JSON object a line. A failure is a last line with `error`.
fn stream(
    searches: &Arc<Searches>,
    work: impl FnOnce(&mut Search<Value>) -> Result<(), drop7_coordinator::SolveError> + Send + 'static,
) -> Reply<Response> {
    let replies = searches.start(|search| {
        if let Err(error) = work(search) {
            search.send(json!({ "error": error.to_string() }));
        }
    });
    let replies = replies.map_err(|busy| (StatusCode::TOO_MANY_REQUESTS, busy.to_string()))?;
    let lines = Body::from_stream(replies.map(|reply| Ok::<_, Infallible>(format!("{reply}\n"))));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
}

async fn cluster(State(searches): State<Arc<Searches>>) -> Json<Value> {
    let cluster = &searches.cluster;
    let local = json!({ "threads": cluster.local_threads(), "kernel": cluster.kernel().to_string(), "tasks": cluster.local_tasks() });
    Json(json!({ "local": local, "workers": cluster.workers(), "log": searches.log() }))
}
