//! Remembers where workers were, since mDNS can take a second to say so again.

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::Path;
use std::time::UNIX_EPOCH;

use drop7_storage::{Claim, Document, StorageError};
use serde::{Deserialize, Serialize};

const MAX_ADDRESSES: usize = 256;
const KEPT_DAYS: u64 = 30;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct AddressBook {
    pub(super) workers: BTreeMap<SocketAddr, Entry>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub(super) name: String,
    /// When it last answered, in days since 1970.
    day: u64,
}

impl Document for AddressBook {
    const VERSION: u32 = 1;
    const NAME: &str = "list of workers";
    const MARK: &str = "workers";
    const MAX_BYTES: usize = 256 << 10;
    const IS_PRIVATE: bool = true;
}

impl AddressBook {
    /// Writes the file only if this is news, so at most once a day for each worker.
    pub(super) fn remember(
        path: &Path,
        address: SocketAddr,
        name: &str,
    ) -> Result<(), StorageError> {
        let today = UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 86_400;
        let claim = Claim::wait(path, Self::IS_PRIVATE)?;
        let old = Self::load_if_present(path)?.unwrap_or_default();
        let mut new = old.clone();
        new.workers
            .retain(|_, entry| today.saturating_sub(entry.day) < KEPT_DAYS);
        new.workers.insert(
            address,
            Entry {
                name: name.into(),
                day: today,
            },
        );
        if new.workers.len() > MAX_ADDRESSES {
            let others = new.workers.iter().filter(|&(&other, _)| other != address);
            let oldest = others
                .min_by_key(|(_, entry)| entry.day)
                .map(|(&oldest, _)| oldest);
            new.workers.retain(|&other, _| Some(other) != oldest);
        }
        if new == old {
            Ok(())
        } else {
            new.save_claimed(&claim)
        }
    }
}
