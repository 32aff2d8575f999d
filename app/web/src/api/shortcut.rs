//! The route for a phone's shortcut: a screenshot goes in, and a few words to speak come out.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::{FromRequest, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use drop7_core::{Clock, Mode, Position};
use drop7_session::advice_reply;
use drop7_session::screen::{Reading, Unreadable};
use serde::Deserialize;
use tokio_stream::StreamExt;

use super::picture::READERS;
use super::{Reply, refuse};
use crate::searches::Searches;

/// What a picture may not show.
#[derive(Deserialize)]
pub(super) struct Given {
    mode: Option<Mode>,
    drops_left: Option<u32>,
}

fn position(file: &[u8], given: &Given) -> Reply<Position> {
    let reading = Reading::new(file, &[]).map_err(refuse)?;
    let board = reading.board().map_err(refuse)?;
    let disc = reading.disc.ok_or(Unreadable::NoDisc).map_err(refuse)?;
    let mode = given.mode.or(reading.mode()).unwrap_or(Mode::Hardcore);
    let drops_left = given.drops_left.or(reading.pips.map(|pips| pips.left));
    let drops_left =
        drops_left.ok_or_else(|| refuse("the picture does not show the drops until the rise"))?;
    let level = reading.clock(mode).map_or(1, Clock::level);
    let clock = Clock::new(mode, level, Some(drops_left)).map_err(refuse)?;
    Position::new(board, disc, clock, mode.into()).map_err(refuse)
}

pub(super) async fn advise(
    State(searches): State<Arc<Searches>>,
    Query(given): Query<Given>,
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

    let settings = searches.settings.clone();
    let answers = searches.start(move |search| {
        let answer = search.solve(&position, &settings);
        search.send(
            answer
                .map(|answer| advice_reply(&position, &answer.advice, true))
                .map_err(refuse),
        );
    });
    let answers = answers.map_err(|busy| (StatusCode::TOO_MANY_REQUESTS, busy.to_string()))?;
    let reply = std::pin::pin!(answers)
        .next()
        .await
        .ok_or_else(|| refuse("the search was stopped"))??;
    Ok(match wants_json {
        true => Json(reply).into_response(),
        false => format!("Column {}", reply["advice"]["best_column"]).into_response(),
    })
}
