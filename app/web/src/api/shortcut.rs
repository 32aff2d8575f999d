//! The route for a phone's shortcut: a screenshot goes in, and a few words to speak come out.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Query, Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use drop7_coordinator::Adviser;
use drop7_core::{Mode, Position};
use drop7_session::screen::Reading;
use drop7_session::{Given, advice_reply};
use serde::Deserialize;
use tokio_stream::StreamExt;

use super::picture::READERS;
use super::{Reply, refuse};
use crate::searches::Searches;

/// What a picture may not show.
#[derive(Deserialize)]
pub(super) struct Overrides {
    mode: Option<Mode>,
    drops_left: Option<u32>,
}

fn position(file: &[u8], &Overrides { mode, drops_left }: &Overrides) -> Reply<Position> {
    let shown = Reading::new(file, &[]).map_err(refuse)?.shown;
    let given = shown.complete(Given {
        mode,
        drops_left,
        ..Given::default()
    });
    let position = given
        .position(shown.board().map_err(refuse)?)
        .map_err(refuse)?;
    given
        .drops_left
        .and(Some(position))
        .ok_or_else(|| refuse("the picture does not show the drops until the rise"))
}

pub(super) async fn advise(
    State(searches): State<Arc<Searches>>,
    Query(given): Query<Overrides>,
    request: Request,
) -> Reply<Response> {
    let accepted = request
        .headers()
        .get(header::ACCEPT)
        .and_then(|value| value.to_str().ok());
    let wants_json = accepted.is_some_and(|types| types.contains("application/json"));
    let permit = READERS.acquire().await.map_err(refuse)?;
    let file = Bytes::from_request(request, &()).await;
    let file = file.map_err(|refusal| (refusal.status(), refusal.body_text()))?;
    let read = move || {
        let _permit = permit;
        position(&file, &given)
    };
    let position = tokio::task::spawn_blocking(read).await.map_err(refuse)??;

    let mut answers = searches.start(move |search| {
        let Searches {
            cluster, settings, ..
        } = &*search.searches;
        let answer = Adviser::new(cluster).solve(&position, settings, &search.stop, &mut |_| {});
        let reply = answer.map(|answer| advice_reply(&position, settings, &answer.advice, true));
        search.send(reply.map_err(refuse));
    })?;
    let reply = answers
        .next()
        .await
        .ok_or_else(|| refuse("the search was stopped"))??;
    Ok(match wants_json {
        true => Json(reply).into_response(),
        false => format!("Column {}", reply["advice"]["best_column"]).into_response(),
    })
}
