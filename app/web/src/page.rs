//! The page's files, embedded in the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

macro_rules! scripts {
    ($($name:literal),*) => {
        [$((concat!("/", $name, ".js"), "text/javascript; charset=utf-8", include_str!(concat!("../page/", $name, ".js")))),*]
    };
}

const FILES: [(&str, &str, &str); 3] = [
    (
        "/",
        "text/html; charset=utf-8",
        include_str!("../page/index.html"),
    ),
    (
        "/icon.svg",
        "image/svg+xml",
        include_str!("../page/icon.svg"),
    ),
    (
        "/style.css",
        "text/css; charset=utf-8",
        include_str!("../page/style.css"),
    ),
];

pub(crate) fn routes() -> Router {
    let scripts = scripts![
        "advice", "api", "board", "cluster", "columns", "dom", "editor", "endings", "files",
        "game", "library", "link", "main", "moves", "picture", "preview", "review", "storage",
        "store", "table", "ticker", "watch"
    ];
    FILES
        .into_iter()
        .chain(scripts)
        .fold(Router::new(), |routes, (path, kind, text)| {
            routes.route(
                path,
                get(move || std::future::ready(([(CONTENT_TYPE, kind)], text))),
            )
        })
}
