//! The networks that coordinators have sent, kept by hash so that none is sent twice.

use std::collections::VecDeque;

use drop7_jobs::wire::{BadMessage, bad};
use drop7_proto::v1::{NetworkPart, Stored};
use drop7_proto::{MAX_ORDER_BYTES, patch};

/// The most whole networks kept, and the most still arriving. The least recently used goes first.
const MOST_KEPT: usize = 4;

const WHOLE: Stored = Stored {
    is_whole: true,
    lacks_base: false,
    offset: 0,
};

#[derive(Default)]
pub(crate) struct Networks {
    /// Each file with its hash, latest first.
    whole: VecDeque<(Vec<u8>, Vec<u8>)>,
    /// Each holds all that has come so far, from offset 0.
    arriving: VecDeque<NetworkPart>,
}

impl Networks {
    pub(crate) fn get(&mut self, hash: &[u8]) -> Option<&Vec<u8>> {
        let place = self.whole.iter().position(|(own, _)| own == hash)?;
        let network = self.whole.remove(place)?;
        self.whole.push_front(network);
        Some(&self.whole[0].1)
    }

    /// Takes a part if it is the next, and says what is needed then.
    pub(crate) fn store(&mut self, part: NetworkPart) -> Result<Stored, BadMessage> {
        if self.get(&part.hash).is_some() {
            return Ok(WHOLE);
        }
        if !part.base_hash.is_empty() && self.get(&part.base_hash).is_none() {
            return Ok(Stored {
                lacks_base: true,
                ..Stored::default()
            });
        }
        if part.size > MAX_ORDER_BYTES as u64 || part.hash.len() != patch::hash(&[]).len() {
            return Err(bad(format!(
                "a network has a SHA-256, and at most {MAX_ORDER_BYTES} bytes"
            )));
        }
        let is_same = |own: &NetworkPart| {
            own.hash == part.hash && own.base_hash == part.base_hash && own.size == part.size
        };
        let begun = self
            .arriving
            .iter()
            .position(is_same)
            .and_then(|at| self.arriving.remove(at));
        let mut so_far = begun.unwrap_or_else(|| NetworkPart {
            bytes: Vec::new(),
            ..part.clone()
        });
        if part.offset == so_far.bytes.len() as u64 {
            so_far.bytes.extend(part.bytes);
        }
        let offset = so_far.bytes.len() as u64;
        if offset >= so_far.size {
            return self.finish(so_far);
        }
        self.arriving.push_front(so_far);
        self.arriving.truncate(MOST_KEPT);
        Ok(Stored {
            offset,
            ..Stored::default()
        })
    }

    fn finish(&mut self, all: NetworkPart) -> Result<Stored, BadMessage> {
        let network = match self.get(&all.base_hash) {
            Some(base) => patch::apply(base, &all.bytes),
            None => Some(all.bytes),
        };
        let network = network
            .filter(|network| patch::hash(network) == all.hash)
            .ok_or_else(|| bad("the network does not have its hash"))?;
        self.whole.push_front((all.hash, network));
        self.whole.truncate(MOST_KEPT);
        Ok(WHOLE)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn part(file: &[u8], from: usize, to: usize) -> NetworkPart {
        let size = file.len() as u64;
        let offset = from as u64;
        NetworkPart {
            hash: patch::hash(file),
            size,
            offset,
            bytes: file[from..to].into(),
            base_hash: Vec::new(),
        }
    }

    #[test]
    fn a_second_sender_goes_on_where_the_first_stopped_and_a_third_sends_nothing() {
        let mut networks = Networks::default();
        let file = b"a network!";
        assert_eq!(networks.store(part(file, 0, 6)).unwrap().offset, 6);
        assert_eq!(networks.store(part(file, 0, 2)).unwrap().offset, 6);
        assert!(networks.store(part(file, 6, 10)).unwrap().is_whole);
        assert!(networks.store(part(file, 0, 0)).unwrap().is_whole);
        assert_eq!(networks.get(&patch::hash(file)), Some(&file.to_vec()));
    }

    #[test]
    fn a_patch_needs_its_base_and_a_wrong_file_is_not_kept() {
        let mut networks = Networks::default();
        let old = b"an old one";
        let new = b"a new one!";
        let bytes = patch::between(old, new).unwrap();
        let size = bytes.len() as u64;
        let patched = NetworkPart {
            base_hash: patch::hash(old),
            size,
            bytes,
            ..part(new, 0, 0)
        };
        assert!(networks.store(patched.clone()).unwrap().lacks_base);
        assert!(
            networks
                .store(NetworkPart {
                    bytes: old.into(),
                    ..part(new, 0, 0)
                })
                .is_err()
        );
        networks.store(part(old, 0, 10)).unwrap();
        assert!(networks.store(patched).unwrap().is_whole);
        assert_eq!(networks.get(&patch::hash(new)), Some(&new.to_vec()));
    }
}
