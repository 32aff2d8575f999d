//! Opens a stream to every usable worker, and turns what they send into events.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use drop7_proto::TAB_METADATA;
use drop7_proto::v1::{self, Order};
use drop7_text::printable;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::{Code, Request, Status};

use super::outbox::Outgoing;
use super::transfer::NetworkSender;
use crate::fleet::{Directory, Peer};
use crate::scheduler::WorkerId;

/// The wait before a worker whose stream ended gets another.
const PAUSE: Duration = Duration::from_millis(250);
/// The same if the worker refused an order, which it will probably do again.
const PAUSE_AFTER_REFUSAL: Duration = Duration::from_secs(1);

pub(super) enum StreamEvent {
    /// Dropping the sender closes the stream.
    Opened(Box<Peer>, mpsc::UnboundedSender<Outgoing>),
    /// Results, or with none a sign that a long task or a transfer is getting on, and the
    /// processor time spent since the last such event.
    Progress(Vec<v1::Result>, Duration),
    /// Another coordinator has caught this tab in a wrong result.
    Disowned,
    Closed(String),
}

pub(super) type EventSink = Arc<dyn Fn(WorkerId, StreamEvent) + Send + Sync>;

/// Runs until it is aborted, which hangs up on every worker.
pub(super) async fn keep_streams_open(
    mut directory: watch::Receiver<Directory>,
    events: EventSink,
) {
    let mut streams = JoinSet::new();
    let mut engaged = HashMap::new();
    let mut tried = HashSet::new();
    let mut ids = (1..).map(WorkerId);
    loop {
        for peer in directory.borrow_and_update().usable() {
            engaged.entry(peer.id).or_insert_with(|| {
                let worker = ids.next().expect("ids never run out");
                let peer = peer.clone();
                let events = Arc::clone(&events);
                let is_first = tried.insert(peer.id);
                let stream = streams.spawn(async move {
                    let (reason, pause) = stream(worker, peer, is_first, &events).await;
                    events(worker, StreamEvent::Closed(reason));
                    tokio::time::sleep(pause).await;
                });
                stream.id()
            });
        }
        tokio::select! {
            Some(ended) = streams.join_next_with_id() => {
                let ended = ended.map_or_else(|error| error.id(), |(id, ())| id);
                engaged.retain(|_, stream| *stream != ended);
            }
            changed = directory.changed() => if changed.is_err() { return },
        }
    }
}

/// Returns why the stream ended, and how long to wait before the next.
async fn stream(
    worker: WorkerId,
    peer: Peer,
    is_first: bool,
    events: &EventSink,
) -> (String, Duration) {
    if !is_first && !peer.is_still_there().await {
        return ("it is gone".into(), PAUSE);
    }
    let (orders, outbox) = mpsc::unbounded_channel();
    let hung_up = orders.downgrade();
    let mut client = peer.client.clone();
    let on_progress = &|| events(worker, StreamEvent::Progress(Vec::new(), Duration::ZERO));
    let networks = NetworkSender::new(client.clone(), on_progress);
    let (wire, to_send) = mpsc::unbounded_channel();
    let mut request = Request::new(UnboundedReceiverStream::new(to_send));
    if peer.is_tab {
        request.metadata_mut().insert(TAB_METADATA, peer.id.into());
    }
    let mut opened = Some(StreamEvent::Opened(Box::new(peer), orders));
    let mut announce = || opened.take().map(|opened| events(worker, opened));
    // A worker that has only just answered gets its orders at once, which saves a round trip.
    if is_first {
        announce();
    }
    let listen = async {
        let mut reports = client.work(request).await?.into_inner();
        announce();
        let mut reported = 0;
        while let Some(report) = reports.message().await? {
            if hung_up.strong_count() == 0 {
                break;
            }
            let before = std::mem::replace(&mut reported, report.thinking_microseconds);
            let thinking = Duration::from_micros(reported.saturating_sub(before));
            if !thinking.is_zero() || !report.results.is_empty() {
                events(worker, StreamEvent::Progress(report.results, thinking));
            }
        }
        Ok(())
    };
    let ended = tokio::select! {
        ended = listen => ended,
        Err(refusal) = forward(outbox, networks, wire) => Err(refusal),
    };
    let Err(status) = ended else {
        return ("it hung up".into(), PAUSE);
    };
    match status.code() {
        Code::Unknown => return ("the connection broke".into(), PAUSE),
        Code::DataLoss => events(worker, StreamEvent::Disowned),
        _ => {}
    }
    (printable(status.message(), 200), PAUSE_AFTER_REFUSAL)
}

/// Passes orders on, each after the network that it needs.
async fn forward(
    mut outbox: mpsc::UnboundedReceiver<Outgoing>,
    mut networks: NetworkSender<'_>,
    wire: mpsc::UnboundedSender<Order>,
) -> Result<(), Status> {
    let mut waiting = Vec::new();
    while outbox.recv_many(&mut waiting, usize::MAX).await > 0 {
        // A job drops every task before it, so on a slow link earlier jobs need not be sent at all.
        let newest = waiting
            .iter()
            .rposition(|outgoing| outgoing.job_message.is_some());
        for Outgoing {
            job_message,
            mut order,
        } in waiting.drain(..).skip(newest.unwrap_or(0))
        {
            if let Some(job_message) = job_message {
                networks.deliver(&job_message).await?;
                order.job = Some(job_message.job.clone());
            }
            let _ = wire.send(order);
        }
    }
    Ok(())
}
