//! One tab's WebSocket, from its greeting to its end.

use std::convert::Infallible;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket};
use drop7_proto::v1::Description;
use drop7_text::printable;
use tokio::sync::{Notify, Semaphore, mpsc};
use tokio::time::{Instant, timeout};
use tonic::Status;
use tracing::{info, warn};

use super::messages::{FromTab, ToTab};
use super::{Tab, Tabs};
use crate::service::MAX_STREAMS;

const TICK: Duration = Duration::from_secs(1);
/// A tab that misses this many ticks in a row is asleep.
const MOST_SILENT_TICKS: u32 = 4;
/// Far more than its threads can finish.
const MAX_MESSAGES_A_TICK: u32 = 10_000;
const MAX_THREADS: u32 = 64;

/// Why a tab's connection ends.
enum Disconnect {
    /// It closed, or fell silent. It may come back.
    Left,
    /// It broke this rule.
    Refused(&'static str),
    WrongResult,
}

pub(super) async fn serve(mut socket: WebSocket, device: IpAddr, tabs: Arc<Tabs>) {
    let Err(disconnect) = admit(&mut socket, device, &tabs).await;
    let why = match disconnect {
        Disconnect::Left => return,
        Disconnect::Refused(why) => why,
        Disconnect::WrongResult => "This device gave a wrong result, so its work was thrown away.",
    };
    let _ = send(&mut socket, &ToTab::Refused { why }).await;
}

async fn admit(
    socket: &mut WebSocket,
    device: IpAddr,
    tabs: &Tabs,
) -> Result<Infallible, Disconnect> {
    let _place = tabs
        .places
        .try_acquire()
        .map_err(|_| Disconnect::Refused("This worker has as many devices as it takes."))?;
    let hello = timeout(MOST_SILENT_TICKS * TICK, receive(socket))
        .await
        .map_err(|_| Disconnect::Left)??;
    let description = describe(hello, &tabs.host)?;
    if tabs.dismissed.lock().contains(&device) {
        return Err(Disconnect::WrongResult);
    }
    let (outbox, orders) = mpsc::unbounded_channel();
    let _ = outbox.send(ToTab::Welcome {
        name: tabs.host.name.clone(),
    });
    let tab = tabs.connect(Tab {
        description,
        device,
        streams: Arc::new(Semaphore::new(MAX_STREAMS)),
        outbox,
        stream_states: Default::default(),
        dismissal: Notify::new(),
    });
    let Description {
        id,
        threads,
        ref name,
        ..
    } = tab.description;
    info!(device = %name, threads, "browser joined");
    let mut results = 0;
    let Err(disconnect) = relay(socket, &tab, orders, &mut results).await;
    tabs.connected.lock().remove(&id);
    match &disconnect {
        Disconnect::Left => info!(device = %name, tasks = results, "browser left"),
        Disconnect::Refused(why) => warn!(device = %name, why, "browser refused"),
        Disconnect::WrongResult => {
            tabs.dismissed.lock().insert(device);
            warn!(device = %name, "browser failed a spot check; dropping it and its work")
        }
    }
    tab.end_streams(&match disconnect {
        Disconnect::WrongResult => Status::data_loss("the tab failed a spot check"),
        _ => Status::unavailable("the tab has gone"),
    });
    Err(disconnect)
}

fn describe(hello: FromTab, host: &Description) -> Result<Description, Disconnect> {
    let FromTab::Hello {
        name,
        threads,
        signature,
        moves_per_second,
    } = hello
    else {
        return Err(Disconnect::Refused("A tab must first say who it is."));
    };
    if signature != format!("{:016x}", host.signature) {
        return Err(Disconnect::Refused(
            "This page is of another release of drop7. Reload it.",
        ));
    }
    Ok(Description {
        name: format!("{} via {}", printable(&name, 30), host.name),
        threads: threads.clamp(1, MAX_THREADS),
        kernel: "wasm".into(),
        moves_per_second,
        ..host.clone()
    })
}

/// Passes orders and results until the tab has to go.
async fn relay(
    socket: &mut WebSocket,
    tab: &Tab,
    mut orders: mpsc::UnboundedReceiver<ToTab>,
    results: &mut u64,
) -> Result<Infallible, Disconnect> {
    let mut next_tick = Instant::now() + TICK;
    let mut messages = 0;
    let mut silent_ticks = 0;
    loop {
        tokio::select! {
            () = tab.dismissal.notified() => return Err(Disconnect::WrongResult),
            Some(order) = orders.recv() => send(socket, &order).await?,
            message = receive(socket) => {
                messages += 1;
                match message? {
                    _ if messages > MAX_MESSAGES_A_TICK => {
                        return Err(Disconnect::Refused("This tab sent too many messages."));
                    }
                    FromTab::Result { stream, message } => {
                        *results += 1;
                        tab.take_result(stream, &message).map_err(|_| Disconnect::WrongResult)?;
                    }
                    FromTab::Beat { stream } => tab.take_beat(stream),
                    FromTab::Pong | FromTab::Hello { .. } => {}
                }
            }
            () = tokio::time::sleep_until(next_tick) => {
                next_tick = Instant::now() + TICK;
                silent_ticks = if std::mem::take(&mut messages) == 0 { silent_ticks + 1 } else { 0 };
                if silent_ticks >= MOST_SILENT_TICKS {
                    return Err(Disconnect::Left);
                }
                send(socket, &ToTab::Ping).await?;
            }
        }
    }
}

async fn send(socket: &mut WebSocket, message: &ToTab) -> Result<(), Disconnect> {
    let text = serde_json::to_string(message).expect("it has no map");
    socket.send(text.into()).await.map_err(|_| Disconnect::Left)
}

async fn receive(socket: &mut WebSocket) -> Result<FromTab, Disconnect> {
    match socket.recv().await {
        Some(Ok(Message::Text(text))) => serde_json::from_str(&text)
            .map_err(|_| Disconnect::Refused("This tab sent a message that is not drop7's.")),
        Some(Ok(Message::Ping(_) | Message::Pong(_))) => Ok(FromTab::Pong),
        _ => Err(Disconnect::Left),
    }
}
