//! The files of the adviser's page and of the page that lends a device's cores, as part of the program.

mod downloads;

use std::borrow::Cow;
use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, State};
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use downloads::Downloads;
use drop7_core::network::Network;
use rust_embed::{Embed, EmbeddedFile};

/// The adviser's page.
pub const ADVISER: &str = "index.html";
/// The page on which a device lends its cores.
pub const LENDER: &str = "lend.html";
/// Lists the other files, so that a site can be kept for use offline.
pub const LISTING: &str = "files.json";

#[derive(Embed)]
#[folder = "page"]
struct Sources;

#[derive(Embed)]
#[folder = "wasm"]
struct WasmFiles;

const ENGINE_SCRIPT: &str = "engine.js";

fn small_file(name: &str) -> Option<EmbeddedFile> {
    if name == ENGINE_SCRIPT {
        WasmFiles::get(name)
    } else {
        Sources::get(name)
    }
}

/// The names of the files that the adviser's page needs, but for the large ones.
fn small_files() -> impl Iterator<Item = Cow<'static, str>> {
    let own = Sources::iter().filter(|name| !name.starts_with("lend."));
    own.chain([ENGINE_SCRIPT.into()])
}

async fn respond(name: String, downloads: Arc<Downloads>) -> Response {
    if let Some(file) = small_file(&name) {
        return ([(CONTENT_TYPE, file.metadata.mimetype())], file.data).into_response();
    }
    let download = tokio::task::spawn_blocking(move || downloads.file(&name)).await;
    download
        .ok()
        .flatten()
        .ok_or(StatusCode::NOT_FOUND)
        .into_response()
}

/// Serves every file, and the page named `front` at the root. A browser is given `network` in
/// place of the embedded one of its mode.
pub fn routes(front: &'static str, network: Option<Network>) -> Router {
    Router::new()
        .route(
            "/",
            get(move |State(downloads)| respond(front.into(), downloads)),
        )
        .route(
            "/{name}",
            get(|Path(name), State(downloads)| respond(name, downloads)),
        )
        .with_state(Arc::new(Downloads::new(network)))
}

/// Each file of the adviser's page as a static site, which has no server to ask.
pub fn site() -> impl Iterator<Item = (Cow<'static, str>, Vec<u8>)> {
    let downloads = Downloads::new(None);
    small_files()
        .chain([LISTING.into()])
        .chain(downloads::NAMES.map(Cow::from))
        .map(move |name| {
            let bytes = match small_file(&name) {
                Some(page) if name == ADVISER => String::from_utf8_lossy(&page.data)
                    .replace("<body ", "<body data-static ")
                    .into(),
                Some(file) => file.data.into(),
                None => downloads.file(&name).expect("it is listed"),
            };
            (name, bytes)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_hardcore_advice_needs_under_seven_megabytes() {
        let needed = site().filter(|(name, _)| name != "normal.bin");
        let bytes: usize = needed.map(|(_, bytes)| bytes.len()).sum();
        assert!(bytes < 7_000_000, "{bytes}");
    }
}
