//! The routes that apply the rules.

use axum::Json;
use drop7_session::{Move, Session, StepRequest};
use serde_json::Value;

use super::{Reply, refuse};

pub(super) async fn step(Json(request): Json<StepRequest>) -> Reply<Json<Value>> {
    // Explaining a board of a Sequence game can take seconds.
    let answer = tokio::task::spawn_blocking(|| request.answer()).await;
    answer.map_err(refuse)?.map(Json).map_err(refuse)
}

pub(super) async fn moves(Json(session): Json<Session>) -> Reply<Json<Vec<Move>>> {
    session.moves().map(Json).map_err(refuse)
}
