//! The `Adviser` service.

use drop7_proto::v1::adviser_client::AdviserClient;
use drop7_proto::v1::{BatchRequest, SolveRequest, batch_response};
use tokio::task::JoinSet;
use tokio_stream::StreamExt;
use tonic::transport::Channel;

use crate::harness::{BOARD, Home, Running};

async fn serve(home: &Home) -> (Running, AdviserClient<Channel>) {
    let server = home.spawn("serve --local --listen 0 --grpc-listen 0");
    let address = format!("http://{}", server.log("serving")["grpc"].as_str().unwrap());
    (server, AdviserClient::connect(address).await.unwrap())
}

fn request(disc: &str) -> SolveRequest {
    SolveRequest {
        board: BOARD.into(),
        disc: disc.into(),
        drops_left: Some(2),
        budget: Some(16),
        ..Default::default()
    }
}

#[tokio::test]
async fn calls_past_the_limit_wait_their_turn_and_get_the_commands_digits() {
    let home = Home::new();
    let (_server, client) = serve(&home).await;
    let call = |mut client: AdviserClient<Channel>| async move {
        let replies = client.solve(request("4")).await.unwrap().into_inner();
        replies
            .fold(None, |_, reply| Some(reply.unwrap()))
            .await
            .unwrap()
    };
    let calls = JoinSet::from_iter((0..40).map(|_| call(client.clone())));
    let command = home.json("solve BOARD --disc 4 --drops-left 2 --budget 16");
    for last in calls.join_all().await {
        assert!(last.done && last.margin == command["margin"].as_f64());
    }
}

#[tokio::test]
async fn a_batch_answers_in_order_with_losses_and_errors_in_their_places() {
    let home = Home::new();
    let (_server, mut client) = serve(&home).await;
    let deeper = SolveRequest {
        depth: Some(2),
        ..request("4")
    };
    let requests =
        [request("4"), request("9"), deeper, request("5")].map(|position| BatchRequest {
            position: Some(position),
            column: Some(3),
            risk: false,
        });
    let responses = client
        .solve_batch(tokio_stream::iter(requests))
        .await
        .unwrap();
    let responses: Vec<_> = responses.into_inner().map(Result::unwrap).collect().await;
    let is_error = responses
        .iter()
        .map(|own| matches!(own.result, Some(batch_response::Result::Error(_))));
    assert!(is_error.eq([false, true, true, false]), "{responses:?}");
    let command = home.json("solve BOARD --disc 5 --drops-left 2 --budget 16");
    let values = Vec::from_iter((0..7).map(|at| command["columns"][at]["value"].as_f64().unwrap()));
    assert_eq!(
        responses[3].loss,
        Some(values.iter().fold(0.0, |best, own| own.max(best)) - values[2])
    );
}
