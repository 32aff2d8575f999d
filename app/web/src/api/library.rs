//! The routes that keep the page's games.

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use drop7_session::library::{Library, LibraryError, SavedGame};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Reply, apart};

pub(crate) fn routes(library: Library) -> Router {
    Router::new()
        .route("/api/games", post(put).get(list))
        .route("/api/games/delete", post(delete))
        .with_state(library)
}

async fn list(State(library): State<Library>) -> Reply<Json<Value>> {
    apart(move || {
        let games = library.games().into_iter().map(|(_, game)| game);
        serde_json::to_value(Vec::from_iter(games))
    })
    .await
}

#[derive(Deserialize)]
struct Change {
    game: SavedGame,
    /// The revision that it replaces.
    base: Option<String>,
}

/// Gives the game that is `held` under that id, if it was not replaced.
async fn put(State(library): State<Library>, Json(change): Json<Change>) -> Reply<Json<Value>> {
    apart(move || {
        let held = library.put(&change.game, change.base.as_deref())?;
        Ok::<_, LibraryError>(json!({ "held": held }))
    })
    .await
}

#[derive(Deserialize)]
struct Deletion {
    id: String,
    revision: String,
}

async fn delete(State(library): State<Library>, Json(game): Json<Deletion>) -> Reply<Json<Value>> {
    apart(move || library.delete(&game.id, &game.revision).map(|()| json!({}))).await
}
