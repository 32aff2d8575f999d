//! The route for a phone's shortcut: a screenshot goes in, and a few words to speak come out.

use std::sync::Arc;

use axum::Json;
use axum::body::Bytes;
use axum::extract::rejection::QueryRejection;
use axum::extract::{FromRequest, Query, Request, State};
use axum::http::header;
use axum::response::{IntoResponse, Response};
use drop7_coordinator::{Adviser, SolveError};
use drop7_core::search::Settings;
use drop7_core::{Disc, Mode, Position};
use drop7_session::screen::{Reading, Shown};
use drop7_session::{Given, OtherMode, RecentGames, advice_reply, column_by_mode};
use drop7_text::Chance;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use tokio_stream::StreamExt;

use super::picture::READERS;
use super::{Reply, refuse};
use crate::searches::{ClientSearch, Searches};

/// What a picture may not show, by the names of `solve`'s flags.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Overrides {
    mode: Option<Mode>,
    #[serde(alias = "gray-chance")]
    gray_chance: Option<String>,
    disc: Option<Disc>,
    level: Option<u32>,
    #[serde(alias = "drops-left")]
    drops_left: Option<u32>,
    /// The guard has read it.
    #[serde(rename = "token")]
    _token: Option<IgnoredAny>,
}

impl Overrides {
    fn given(self) -> Reply<Given> {
        let chance = self.gray_chance.map(|text| text.parse::<Chance>());
        Ok(Given {
            mode: self.mode,
            is_mode_assumed: false,
            gray_chance: chance
                .transpose()
                .map_err(refuse)?
                .map(|Chance(chance)| chance),
            disc: self.disc,
            level: self.level,
            drops_left: self.drops_left,
        })
    }
}

/// The position, and whether its mode is only assumed.
fn position(shown: &Shown, given: Given, games: &mut RecentGames) -> Reply<(Position, bool)> {
    let board = shown.board().map_err(refuse)?;
    let given = games.complete(shown, given);
    let position = given.position(board).map_err(refuse)?;
    if given.drops_left.is_none() {
        return Err(refuse("the picture does not show the drops until the rise"));
    }
    Ok((position, given.is_mode_assumed))
}

struct Answer {
    words: String,
    json: Value,
}

fn answer(
    search: &ClientSearch<Reply<Answer>>,
    position: &Position,
    is_mode_assumed: bool,
) -> Result<Answer, SolveError> {
    let Searches {
        cluster, settings, ..
    } = &*search.searches;
    let mut adviser = Adviser::new(cluster);
    let mut advise = |position: &Position, settings: &Settings| {
        Ok::<_, SolveError>(
            adviser
                .solve(position, settings, &search.stop, &mut |_| {})?
                .advice,
        )
    };
    // The brief search comes first, so that the limit on time cannot leave it out.
    let mut other = None;
    if is_mode_assumed {
        other = OtherMode::find(position, settings, |other, brief| {
            advise(other, brief).map(|advice| advice.best_column)
        })?;
    }
    let advice = advise(position, settings)?;
    let mode = position.rules().mode();
    let column = match is_mode_assumed {
        true => column_by_mode(advice.best_column, mode, other),
        false => advice.best_column.to_string(),
    };
    let mut json = advice_reply(position, settings, &advice, true);
    json["mode"] = json!(mode);
    json["mode_assumed"] = json!(is_mode_assumed);
    json["other_mode"] = json!(other);
    Ok(Answer {
        words: format!("Column {column}"),
        json,
    })
}

pub(super) async fn advise(
    State(searches): State<Arc<Searches>>,
    overrides: Result<Query<Overrides>, QueryRejection>,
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
    let given = overrides.map_err(refuse)?.0.given()?;
    let shared = Arc::clone(&searches);
    let read = move || {
        let _permit = permit;
        let shown = Reading::new(&file, &[]).map_err(refuse)?.shown;
        position(&shown, given, &mut shared.pictured_games.lock())
    };
    let (position, is_mode_assumed) = tokio::task::spawn_blocking(read).await.map_err(refuse)??;

    let mut answers = searches.start(move |search| {
        search.send(answer(search, &position, is_mode_assumed).map_err(refuse))
    })?;
    let answer = answers
        .next()
        .await
        .ok_or_else(|| refuse("the search was stopped"))??;
    Ok(match wants_json {
        true => Json(answer.json).into_response(),
        false => answer.words.into_response(),
    })
}
