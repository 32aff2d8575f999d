//! How much of the work each machine has done.

use std::collections::BTreeMap;
use std::fmt;

use serde::Serialize;

use crate::Cluster;
use crate::scheduler::{LOCAL, WorkerId};

/// No worker has this name, since theirs end with an address.
const LOCAL_NAME: &str = "local";

/// One worker's part of the work.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Share {
    /// "local", or the worker's name and address.
    pub name: String,
    /// Its results that were used.
    pub tasks: u64,
}

impl Share {
    /// Whether it is this machine's.
    pub fn is_local(&self) -> bool {
        self.name == LOCAL_NAME
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} by {}", self.tasks, self.name)
    }
}

pub(super) struct Member {
    /// The id that the worker gave itself. This machine has none.
    pub(super) id: Option<u64>,
    pub(super) share: Share,
}

pub(super) struct Shares(BTreeMap<WorkerId, Member>);

impl Shares {
    pub(super) fn new() -> Self {
        let mut shares = Self(BTreeMap::new());
        shares.add(LOCAL, None, LOCAL_NAME.into());
        shares
    }

    pub(super) fn add(&mut self, worker: WorkerId, id: Option<u64>, name: String) {
        self.0.insert(worker, Member { id, share: Share { name, tasks: 0 } });
    }

    pub(super) fn name(&self, worker: WorkerId) -> Option<&str> {
        self.0.get(&worker).map(|member| &*member.share.name)
    }

    /// Forgets a worker and its share.
    pub(super) fn remove(&mut self, worker: WorkerId) -> Option<Member> {
        self.0.remove(&worker)
    }

    /// Every stream that the worker with that id has had.
    pub(super) fn streams_of(&self, id: u64) -> Vec<WorkerId> {
        let same = self.0.iter().filter(|(_, member)| member.id == Some(id));
        same.map(|(&worker, _)| worker).collect()
    }

    /// Counts a task for each of `authors`, here and in the cluster's totals.
    pub(super) fn credit(&mut self, authors: &[WorkerId], cluster: &Cluster) {
        for (&worker, member) in &mut self.0 {
            let tasks = authors.iter().filter(|&&author| author == worker).count() as u64;
            member.share.tasks += tasks;
            cluster.credit(member.id, tasks);
        }
    }

    /// The shares since the last call, with a worker that rejoined listed once. Then forgets the
    /// workers that are no longer present.
    pub(super) fn take(&mut self, is_present: impl Fn(WorkerId) -> bool) -> Vec<Share> {
        let mut shares: Vec<Share> = Vec::new();
        for member in self.0.values_mut() {
            let tasks = std::mem::take(&mut member.share.tasks);
            match shares.iter_mut().find(|share| share.name == member.share.name) {
                Some(share) => share.tasks += tasks,
                None => shares.push(Share { tasks, ..member.share.clone() }),
            }
        }
        self.0.retain(|&worker, _| worker == LOCAL || is_present(worker));
        shares
    }
}
