//! What the page asks of the server. Each request about a game brings its session.

mod advice;
mod game;
pub(crate) mod library;
mod picture;
mod shortcut;

use std::sync::Arc;

use axum::extract::{DefaultBodyLimit, State};
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use drop7_session::{RatingRequest, ServerFlags};
use serde_json::{Value, json};

use crate::searches::Searches;

pub(crate) type Reply<T> = Result<T, (StatusCode, String)>;

pub(crate) fn routes(searches: Arc<Searches>) -> Router {
    let picture_limit = DefaultBodyLimit::max(picture::MAX_REQUEST_BYTES);
    Router::new()
        .route("/api/step", post(game::step))
        .route("/api/follow", post(game::follow))
        .route("/api/moves", post(game::moves))
        .route(
            "/api/rating",
            post(async |Json(request): Json<RatingRequest>| Json(request.answer())),
        )
        .route("/api/advise", post(shortcut::advise).layer(picture_limit))
        .route("/api/solve", post(advice::solve))
        .route("/api/plan", post(advice::plan))
        .route("/api/review", post(advice::review))
        .route("/api/read", post(picture::read).layer(picture_limit))
        .route(
            "/api/brickpop",
            post(picture::brick_pop).layer(picture_limit),
        )
        .route("/api/coach", post(advice::coach))
        .route("/api/flags", get(flags))
        .route("/api/cluster", get(cluster))
        .with_state(searches)
}

fn refuse(why: impl ToString) -> (StatusCode, String) {
    (StatusCode::UNPROCESSABLE_ENTITY, why.to_string())
}

/// Answers on a thread of its own, since a disk or a board of a Sequence game can take seconds.
async fn apart<E: ToString + Send + 'static>(
    answer: impl FnOnce() -> Result<Value, E> + Send + 'static,
) -> Reply<Json<Value>> {
    tokio::task::spawn_blocking(answer)
        .await
        .map_err(refuse)?
        .map(Json)
        .map_err(refuse)
}

async fn cluster(State(searches): State<Arc<Searches>>) -> Json<Value> {
    let cluster = &searches.cluster;
    let local = json!({ "threads": cluster.local_threads(), "kernel": cluster.kernel().to_string(), "tasks": cluster.local_tasks() });
    Json(json!({ "local": local, "workers": cluster.workers(), "log": *searches.log.lock() }))
}

async fn flags(State(searches): State<Arc<Searches>>) -> Json<ServerFlags> {
    Json((&searches.settings).into())
}
