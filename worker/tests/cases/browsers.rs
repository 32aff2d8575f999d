//! Browser tabs, played by a WebSocket client.

use std::net::TcpListener;

use drop7_jobs::{SIGNATURE, wire};
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::{TAB_METADATA, Token, v1};
use drop7_worker::BrowserPort;
use futures_util::{SinkExt, StreamExt};
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tokio_tungstenite::{MaybeTlsStream, WebSocketStream, connect_async};
use tonic::transport::Channel;
use tonic::{Code, Streaming};

use crate::serving::{order, points_job, start};

/// A worker, and the link at which tabs join it.
async fn worker() -> (WorkerClient<Channel>, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let token = Token::generate().unwrap();
    let link = format!(
        "ws://{}/lend{}",
        listener.local_addr().unwrap(),
        token.query()
    );
    let page = axum::Router::new();
    (
        start(Some(BrowserPort {
            listener,
            token,
            page,
        }))
        .await,
        link,
    )
}

struct Tab(WebSocketStream<MaybeTlsStream<TcpStream>>);

impl Tab {
    async fn greet(link: &str, signature: u64) -> Self {
        let mut tab = Self(connect_async(link).await.unwrap().0);
        let signature = format!("{signature:016x}");
        tab.send(json!({"kind": "hello", "name": "phone\u{1b}", "threads": 1000, "signature": signature, "moves_per_second": 1.0})).await;
        tab
    }

    async fn send(&mut self, message: Value) {
        self.0.send(message.to_string().into()).await.unwrap();
    }

    /// The next message but for pings, which must be of that kind.
    async fn expect(&mut self, kind: &str) -> Value {
        loop {
            let message = self.0.next().await.unwrap().unwrap();
            let message: Value = serde_json::from_str(message.to_text().unwrap()).unwrap();
            if message["kind"] != "ping" {
                assert_eq!(message["kind"], kind, "{message}");
                return message;
            }
            self.send(json!({"kind": "pong"})).await;
        }
    }
}

/// A tab that holds task 7: itself, its description, the number of its stream, and the reports.
async fn busy_tab(
    client: &mut WorkerClient<Channel>,
    link: &str,
) -> (Tab, v1::Description, Value, Streaming<v1::Report>) {
    let mut tab = Tab::greet(link, SIGNATURE).await;
    assert_eq!(tab.expect("welcome").await["name"], "attic");
    let described = client.describe(v1::DescribeRequest {}).await.unwrap();
    let description = described.into_inner().tabs.remove(0);
    let mut request = tonic::Request::new(tokio_stream::once(order(points_job())));
    request
        .metadata_mut()
        .insert(TAB_METADATA, description.id.into());
    let reports = client.work(request).await.unwrap().into_inner();
    assert_eq!(tab.expect("job").await["work"], "advice");
    let task = tab.expect("task").await;
    assert_eq!(task["id"], "7");
    (tab, description, task["stream"].clone(), reports)
}

/// The ids of the next results, or why there will be none.
async fn next_results(reports: &mut Streaming<v1::Report>) -> Result<Vec<u64>, Code> {
    loop {
        let report = reports
            .message()
            .await
            .map_err(|status| status.code())?
            .unwrap();
        if !report.results.is_empty() {
            return Ok(report.results.iter().map(|result| result.id).collect());
        }
    }
}

#[tokio::test]
async fn a_tab_is_a_worker_of_its_own_and_only_results_that_it_owes_are_passed_on() {
    let (mut client, link) = worker().await;
    let (mut tab, description, stream, mut reports) = busy_tab(&mut client, &link).await;
    assert_eq!(
        (&*description.name, description.threads),
        ("phone? via attic", 64)
    );
    for id in [8, 7] {
        let message = wire::to_text(&v1::Result { id, kind: None });
        tab.send(json!({"kind": "result", "stream": stream, "message": message}))
            .await;
    }
    assert_eq!(next_results(&mut reports).await, Ok(vec![7]));
}

#[tokio::test]
async fn a_tab_that_closes_gives_its_tasks_back_and_returns_under_its_old_id() {
    let (mut client, link) = worker().await;
    let (tab, first, _, mut reports) = busy_tab(&mut client, &link).await;
    drop(tab);
    assert_eq!(next_results(&mut reports).await, Err(Code::Unavailable));
    assert_eq!(busy_tab(&mut client, &link).await.1.id, first.id);
}

#[tokio::test]
async fn a_dismissed_tab_loses_its_work_and_its_device_cannot_return() {
    let (mut client, link) = worker().await;
    let (mut tab, description, _, mut reports) = busy_tab(&mut client, &link).await;
    client
        .dismiss(v1::DismissRequest {
            tab: description.id,
        })
        .await
        .unwrap();
    assert_eq!(next_results(&mut reports).await, Err(Code::DataLoss));
    tab.expect("refused").await;
    Tab::greet(&link, SIGNATURE).await.expect("refused").await;
}

#[tokio::test]
async fn a_tab_needs_the_token_and_this_signature() {
    let (_client, link) = worker().await;
    assert!(connect_async(format!("{link}0")).await.is_err());
    let refusal = Tab::greet(&link, SIGNATURE ^ 1)
        .await
        .expect("refused")
        .await;
    assert!(refusal["why"].as_str().unwrap().contains("another release"));
}
