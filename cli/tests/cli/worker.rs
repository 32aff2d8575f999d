use drop7_core::Mode;
use drop7_core::search::Objective;
use drop7_core::search::parts::Goal;
use drop7_jobs::Job;
use drop7_jobs::search::SearchJob;
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::v1::{self};
use tonic::Code;

use crate::harness::{Home, http};

/// The opening board, searched for one drop.
fn node() -> v1::Node {
    let planes = vec![0, 0, 0, 0, 0, 0, 0, 0x0001_0101_0101_0101, 0];
    v1::Node {
        planes,
        level: 1,
        drops_left: 5,
        depth: 1,
        budget: 255,
        seed: 0,
        opening: None,
    }
}

fn order(nodes: Vec<v1::Node>) -> v1::Order {
    let job = SearchJob::from(Goal::new(Objective::Points, Mode::Hardcore.into(), None)).encode();
    let kind = |node| {
        v1::task::Kind::Nodes(v1::Nodes {
            nodes: vec![node],
            column: 1,
        })
    };
    let tasks = nodes.into_iter().map(|node| v1::Task {
        id: 7,
        kind: Some(kind(node)),
    });
    v1::Order {
        job: Some(job),
        cancel: vec![],
        tasks: tasks.collect(),
    }
}

async fn send(address: &str, order: v1::Order) -> Result<v1::Report, Code> {
    let mut client = WorkerClient::connect(format!("http://{address}"))
        .await
        .unwrap();
    let mut reports = client
        .work(tokio_stream::once(order))
        .await
        .unwrap()
        .into_inner();
    reports
        .message()
        .await
        .map(Option::unwrap)
        .map_err(|status| status.code())
}

#[tokio::test]
async fn a_worker_checks_every_task_and_goes_on_serving() {
    let worker = Home::new().worker("");
    let spoilers: [fn(&mut v1::Node); 9] = [
        |node| node.planes[0] = 1 << 3,
        |node| node.planes[1] = 2,
        |node| node.planes[8] = u64::MAX,
        |node| (node.planes[4], node.planes[5]) = (2, 2),
        |node| node.planes.clear(),
        |node| node.depth = 13,
        |node| node.drops_left = 0,
        |node| node.budget = 41,
        |node| node.opening = Some(v1::Opening { disc: 1, column: 8 }),
    ];
    for spoil in spoilers {
        let mut node = node();
        spoil(&mut node);
        assert_eq!(
            send(&worker.address, order(vec![node.clone()])).await,
            Err(Code::InvalidArgument),
            "{node:?}"
        );
    }
    assert_eq!(
        send(
            &worker.address,
            v1::Order {
                job: None,
                ..order(vec![node()])
            }
        )
        .await,
        Err(Code::InvalidArgument)
    );
    assert_eq!(
        send(&worker.address, order(vec![node(); 4097])).await,
        Err(Code::ResourceExhausted)
    );
    let foreign = v1::Order {
        job: Some(v1::Job::default()),
        ..Default::default()
    };
    assert_eq!(
        send(&worker.address, foreign).await,
        Err(Code::FailedPrecondition)
    );

    // A 1 or a 2 bursts for 7 points; the other five discs score nothing.
    let values = vec![v1::Value {
        points: 2.0,
        game_over: 0.0,
        exact: true,
    }];
    let value = v1::result::Kind::Values(v1::Values { values });
    assert_eq!(
        send(&worker.address, order(vec![node()]))
            .await
            .unwrap()
            .results,
        [v1::Result {
            id: 7,
            kind: Some(value)
        }]
    );
    assert_eq!(worker.metric("refusals_total"), 12);
}

#[test]
fn an_open_address_needs_a_code_and_a_taken_port_is_named() {
    let home = Home::new();
    home.run("worker --listen 0.0.0.0:0")
        .assert_fails(2, "--insecure");
    let worker = home.worker("");
    home.run(&format!("worker --listen {}", worker.address))
        .assert_fails(1, "cannot listen on");
    assert!(http(&worker.metrics, "GET /healthz HTTP/1.0\r\n\r\n").ends_with("ok\n"));
}

#[test]
#[cfg(unix)]
fn sigterm_stops_a_busy_worker_cleanly() {
    let home = Home::new();
    let worker = home.yielding_worker("");
    let _solve = home.spawn(&format!(
        "{} --threads 0 --worker {}",
        crate::harness::ENDLESS,
        worker.address
    ));
    crate::harness::wait_until(|| worker.metric("backlog") > 0);
    worker.process.signal("TERM");
    assert_eq!(worker.process.finish().code, Some(0));
}

#[test]
#[cfg(unix)]
fn a_worker_under_nohup_outlives_its_terminal() {
    let home = Home::new();
    let worker = home.spawn_by(
        Some("nohup"),
        "worker --threads 1 --on-battery --no-mdns --normal-priority --listen 127.0.0.1:0",
    );
    let address = worker.log("listening")["address"]
        .as_str()
        .unwrap()
        .to_owned();
    worker.signal("HUP");
    assert_eq!(
        home.json(&format!(
            "solve BOARD --disc 4 --depth 3 --threads 0 --worker {address}"
        ))["depth"],
        3
    );
}
