//! Opens a session with every usable worker, and turns what they send into events.

use std::collections::HashMap;
use std::sync::mpsc::Sender;
use std::time::Duration;

use drop7_core::printable;
use drop7_core::work::Outcome;
use drop7_proto::convert::decode_outcome;
use drop7_proto::v1::Order;
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio_stream::wrappers::UnboundedReceiverStream;

use crate::fleet::{Contact, Roster};
use crate::scheduler::WorkerId;

/// The wait before a worker whose session ended gets another.
const PAUSE: Duration = Duration::from_millis(250);

/// News for a [`Crew`](crate::Crew).
pub(crate) enum Event {
    /// Dropping the sender ends the session.
    Joined(WorkerId, Box<Contact>, mpsc::UnboundedSender<Order>),
    Finished(WorkerId, u64, Outcome),
    /// A long task is making progress.
    Beat(WorkerId),
    Malformed(WorkerId),
    Left(WorkerId, String),
}

/// Runs until it is aborted, which hangs up on every worker.
pub(crate) async fn recruit(mut roster: watch::Receiver<Roster>, events: Sender<Event>) {
    let mut sessions = JoinSet::new();
    let mut engaged = HashMap::new();
    let mut ids = (1..).map(WorkerId);
    loop {
        for contact in roster.borrow_and_update().usable() {
            engaged.entry(contact.id).or_insert_with(|| {
                let (worker, contact, events) =
                    (ids.next().expect("ids never run out"), contact.clone(), events.clone());
                let session = sessions.spawn(async move {
                    let reason = session(worker, contact, &events).await;
                    let _ = events.send(Event::Left(worker, reason));
                    tokio::time::sleep(PAUSE).await;
                });
                session.id()
            });
        }
        tokio::select! {
            Some(ended) = sessions.join_next_with_id() => {
                let ended = ended.map_or_else(|error| error.id(), |(id, ())| id);
                engaged.retain(|_, session| *session != ended);
            }
            changed = roster.changed() => if changed.is_err() { return },
        }
    }
}

/// Returns why the session ended.
async fn session(worker: WorkerId, contact: Contact, events: &Sender<Event>) -> String {
    let (orders, outbox) = mpsc::unbounded_channel();
    let hung_up = orders.downgrade();
    let mut client = contact.client.clone();
    let listen = async {
        let mut reports = client.work(UnboundedReceiverStream::new(outbox)).await?.into_inner();
        let _ = events.send(Event::Joined(worker, Box::new(contact), orders));
        let mut beats = 0;
        while let Some(report) = reports.message().await? {
            if hung_up.strong_count() == 0 {
                break;
            }
            if std::mem::replace(&mut beats, report.beats) != report.beats
                && report.results.is_empty()
            {
                let _ = events.send(Event::Beat(worker));
            }
            for result in report.results {
                let id = result.id;
                let event = decode_outcome(result).map_or(Event::Malformed(worker), |outcome| {
                    Event::Finished(worker, id, outcome)
                });
                let _ = events.send(event);
            }
        }
        Ok::<_, tonic::Status>(())
    };
    match listen.await {
        Ok(()) => "it hung up".into(),
        Err(status) if status.code() == tonic::Code::Unknown => "the connection broke".into(),
        Err(status) => printable(status.message(), 200),
    }
}
