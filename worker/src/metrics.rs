//! Health and Prometheus metrics over plain HTTP, for probes that cannot do mutual TLS.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::Router;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use drop7_proto::{ListenError, serve_http};
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::registry::Registry;
use tokio::net::TcpListener;

#[derive(Default)]
pub(crate) struct Metrics {
    pub(crate) streams: Gauge,
    pub(crate) backlog: Gauge,
    pub(crate) finished: Counter,
    pub(crate) refused: Counter,
    registry: Registry,
}

impl Metrics {
    pub(crate) fn new(threads: usize) -> Self {
        let mut metrics = Self {
            registry: Registry::with_prefix("drop7_worker"),
            ..Self::default()
        };
        let registry = &mut metrics.registry;
        registry.register(
            "threads",
            "Tasks that run at once",
            ConstGauge::new(threads as i64),
        );
        registry.register(
            "sessions",
            "Coordinators being served",
            metrics.streams.clone(),
        );
        registry.register(
            "backlog",
            "Tasks queued or under way",
            metrics.backlog.clone(),
        );
        registry.register("tasks", "Tasks finished", metrics.finished.clone());
        registry.register(
            "refusals",
            "Streams refused or ended for a bad order",
            metrics.refused.clone(),
        );
        metrics
    }

    fn text(&self) -> String {
        let mut text = String::new();
        prometheus_client::encoding::text::encode(&mut text, &self.registry)
            .expect("a string takes any write");
        text
    }
}

/// Binds `address`, and serves it in the background.
pub(crate) async fn serve(address: SocketAddr, metrics: Arc<Metrics>) -> Result<(), ListenError> {
    const OPEN_METRICS: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

    let refused = |error| ListenError::Bind(address, error);
    let listener = TcpListener::bind(address).await.map_err(refused)?;
    tracing::info!(metrics = %listener.local_addr().map_err(refused)?, "serving /healthz and /metrics");
    let routes = Router::new().route("/healthz", get(async || "ok\n")).route(
        "/metrics",
        get(move || std::future::ready(([(CONTENT_TYPE, OPEN_METRICS)], metrics.text()))),
    );
    tokio::spawn(serve_http(listener, routes));
    Ok(())
}
