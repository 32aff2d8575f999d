//! The route that reads a picture.

use axum::Json;
use axum::extract::{FromRequest, Request};
use drop7_session::screen::{Example, Reading};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::{Reply, refuse};

/// Holds a picture of 12 MB.
pub(super) const MAX_REQUEST_BYTES: usize = 17 << 20;
/// A picture and its decoding take much memory, so the others wait their turn unread.
pub(super) static READERS: Semaphore = Semaphore::const_new(2);

#[derive(Deserialize)]
pub(super) struct ReadRequest {
    /// A PNG, a JPEG or a WebP, in Base64.
    picture: String,
    #[serde(default)]
    examples: Vec<Example>,
    /// Whether to send each cell's thumbnail even if none is in doubt.
    #[serde(default)]
    thumbnails: bool,
}

pub(super) async fn read(request: Request) -> Reply<Json<Value>> {
    let permit = READERS.acquire().await.map_err(refuse)?;
    let request = Json::<ReadRequest>::from_request(request, &()).await;
    let Json(request) = request.map_err(|refusal| (refusal.status(), refusal.body_text()))?;
    let read = move || {
        let _permit = permit;
        let file = data_encoding::BASE64
            .decode(request.picture.as_bytes())
            .map_err(refuse)?;
        drop(request.picture);
        let reading = Reading::new(&file, &request.examples).map_err(refuse)?;
        Ok(Json(reading.to_json(request.thumbnails)))
    };
    tokio::task::spawn_blocking(read).await.map_err(refuse)?
}
