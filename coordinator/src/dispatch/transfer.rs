//! A job's message, made once for all workers, and the network that has to reach them before it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use drop7_proto::patch;
use drop7_proto::v1::worker_client::WorkerClient;
use drop7_proto::v1::{self, NetworkPart};
use parking_lot::Mutex;
use tonic::Status;
use tonic::transport::Channel;
use tracing::debug;

/// A part grows or shrinks until it takes about this long, between these sizes.
const PART_TIME: Duration = Duration::from_millis(300);
const LEAST_PART_BYTES: usize = 16 << 10;
const MOST_PART_BYTES: usize = 2 << 20;

type Patch = Arc<[u8]>;

pub(super) struct JobMessage {
    /// It names its network by hash.
    pub(super) job: v1::Job,
    network: Vec<u8>,
    /// By the hash of the network that each starts from.
    patches: Mutex<HashMap<Vec<u8>, Option<Patch>>>,
}

impl JobMessage {
    pub(super) fn new(mut job: v1::Job) -> Self {
        let network = std::mem::take(&mut job.network);
        if !network.is_empty() {
            job.network_hash = patch::hash(&network);
        }
        Self {
            job,
            network,
            patches: Mutex::default(),
        }
    }

    fn patch_from(&self, base: &Self) -> Option<Patch> {
        let mut patches = self.patches.lock();
        let patch = patches.entry(base.job.network_hash.clone());
        patch
            .or_insert_with(|| patch::between(&base.network, &self.network).map(Into::into))
            .clone()
    }
}

/// Sends networks to one worker.
pub(super) struct NetworkSender<'a> {
    client: WorkerClient<Channel>,
    /// The last that it was sent.
    delivered: Option<Arc<JobMessage>>,
    /// Called for each part that the worker takes.
    on_progress: &'a (dyn Fn() + Sync),
}

impl<'a> NetworkSender<'a> {
    pub(super) fn new(client: WorkerClient<Channel>, on_progress: &'a (dyn Fn() + Sync)) -> Self {
        Self {
            client,
            delivered: None,
            on_progress,
        }
    }

    /// Returns once the worker has the job's network.
    pub(super) async fn deliver(&mut self, job_message: &Arc<JobMessage>) -> Result<(), Status> {
        if job_message.network.is_empty() {
            return Ok(());
        }
        let hash = &job_message.job.network_hash;
        let base = self.delivered.replace(Arc::clone(job_message));
        if let Some(base) = base.filter(|base| base.job.network_hash != *hash) {
            let base_hash = base.job.network_hash.clone();
            let job_message = Arc::clone(job_message);
            let patch = tokio::task::spawn_blocking(move || job_message.patch_from(&base)).await;
            if let Ok(Some(patch)) = patch
                && self.send(hash, &base_hash, &patch).await?
            {
                return Ok(());
            }
        }
        self.send(hash, &[], &job_message.network).await.map(drop)
    }

    /// Returns false if the worker lacks the base.
    async fn send(&mut self, hash: &[u8], base_hash: &[u8], bytes: &[u8]) -> Result<bool, Status> {
        let mut offset = 0;
        // A worker that has the network says so at once, so the first part is small.
        let mut length = LEAST_PART_BYTES;
        let mut sent = 0;
        loop {
            let part = &bytes[offset..bytes.len().min(offset + length)];
            let message = NetworkPart {
                hash: hash.into(),
                base_hash: base_hash.into(),
                size: bytes.len() as u64,
                offset: offset as u64,
                bytes: part.into(),
            };
            let began = Instant::now();
            let stored = self.client.store(message).await?.into_inner();
            sent += part.len();
            if stored.is_whole || stored.lacks_base {
                debug!(
                    bytes = sent,
                    is_patch = !base_hash.is_empty(),
                    "network sent"
                );
                return Ok(stored.is_whole);
            }
            // A worker that keeps starting again would never have it all.
            if stored.offset >= bytes.len() as u64 || sent > 3 * bytes.len() {
                return Err(Status::aborted("it does not take the network"));
            }
            (self.on_progress)();
            offset = stored.offset as usize;
            let growth = PART_TIME.div_duration_f64(began.elapsed()).min(2.0);
            length = ((length as f64 * growth) as usize).clamp(LEAST_PART_BYTES, MOST_PART_BYTES);
        }
    }
}
