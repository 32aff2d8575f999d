//! The routes that search. Each streams one JSON object a line.

use std::convert::Infallible;
use std::error::Error;
use std::sync::Arc;

use axum::Json;
use axum::body::Body;
use axum::extract::{Query, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use drop7_coordinator::{Batch, BatchError};
use drop7_core::search::{Advice, TimeManager};
use drop7_session::{CoachRequest, ReviewedMove, Session, advice_reply, longer_think, plan_reply};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_stream::StreamExt;

use super::{Reply, refuse};
use crate::searches::{ClientSearch, Searches};

#[derive(Deserialize)]
pub(super) struct Options {
    /// Think for longer, unless the server was given a limit of its own.
    #[serde(default)]
    longer: bool,
    /// The first move to review, from 0.
    #[serde(default)]
    from: usize,
}

pub(super) async fn solve(
    State(searches): State<Arc<Searches>>,
    Query(options): Query<Options>,
    Json(session): Json<Session>,
) -> Reply<Response> {
    let position = session.position().map_err(refuse)?;
    let longer = longer_think(&searches.settings);
    stream(&searches, move |search| {
        let reply = |advice: &Advice, done| {
            advice_reply(&position, &search.searches.settings, advice, done)
        };
        if !options.longer {
            search.advise_in_game(&position, reply)?;
        } else if let Some(settings) = longer {
            let time = &mut TimeManager::for_one_move();
            search.advise(&position, &settings, time, reply)?;
        }
        Ok(())
    })
}

/// The next column of a plan for the real Sequence deal, and the board that it leaves.
pub(super) async fn plan(
    State(searches): State<Arc<Searches>>,
    Json(session): Json<Session>,
) -> Reply<Response> {
    session.check_planned().map_err(refuse)?;
    stream(&searches, move |search| {
        let planned = search.planned_drop(&session, plan_reply(None))?;
        search.send(plan_reply(Some(planned)));
        Ok(())
    })
}

/// Each move of a game, with what it gave away and what luck brought.
pub(super) async fn review(
    State(searches): State<Arc<Searches>>,
    Query(options): Query<Options>,
    Json(session): Json<Session>,
) -> Reply<Response> {
    let moves = session.moves().map_err(refuse)?;
    let mut settings = searches.settings.clone();
    ReviewedMove::prepare(&mut settings);
    stream(&searches, move |search| {
        let moves = moves.get(options.from..).unwrap_or_default();
        let positions = moves.iter().map(|own| own.position).collect();
        let mut answers =
            Batch::each(&search.searches.cluster, &settings, positions, &search.stop)?;
        let advise = |_: &_| {
            answers
                .next()
                .expect("each move has an answer")
                .map(|own| own.advice)
        };
        match ReviewedMove::each(moves, &settings, advise, |reviewed| {
            search.send(json!(reviewed))
        }) {
            // The client asks again for the rest.
            Err(error) if error.is_stop() => Ok(()),
            Err(error @ BatchError::Tainted) => {
                search.send(json!({ "error": error.to_string(), "start_again": true }));
                Ok(())
            }
            ended => Ok(ended?),
        }
    })
}

pub(super) async fn coach(
    State(searches): State<Arc<Searches>>,
    Json(request): Json<CoachRequest>,
) -> Reply<Response> {
    stream(&searches, move |search| {
        search.send(request.answer(search.searches.settings.network.as_ref())?);
        Ok(())
    })
}

/// A failure is a last line with `error`.
pub(super) fn stream(
    searches: &Arc<Searches>,
    work: impl FnOnce(&ClientSearch<Value>) -> Result<(), Box<dyn Error>> + Send + 'static,
) -> Reply<Response> {
    let replies = searches.start(|search| {
        if let Err(error) = work(search) {
            search.send(json!({ "error": error.to_string() }));
        }
    })?;
    let lines = Body::from_stream(replies.map(|reply| Ok::<_, Infallible>(format!("{reply}\n"))));
    Ok(([(header::CONTENT_TYPE, "application/x-ndjson")], lines).into_response())
}
