//! Sends a network as its difference from the one before. In training most weights move little.

use std::io::Read;

use flate2::Compression;
use flate2::read::{DeflateDecoder, DeflateEncoder};

/// The name under which a worker keeps a network.
pub fn hash(network: &[u8]) -> Vec<u8> {
    ring::digest::digest(&ring::digest::SHA256, network)
        .as_ref()
        .to_vec()
}

/// The patch that turns `old` into `new`, if they are networks of one size.
pub fn between(old: &[u8], new: &[u8]) -> Option<Vec<u8>> {
    if old.len() != new.len() || old.is_empty() {
        return None;
    }
    let changes = Vec::from_iter(old.iter().zip(new).map(|(old, new)| new.wrapping_sub(*old)));
    let mut patch = Vec::new();
    DeflateEncoder::new(&changes[..], Compression::fast())
        .read_to_end(&mut patch)
        .ok()?;
    Some(patch)
}

/// The inverse of [`between`]. A network's checksum shows whether `old` was the right one.
pub fn apply(old: &[u8], patch: &[u8]) -> Option<Vec<u8>> {
    let mut changes = vec![0; old.len()];
    DeflateDecoder::new(patch).read_exact(&mut changes).ok()?;
    let new = old
        .iter()
        .zip(changes)
        .map(|(old, change)| old.wrapping_add(change));
    (!old.is_empty()).then(|| new.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_patch_is_small_and_restores_every_word() {
        let old: Vec<u8> = (0..=u16::MAX)
            .flat_map(|word| word.wrapping_mul(40_503).to_le_bytes())
            .collect();
        let mut new = old.clone();
        new[..6].copy_from_slice(&[0xff, 0x7f, 0, 0x80, 1, 0]);
        let patch = between(&old, &new).unwrap();
        assert!(patch.len() < old.len() / 50);
        assert_eq!(apply(&old, &patch), Some(new));
        assert_eq!(
            (
                apply(&old, &patch[..9]),
                apply(&[], &patch),
                between(&old, &[0; 2])
            ),
            (None, None, None)
        );
    }
}
