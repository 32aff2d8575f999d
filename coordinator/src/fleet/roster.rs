//! Every address that is being tried, and how that is going.

use std::collections::{BTreeMap, BTreeSet};
use std::net::SocketAddr;
use std::time::Instant;

use super::dial::Contact;
use super::status::{Trouble, WorkerStatus};

/// How an address came to be known, with the name that it came under.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Named(String),
    Discovered(String),
    Remembered(String),
}

#[derive(Debug)]
pub(super) struct Entry {
    pub(super) origin: Origin,
    /// When it was last named or discovered, or last answered.
    pub(super) seen: Instant,
    /// `None` until the first dial ends.
    pub(super) reached: Option<Result<Contact, Trouble>>,
}

#[derive(Debug, Default)]
pub(crate) struct Roster {
    pub(super) entries: BTreeMap<SocketAddr, Entry>,
    /// Names with no address: `true` once a look-up has failed.
    pub(super) unresolved: BTreeMap<String, bool>,
    /// By worker id.
    pub(super) expelled: BTreeSet<u64>,
    pub(super) tasks: BTreeMap<u64, u64>,
}

impl Roster {
    /// One contact for each worker, the quickest if it has several addresses.
    fn contacts(&self) -> impl Iterator<Item = &Contact> {
        let mut by_id: BTreeMap<u64, &Contact> = BTreeMap::new();
        for contact in
            self.entries.values().filter_map(|entry| entry.reached.as_ref()?.as_ref().ok())
        {
            let kept = by_id.entry(contact.id).or_insert(contact);
            if contact.profile.round_trip_ms * 2.0 < kept.profile.round_trip_ms {
                *kept = contact;
            }
        }
        by_id.into_values()
    }

    fn trouble_with(&self, contact: &Contact) -> Option<Trouble> {
        let is_expelled = self.expelled.contains(&contact.id);
        (!contact.is_compatible)
            .then_some(Trouble::OtherVersion)
            .or(is_expelled.then_some(Trouble::WrongResults))
    }

    pub(crate) fn usable(&self) -> impl Iterator<Item = &Contact> {
        self.contacts().filter(|contact| self.trouble_with(contact).is_none())
    }

    /// The named workers that have neither answered nor failed yet.
    pub(super) fn awaited(&self) -> BTreeSet<&str> {
        let names =
            self.unresolved.iter().filter(|&(_, &has_failed)| !has_failed).map(|(name, _)| &**name);
        let dialled =
            self.entries.values().filter_map(|entry| match (&entry.origin, &entry.reached) {
                (Origin::Named(name), None) => Some(&**name),
                _ => None,
            });
        names.chain(dialled).collect()
    }

    pub(super) fn is_settled(&self) -> bool {
        self.awaited().is_empty() && self.entries.values().all(|entry| entry.reached.is_some())
    }

    /// One status for each worker. A remembered address that no longer answers is usually just a
    /// machine that is off, so it is listed only `with_absentees`.
    pub(super) fn statuses(&self, with_absentees: bool) -> Vec<WorkerStatus> {
        let status =
            |address: String, contact: Option<&Contact>, trouble: Option<Trouble>| WorkerStatus {
                address,
                profile: contact.map(|contact| contact.profile.clone()),
                trouble,
                remedy: trouble.map(Trouble::remedy),
                tasks: contact
                    .and_then(|contact| self.tasks.get(&contact.id))
                    .copied()
                    .unwrap_or(0),
            };
        let reached = self.contacts().map(|contact| {
            status(contact.address.to_string(), Some(contact), self.trouble_with(contact))
        });
        let failed = self.entries.iter().filter_map(|(address, entry)| {
            let trouble = *entry.reached.as_ref()?.as_ref().err()?;
            let is_absentee =
                matches!(entry.origin, Origin::Remembered(_)) && trouble == Trouble::Unreachable;
            ((with_absentees || !is_absentee) && !self.has_better_address(address, entry, trouble))
                .then(|| status(address.to_string(), None, Some(trouble)))
        });
        let unknown = self.unresolved.iter().filter(|&(_, &has_failed)| has_failed);
        let unknown =
            unknown.map(|(name, _)| status(name.clone(), None, Some(Trouble::UnknownName)));
        let mut statuses: Vec<WorkerStatus> = reached.chain(failed).chain(unknown).collect();
        statuses.sort_by(|a, b| a.address.cmp(&b.address));
        statuses
    }

    /// Whether another address, which seems to be the same worker's, got further or still may.
    fn has_better_address(&self, address: &SocketAddr, entry: &Entry, trouble: Trouble) -> bool {
        let is_same_worker = |other_address: &SocketAddr, other: &Entry| match &entry.origin {
            // A name's other addresses in one family are other workers.
            Origin::Named(_) => {
                other.origin == entry.origin && other_address.is_ipv4() != address.is_ipv4()
            }
            Origin::Discovered(_) => other.origin == entry.origin,
            Origin::Remembered(name) => {
                matches!(&other.reached, Some(Ok(contact)) if contact.profile.name == *name)
            }
        };
        trouble == Trouble::Unreachable
            && self.entries.iter().any(|(other_address, other)| {
                !matches!(other.reached, Some(Err(Trouble::Unreachable)))
                    && is_same_worker(other_address, other)
            })
    }
}
