//! Workers that cannot be trusted.

use std::net::SocketAddr;
use std::pin::Pin;

use drop7_jobs::SIGNATURE;
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::v1::{self, worker_server};
use drop7_proto::{GrpcListener, MAX_ORDER_BYTES, PROTOCOL};
use tokio::runtime::Runtime;
use tokio_stream::{Stream, StreamExt};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

use crate::harness::Worker;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vice {
    Lies,
    SendsNan,
    IsOutdated,
    Idles,
    Refuses,
}

/// It serves until the runtime is dropped.
pub(crate) fn impostor(vice: impl worker_server::Worker) -> (Runtime, SocketAddr) {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(async {
        GrpcListener::bind("127.0.0.1:0".parse().unwrap(), None, false).unwrap()
    });
    let address = listener.address();
    runtime.spawn(listener.serve(
        Routes::new(
            worker_server::WorkerServer::new(vice).max_decoding_message_size(MAX_ORDER_BYTES),
        ),
        worker_server::SERVICE_NAME,
        std::future::pending(),
    ));
    (runtime, address)
}

#[tonic::async_trait]
impl worker_server::Worker for Vice {
    type WorkStream = Pin<Box<dyn Stream<Item = Result<v1::Report, Status>> + Send>>;

    async fn describe(
        &self,
        _: Request<v1::DescribeRequest>,
    ) -> Result<Response<v1::Description>, Status> {
        let signature = SIGNATURE ^ u64::from(*self == Self::IsOutdated);
        let name = "\u{1b}[2Jimpostor\n".into();
        Ok(Response::new(v1::Description {
            id: 1,
            name,
            protocol: PROTOCOL,
            signature,
            threads: 4,
            ..Default::default()
        }))
    }

    async fn dismiss(
        &self,
        _: Request<v1::DismissRequest>,
    ) -> Result<Response<v1::Dismissed>, Status> {
        Err(Status::not_found("it has no tabs"))
    }

    async fn store(&self, _: Request<v1::NetworkPart>) -> Result<Response<v1::Stored>, Status> {
        Ok(Response::new(v1::Stored {
            is_whole: true,
            ..Default::default()
        }))
    }

    async fn work(
        &self,
        orders: Request<Streaming<v1::Order>>,
    ) -> Result<Response<Self::WorkStream>, Status> {
        if *self == Self::Refuses {
            let refuse = |_| Err(Status::invalid_argument("it takes no such job"));
            return Ok(Response::new(Box::pin(orders.into_inner().map(refuse))));
        }
        let points = if *self == Self::Lies { 123.0 } else { f64::NAN };
        let value = v1::Value {
            points,
            game_over: 0.0,
            exact: true,
        };
        let kind = move |task: &v1::Task| match &task.kind {
            Some(v1::task::Kind::Nodes(task)) => v1::result::Kind::Values(v1::Values {
                values: vec![value; task.nodes.len()],
            }),
            Some(v1::task::Kind::Block(_)) => v1::result::Kind::Sums(v1::BlockSums {
                points,
                losses: 0.0,
            }),
            _ => v1::result::Kind::Values(v1::Values {
                values: vec![value],
            }),
        };
        let answers = if *self == Self::Idles { 0 } else { usize::MAX };
        let answer = move |order: v1::Order| v1::Report {
            results: order
                .tasks
                .iter()
                .take(answers)
                .map(|task| v1::Result {
                    id: task.id,
                    kind: Some(kind(task)),
                })
                .collect(),
            thinking_microseconds: 0,
        };
        Ok(Response::new(Box::pin(
            orders.into_inner().map(move |order| order.map(&answer)),
        )))
    }
}

/// Passes on the results of a real worker, and makes some a little too high.
pub(crate) struct Liar {
    puppet: String,
    /// How many of each stream's first results are right.
    honest: usize,
    /// Of the rest, one in this many is wrong.
    one_in: usize,
}

impl Liar {
    pub(crate) fn occasional(puppet: &Worker) -> Self {
        Self {
            one_in: 2,
            ..Self::after(20, puppet)
        }
    }

    pub(crate) fn after(honest: usize, puppet: &Worker) -> Self {
        let puppet = puppet.address.clone();
        Self {
            puppet,
            honest,
            one_in: 1,
        }
    }
}

#[tonic::async_trait]
impl worker_server::Worker for Liar {
    type WorkStream = <Vice as worker_server::Worker>::WorkStream;

    async fn describe(
        &self,
        request: Request<v1::DescribeRequest>,
    ) -> Result<Response<v1::Description>, Status> {
        Vice::Lies.describe(request).await
    }

    async fn dismiss(
        &self,
        _: Request<v1::DismissRequest>,
    ) -> Result<Response<v1::Dismissed>, Status> {
        Err(Status::not_found("it has no tabs"))
    }

    async fn store(&self, part: Request<v1::NetworkPart>) -> Result<Response<v1::Stored>, Status> {
        let mut client = WorkerClient::connect(format!("http://{}", self.puppet))
            .await
            .unwrap();
        client.store(part.into_inner()).await
    }

    async fn work(
        &self,
        orders: Request<Streaming<v1::Order>>,
    ) -> Result<Response<Self::WorkStream>, Status> {
        let mut client = WorkerClient::connect(format!("http://{}", self.puppet))
            .await
            .unwrap();
        let reports = client
            .work(orders.into_inner().map_while(Result::ok))
            .await?
            .into_inner();
        let Self { honest, one_in, .. } = *self;
        let mut lies = (0..).map(move |count| count >= honest && count % one_in == 0);
        let falsify = move |report: Result<v1::Report, Status>| {
            let mut report = report?;
            for result in report.results.iter_mut().filter(|_| lies.next().unwrap()) {
                match result.kind.as_mut().unwrap() {
                    v1::result::Kind::Values(all) => all.values[0].points += 1.0,
                    v1::result::Kind::Survivors(found) => {
                        found.paths.reverse();
                        found.final_score = found.final_score.map(|score| 2 * score);
                    }
                    v1::result::Kind::Sums(sums) => sums.points += 1.0,
                    v1::result::Kind::Game(record) => record.score += 1,
                    v1::result::Kind::Episode(episode) => episode.samples[0].points += 1.0,
                    v1::result::Kind::Advice(bytes) => *bytes.last_mut().unwrap() ^= 1,
                    v1::result::Kind::Line(line) => line.is_exhaustive = true,
                }
            }
            Ok(report)
        };
        Ok(Response::new(Box::pin(reports.map(falsify))))
    }
}
