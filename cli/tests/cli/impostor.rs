//! A worker that does no work.

use std::net::SocketAddr;
use std::pin::Pin;

use drop7_proto::v1::{self, worker_server};
use drop7_proto::{GrpcListener, PROTOCOL};
use drop7_work::SIGNATURE;
use tokio::runtime::Runtime;
use tokio_stream::{Stream, StreamExt};
use tonic::service::Routes;
use tonic::{Request, Response, Status, Streaming};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vice {
    Lies,
    SendsNan,
    IsOutdated,
    Idles,
}

/// It serves until the runtime is dropped.
pub(crate) fn impostor(vice: Vice) -> (Runtime, SocketAddr) {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(async {
        GrpcListener::bind("127.0.0.1:0".parse().unwrap(), None, false).unwrap()
    });
    let address = listener.address();
    runtime.spawn(listener.serve(
        Routes::new(worker_server::WorkerServer::new(vice)),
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

    async fn work(
        &self,
        orders: Request<Streaming<v1::Order>>,
    ) -> Result<Response<Self::WorkStream>, Status> {
        let points = if *self == Self::Lies { 123.0 } else { f64::NAN };
        let kind = Some(v1::result::Kind::Value(v1::Value { points, game_over: 0.0, exact: true }));
        let answers = if *self == Self::Idles { 0 } else { usize::MAX };
        let answer = move |order: v1::Order| v1::Report {
            results: order
                .tasks
                .iter()
                .take(answers)
                .map(|task| v1::Result { id: task.id, kind: kind.clone() })
                .collect(),
            beats: 0,
        };
        Ok(Response::new(Box::pin(orders.into_inner().map(move |order| order.map(&answer)))))
    }
}
