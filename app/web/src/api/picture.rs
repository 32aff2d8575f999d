//! The routes that read a picture.

use std::sync::Arc;

use axum::Json;
use axum::extract::{FromRequest, Request, State};
use axum::response::Response;
use data_encoding::BASE64;
use drop7_session::BrickPop;
use drop7_session::screen::ReadRequest;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::advice::stream;
use super::{Reply, refuse};
use crate::searches::Searches;

/// Holds a picture of 12 MB.
pub(super) const MAX_REQUEST_BYTES: usize = 17 << 20;
/// A picture and its decoding take much memory, so the others wait their turn unread.
pub(super) static READERS: Semaphore = Semaphore::const_new(2);

/// Gives `read` the request and its picture's bytes, on a thread of its own.
async fn with_picture<T: Send + 'static, E: ToString + 'static>(
    request: Request,
    read: fn(&ReadRequest, &[u8]) -> Result<T, E>,
) -> Reply<T> {
    let permit = READERS.acquire().await.map_err(refuse)?;
    let request = Json::<ReadRequest>::from_request(request, &()).await;
    let Json(mut request) = request.map_err(|refusal| (refusal.status(), refusal.body_text()))?;
    let read = move || {
        let _permit = permit;
        // The text is freed before the picture is decoded.
        let file = BASE64
            .decode(std::mem::take(&mut request.picture).as_bytes())
            .map_err(refuse)?;
        read(&request, &file).map_err(refuse)
    };
    tokio::task::spawn_blocking(read).await.map_err(refuse)?
}

pub(super) async fn read(request: Request) -> Reply<Json<Value>> {
    with_picture(request, ReadRequest::answer).await.map(Json)
}

/// Null if the picture is not of Brick Pop.
pub(super) async fn brick_pop(
    State(searches): State<Arc<Searches>>,
    request: Request,
) -> Reply<Response> {
    let screenshot = with_picture(request, |_, file| BrickPop::read(file)).await?;
    stream(&searches, move |search| {
        let steps =
            screenshot.map(|own| own.steps(&mut search.searches.cluster.executor(), &search.stop));
        search.send(steps.transpose()?.into());
        Ok(())
    })
}
