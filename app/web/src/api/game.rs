//! The routes that apply the rules.

use axum::Json;
use drop7_session::{FollowRequest, Move, Session, StepRequest};
use serde_json::Value;

use super::{Reply, apart, refuse};

pub(super) async fn step(Json(request): Json<StepRequest>) -> Reply<Json<Value>> {
    apart(|| request.answer()).await
}

pub(super) async fn follow(Json(request): Json<FollowRequest>) -> Reply<Json<Value>> {
    apart(|| request.answer()).await
}

pub(super) async fn moves(Json(session): Json<Session>) -> Reply<Json<Vec<Move>>> {
    session.moves().map(Json).map_err(refuse)
}
