//! The routes that apply the rules.

use axum::Json;
use drop7_session::{FollowRequest, Move, Session, StepRequest};
use serde_json::Value;

use super::{Reply, refuse};

pub(super) async fn step(Json(request): Json<StepRequest>) -> Reply<Json<Value>> {
    apart(|| request.answer()).await
}

pub(super) async fn follow(Json(request): Json<FollowRequest>) -> Reply<Json<Value>> {
    apart(|| request.answer()).await
}

/// Answers on a thread of its own, since explaining a board of a Sequence game can take seconds.
async fn apart<E: ToString + Send + 'static>(
    answer: impl FnOnce() -> Result<Value, E> + Send + 'static,
) -> Reply<Json<Value>> {
    tokio::task::spawn_blocking(answer)
        .await
        .map_err(refuse)?
        .map(Json)
        .map_err(refuse)
}

pub(super) async fn moves(Json(session): Json<Session>) -> Reply<Json<Vec<Move>>> {
    session.moves().map(Json).map_err(refuse)
}
