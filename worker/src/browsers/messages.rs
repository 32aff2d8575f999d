//! What a worker and a tab say to each other, as JSON. Jobs, tasks and results are the protocol's
//! messages in Base64, which only the tab's engine reads. Each coordinator's orders are one *stream*.

use drop7_core::Mode;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum ToTab {
    /// It is taken, under this name.
    Welcome {
        name: String,
    },
    /// The stream's later tasks are of this job. `network` is a hash to fetch it by. With no
    /// `mode`, the tasks may be of any.
    Job {
        stream: u32,
        work: &'static str,
        mode: Option<Mode>,
        network: Option<String>,
        message: String,
    },
    /// An id is text, since JavaScript's numbers are too short for one.
    Task {
        stream: u32,
        id: String,
        message: String,
    },
    Cancel {
        stream: u32,
        ids: Vec<String>,
    },
    /// The stream is over.
    End {
        stream: u32,
    },
    /// Sent every second, so that each end knows the other to be awake.
    Ping,
    /// It is dropped for this reason, and should not come back by itself.
    Refused {
        why: &'static str,
    },
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum FromTab {
    /// The first message.
    Hello {
        name: String,
        threads: u32,
        signature: String,
        moves_per_second: f64,
    },
    Result {
        stream: u32,
        message: String,
    },
    /// A long task of the stream's is getting on.
    Beat {
        stream: u32,
    },
    Pong,
}
