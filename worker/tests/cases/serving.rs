//! The worker's own threads.

use std::net::TcpListener;
use std::time::Duration;

use drop7_core::search::Objective;
use drop7_core::search::parts::Goal;
use drop7_core::{Kernel, Mode};
use drop7_jobs::Job;
use drop7_jobs::pool::Machine;
use drop7_jobs::search::SearchJob;
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::v1::{self};
use drop7_worker::{BrowserPort, Options};
use tonic::Code;
use tonic::transport::Channel;

pub(crate) async fn start(browsers: Option<BrowserPort>) -> WorkerClient<Channel> {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let options = Options {
        listen: drop7_worker::Listen::Address(address),
        code: None,
        is_insecure: false,
        advertises: false,
        metrics: None,
        name: Some("attic".into()),
        machine: Machine::new(1, Kernel::best(), 1 << 20, || {}),
        moves_per_second: 1.0,
        takes_tasks: true,
        works_on_battery: true,
        browsers,
    };
    let serving = tokio::spawn(drop7_worker::run(options, std::future::pending()));
    loop {
        assert!(!serving.is_finished());
        match WorkerClient::connect(format!("http://{address}")).await {
            Ok(client) => return client,
            Err(_) => tokio::time::sleep(Duration::from_millis(5)).await,
        }
    }
}

pub(crate) fn points_job() -> v1::Job {
    SearchJob::from(Goal::new(Objective::Points, Mode::Hardcore.into(), None)).encode()
}

/// Task 7: the points of one drop on a row of grays.
pub(crate) fn order(job: v1::Job) -> v1::Order {
    let planes = vec![0, 0, 0, 0, 0, 0, 0, 0x0001_0101_0101_0101, 0];
    let node = v1::Node {
        planes,
        level: 1,
        drops_left: 5,
        depth: 1,
        budget: 255,
        seed: 0,
        opening: None,
    };
    let kind = Some(v1::task::Kind::Nodes(v1::Nodes {
        nodes: vec![node],
        column: 1,
    }));
    v1::Order {
        job: Some(job),
        cancel: vec![],
        tasks: vec![v1::Task { id: 7, kind }],
    }
}

async fn work(client: &mut WorkerClient<Channel>, job: v1::Job) -> Result<f64, Code> {
    let mut reports = client
        .work(tokio_stream::once(order(job)))
        .await
        .unwrap()
        .into_inner();
    let report = reports
        .message()
        .await
        .map_err(|status| status.code())?
        .unwrap();
    match &report.results[..] {
        [
            v1::Result {
                id: 7,
                kind: Some(v1::result::Kind::Values(found)),
            },
        ] => Ok(found.values[0].points),
        other => panic!("{other:?}"),
    }
}

#[tokio::test]
async fn a_worker_runs_a_task_of_a_kind_that_it_knows() {
    // A 1 or a 2 bursts for 7 points; the other five discs score nothing.
    let mut client = start(None).await;
    assert_eq!(work(&mut client, points_job()).await, Ok(2.0));
}

#[tokio::test]
async fn a_worker_refuses_another_kind_and_goes_on_serving() {
    let mut client = start(None).await;
    let unknown = v1::Job {
        kind: None,
        ..points_job()
    };
    assert_eq!(work(&mut client, unknown).await, Err(Code::InvalidArgument));
    let description = client
        .describe(v1::DescribeRequest {})
        .await
        .unwrap()
        .into_inner();
    assert_eq!(description.name, "attic");
}
