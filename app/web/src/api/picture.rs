//! The route that reads a picture.

use axum::Json;
use axum::extract::{FromRequest, Request};
use data_encoding::BASE64;
use drop7_session::screen::ReadRequest;
use serde_json::Value;
use tokio::sync::Semaphore;

use super::{Reply, refuse};

/// Holds a picture of 12 MB.
pub(super) const MAX_REQUEST_BYTES: usize = 17 << 20;
/// A picture and its decoding take much memory, so the others wait their turn unread.
pub(super) static READERS: Semaphore = Semaphore::const_new(2);

pub(super) async fn read(request: Request) -> Reply<Json<Value>> {
    let permit = READERS.acquire().await.map_err(refuse)?;
    let request = Json::<ReadRequest>::from_request(request, &()).await;
    let Json(mut request) = request.map_err(|refusal| (refusal.status(), refusal.body_text()))?;
    let read = move || {
        let _permit = permit;
        // The text is freed before the picture is decoded.
        let file = BASE64
            .decode(std::mem::take(&mut request.picture).as_bytes())
            .map_err(refuse)?;
        request.answer(&file).map(Json).map_err(refuse)
    };
    tokio::task::spawn_blocking(read).await.map_err(refuse)?
}
