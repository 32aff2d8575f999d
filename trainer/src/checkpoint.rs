//! The checkpoint file: a first line that names the version, a line of JSON, the model and
//! Adam's two averages as little-endian floats, and a CRC-32 of all that.

use serde::{Deserialize, Serialize};

use crate::learner::Learner;
use crate::model::Model;
use crate::{Plan, Progress};

const MAGIC: &str = "drop7 checkpoint ";
const VERSION: &str = "1";

/// The most that is read as a checkpoint.
pub(crate) const MAX_CHECKPOINT_BYTES: usize = 3 * size_of::<Model>() + (1 << 20);

/// Why bytes are not a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum BadCheckpoint {
    /// Some other kind of file.
    #[error("not a drop7 checkpoint")]
    Foreign,
    /// Written by a later release.
    #[error("the checkpoint has a later format than this drop7 reads; update drop7")]
    Version,
    /// Cut short or changed.
    #[error("the checkpoint is damaged: its size or checksum is wrong")]
    Damaged,
}

#[derive(Serialize, Deserialize)]
struct Header {
    plan: Plan,
    progress: Progress,
}

pub(crate) fn encode(plan: Plan, progress: &Progress, learner: &Learner) -> Vec<u8> {
    let header = serde_json::json!(Header { plan, progress: progress.clone() });
    let mut bytes = format!("{MAGIC}{VERSION}\n{header}\n").into_bytes();
    for part in [&learner.model, &learner.mean, &learner.square] {
        bytes.extend(bytemuck::bytes_of::<Model>(part));
    }
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<(Plan, Progress, Learner), BadCheckpoint> {
    let rest = bytes.strip_prefix(MAGIC.as_bytes()).ok_or(BadCheckpoint::Foreign)?;
    let mut lines = rest.splitn(3, |&byte| byte == b'\n');
    if lines.next().map(<[u8]>::trim_ascii) != Some(VERSION.as_bytes()) {
        return Err(BadCheckpoint::Version);
    }
    let is_whole = |(body, sum): (&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == *sum;
    let header = lines.next().and_then(|line| serde_json::from_slice::<Header>(line).ok());
    let floats = lines.next().filter(|floats| floats.len() == 3 * size_of::<Model>() + 4);
    let (Some(header), Some(floats), true) =
        (header, floats, bytes.split_last_chunk().is_some_and(is_whole))
    else {
        return Err(BadCheckpoint::Damaged);
    };
    let mut learner = Learner::new(Model::zero());
    let parts = [&mut learner.model, &mut learner.mean, &mut learner.square];
    for (part, floats) in parts.into_iter().zip(floats.chunks(size_of::<Model>())) {
        bytemuck::bytes_of_mut::<Model>(part).copy_from_slice(floats);
    }
    Ok((header.plan, header.progress, learner))
}
