//! The checkpoint file: a first line that names the version, a line of JSON, the learner's arrays
//! and its average weights as little-endian floats, what is [`Unfinished`], and a CRC-32 of all that.

use drop7_core::network::{Features, Shape};
use serde::{Deserialize, Serialize};

use super::learner::Learner;
use super::model::Model;
use super::training::{Totals, Training};
use super::unfinished::{Unfinished, UnfinishedHeader};
use super::{Progress, Recipe};

pub(crate) const MAGIC: &str = "drop7 checkpoint ";

/// The most that is read as a checkpoint. The largest network takes 150 MB, and the rest is for the
/// samples of the largest round.
pub(crate) const MAX_CHECKPOINT_BYTES: usize = 2_000_000_000;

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
    #[serde(rename = "plan")]
    recipe: Recipe,
    progress: Progress,
    /// Format 1 has none.
    network: Option<NetworkHeader>,
    /// From format 4.
    #[serde(default)]
    unfinished: UnfinishedHeader,
}

#[derive(Serialize, Deserialize)]
struct NetworkHeader {
    features: u32,
    units: [usize; 3],
    ceiling: u32,
}

pub(crate) fn encode(training: &mut Training) -> Vec<u8> {
    let Model { shape, ceiling, .. } = training.learner.model;
    let units = [shape.width(), shape.hidden(), shape.narrow()];
    let network = Some(NetworkHeader {
        features: shape.features() as u32,
        units,
        ceiling,
    });
    let header = serde_json::json!(Header {
        recipe: training.recipe,
        progress: training.progress.clone(),
        network,
        unfinished: training.unfinished.header()
    });
    let mut bytes = format!("{MAGIC}4\n{header}\n").into_bytes();
    for array in training.learner.arrays() {
        bytes.extend(bytemuck::cast_slice(array));
    }
    training.unfinished.write(&mut bytes);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

pub(crate) fn decode(bytes: &[u8]) -> Result<Training, BadCheckpoint> {
    let rest = bytes
        .strip_prefix(MAGIC.as_bytes())
        .ok_or(BadCheckpoint::Foreign)?;
    let mut lines = rest.splitn(3, |&byte| byte == b'\n');
    let has_average = match lines.next().map(<[u8]>::trim_ascii) {
        Some(b"1" | b"2") => false,
        Some(b"3" | b"4") => true,
        _ => return Err(BadCheckpoint::Version),
    };
    let is_whole = |(body, sum): (&[u8], &[u8; 4])| crc32fast::hash(body).to_le_bytes() == *sum;
    if !bytes.split_last_chunk().is_some_and(is_whole) {
        return Err(BadCheckpoint::Damaged);
    }
    read_training(lines, has_average).ok_or(BadCheckpoint::Damaged)
}

/// `lines` are the header, and all that follows it.
fn read_training<'a>(
    mut lines: impl Iterator<Item = &'a [u8]>,
    has_average: bool,
) -> Option<Training> {
    let header: Header = serde_json::from_slice(lines.next()?).ok()?;
    let (body, _checksum) = lines.next()?.split_last_chunk::<4>()?;
    let (floats, unfinished) = body.split_at(body.len().checked_sub(header.unfinished.bytes()?)?);
    let unfinished = Unfinished::read(&header.unfinished, unfinished, header.recipe.mode)?;
    let floats: Vec<f32> = floats
        .as_chunks()
        .0
        .iter()
        .copied()
        .map(f32::from_le_bytes)
        .collect();
    let mut learner = match header.network {
        Some(network) => read_arrays(&network, &floats, has_average)?,
        None => read_version_1(&floats)?,
    };
    if !has_average {
        learner.average = learner.model.clone();
    }
    Some(Training {
        recipe: header.recipe,
        progress: header.progress,
        learner,
        unfinished,
        totals: Totals::default(),
    })
}

fn read_arrays(network: &NetworkHeader, mut floats: &[f32], has_average: bool) -> Option<Learner> {
    let [width, hidden, narrow] = network.units;
    let shape = Shape::new(Features::numbered(network.features)?, width, hidden, narrow)?;
    let mut learner = Learner::new(Model::zeros(shape.upgraded(), network.ceiling));
    let [model, row_squares, means, squares, average] = learner.arrays();
    let mut take = |len: usize| floats.split_off(..len);
    let dense = shape.weights() - shape.layers().embedding.end;
    // No checkpoint has a shorter embedding but one of format 1.
    if shape.layers().embedding.len() != row_squares.len() {
        return None;
    }
    model.copy_from_slice(&shape.padded(take(shape.weights())?));
    row_squares.copy_from_slice(take(row_squares.len())?);
    means.copy_from_slice(&shape.padded(take(dense)?));
    squares.copy_from_slice(&shape.padded(take(dense)?));
    if has_average {
        average.copy_from_slice(&shape.padded(take(shape.weights())?));
    }
    floats.is_empty().then_some(learner)
}

/// Format 1 holds the weights and Adam's two averages, each laid out as its network is.
fn read_version_1(floats: &[f32]) -> Option<Learner> {
    const FLOATS: usize = 1_799_248;

    let [model, means, squares] = <&[_; 3]>::try_from(floats.as_chunks::<FLOATS>().0).ok()?;
    let [model, means, squares] = [model, means, squares].map(|floats| Model::of_version_1(floats));
    let mut learner = Learner::new(model);
    let dense = means.shape.layers().embedding.end;
    let [_, row_squares, dense_means, dense_squares, _] = learner.arrays();
    row_squares.copy_from_slice(&squares.weights[..dense]);
    dense_means.copy_from_slice(&means.weights[dense..]);
    dense_squares.copy_from_slice(&squares.weights[dense..]);
    Some(learner)
}
