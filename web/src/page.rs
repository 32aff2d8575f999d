//! The page's files, embedded in the binary.

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;

const SCRIPT: &str = "text/javascript; charset=utf-8";

const FILES: [(&str, &str, &str); 12] = [
    ("/", "text/html; charset=utf-8", include_str!("../page/index.html")),
    ("/icon.svg", "image/svg+xml", include_str!("../page/icon.svg")),
    ("/style.css", "text/css; charset=utf-8", include_str!("../page/style.css")),
    ("/api.js", SCRIPT, include_str!("../page/api.js")),
    ("/board.js", SCRIPT, include_str!("../page/board.js")),
    ("/cluster.js", SCRIPT, include_str!("../page/cluster.js")),
    ("/columns.js", SCRIPT, include_str!("../page/columns.js")),
    ("/dom.js", SCRIPT, include_str!("../page/dom.js")),
    ("/game.js", SCRIPT, include_str!("../page/game.js")),
    ("/main.js", SCRIPT, include_str!("../page/main.js")),
    ("/review.js", SCRIPT, include_str!("../page/review.js")),
    ("/store.js", SCRIPT, include_str!("../page/store.js")),
];

pub(crate) fn routes() -> Router {
    FILES.into_iter().fold(Router::new(), |routes, (path, kind, text)| {
        routes.route(path, get(move || std::future::ready(([(CONTENT_TYPE, kind)], text))))
    })
}
