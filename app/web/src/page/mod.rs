//! The files of the adviser's page and of the page that lends a device's cores, as part of the program.

mod downloads;

use axum::Router;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use axum::routing::get;

/// The adviser's page.
pub const ADVISER: &str = "index.html";
/// The page on which a device lends its cores.
pub const LENDER: &str = "lend.html";
/// Lists the other files, so that a site can be kept for use offline.
pub const LISTING: &str = "files.json";

macro_rules! texts {
    ($($name:literal),* $(,)?) => {
        &[
            ("engine.js", include_str!("../../wasm/engine.js")),
            $(($name, include_str!(concat!("../../page/", $name)))),*
        ]
    };
}

const TEXTS: &[(&str, &str)] = texts![
    "advice.js",
    "api.js",
    "board.css",
    "board.js",
    "cluster.js",
    "columns.js",
    "dom.js",
    "downloads.js",
    "editor.js",
    "endings.js",
    "engine-thread.js",
    "engine-worker.js",
    "files.js",
    "game.js",
    "icon.svg",
    "index.html",
    "install.js",
    "lend.html",
    "lend.js",
    "library.js",
    "link.js",
    "local.js",
    "main.js",
    "manifest.webmanifest",
    "moves.js",
    "panel.css",
    "picture.js",
    "plot.js",
    "questions.js",
    "recording.js",
    "replies.js",
    "speech.js",
    "trend.js",
    "pool.js",
    "preview.js",
    "review.js",
    "service-worker.js",
    "storage.js",
    "store.js",
    "style.css",
    "table.js",
    "ticker.js",
    "watch.js"
];

/// The first large file that is asked for takes a moment to compress.
fn file(name: &str) -> Option<&'static [u8]> {
    match TEXTS.iter().find(|&&(own, _)| own == name) {
        Some((_, text)) => Some(text.as_bytes()),
        None => downloads::file(name),
    }
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        Some("json" | "webmanifest") => "application/json",
        _ => "application/octet-stream",
    }
}

async fn respond(name: String) -> Response {
    let headers = [(CONTENT_TYPE, media_type(&name))];
    match tokio::task::spawn_blocking(move || file(&name)).await {
        Ok(Some(bytes)) => (headers, bytes).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    }
}

/// Serves every file, and the page named `front` at the root.
pub fn routes(front: &'static str) -> Router {
    Router::new()
        .route("/", get(move || respond(front.into())))
        .route("/{name}", get(|Path(name)| respond(name)))
}

/// The names of the files that the adviser's page needs, but for the large ones.
fn small_files() -> impl Iterator<Item = &'static str> {
    TEXTS
        .iter()
        .map(|&(name, _)| name)
        .filter(|name| !name.starts_with("lend."))
}

/// Each file of the adviser's page as a static site, which has no server to ask.
pub fn site() -> impl Iterator<Item = (&'static str, Vec<u8>)> {
    small_files().chain(downloads::names()).map(|name| {
        let bytes = file(name).expect("it is listed");
        match name {
            ADVISER => (
                name,
                String::from_utf8_lossy(bytes)
                    .replace("<body ", "<body data-static ")
                    .into(),
            ),
            _ => (name, bytes.into()),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_in_the_folder_is_served() {
        for entry in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/page")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            assert!(
                name.starts_with('.') || file(&name).is_some(),
                "add {name} to TEXTS"
            );
        }
    }

    #[test]
    fn the_first_hardcore_advice_needs_under_seven_megabytes() {
        let needed = site().filter(|&(name, _)| name != "normal.bin");
        let bytes: usize = needed.map(|(_, bytes)| bytes.len()).sum();
        assert!(bytes < 7_000_000, "{bytes}");
    }
}
