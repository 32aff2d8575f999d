//! How much of the work each machine has done.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use drop7_jobs::{Author, Share};

use crate::Cluster;
use crate::scheduler::{LOCAL, WorkerId};

pub(super) struct Member {
    id: Option<u64>,
    pub(super) threads: usize,
    pub(super) share: Share,
    /// Its results since the shares were last taken, used or not.
    pub(super) results: u64,
    /// Its results since the rates were last taken.
    recent: u64,
}

pub(super) struct Shares(BTreeMap<WorkerId, Member>);

impl Shares {
    pub(super) fn new(local_threads: usize) -> Self {
        let mut shares = Self(BTreeMap::new());
        shares.add(LOCAL, None, Share::LOCAL.into(), local_threads);
        shares
    }

    pub(super) fn add(&mut self, worker: WorkerId, id: Option<u64>, name: String, threads: usize) {
        let member = Member {
            id,
            threads,
            share: Share { name, tasks: 0 },
            results: 0,
            recent: 0,
        };
        self.0.insert(worker, member);
    }

    pub(super) fn members(&self) -> impl Iterator<Item = (WorkerId, &Member)> {
        self.0.iter().map(|(&worker, member)| (worker, member))
    }

    pub(super) fn name_of(&self, Author(id): Author) -> Option<&str> {
        let member = self.0.values().find(|member| member.id == id)?;
        Some(&member.share.name)
    }

    pub(super) fn name(&self, worker: WorkerId) -> Option<&str> {
        self.0.get(&worker).map(|member| &*member.share.name)
    }

    pub(super) fn author(&self, worker: WorkerId) -> Author {
        Author(self.0.get(&worker).and_then(|member| member.id))
    }

    /// Forgets the streams of the workers whose ids are picked, and returns them.
    pub(super) fn remove_where(&mut self, is_picked: impl Fn(u64) -> bool) -> Vec<WorkerId> {
        let removed = self
            .0
            .extract_if(.., |_, member| member.id.is_some_and(&is_picked));
        removed.map(|(worker, _)| worker).collect()
    }

    pub(super) fn count_result(&mut self, worker: WorkerId) {
        if let Some(member) = self.0.get_mut(&worker) {
            member.results += 1;
            member.recent += 1;
        }
    }

    /// The busiest machines' rates and shares since the last call, which was `elapsed` ago.
    pub(super) fn take_rates(&mut self, elapsed: Duration) -> String {
        const SHOWN: usize = 8;

        let recent = self
            .0
            .values_mut()
            .map(|member| (std::mem::take(&mut member.recent), &member.share.name));
        let mut recent = Vec::from_iter(recent.filter(|&(results, _)| results > 0));
        recent.sort_by_key(|&(results, _)| Reverse(results));
        let total: u64 = recent.iter().map(|(results, _)| results).sum();
        let describe = |&(results, name): &(u64, &String)| {
            let rate = results as f64 / elapsed.as_secs_f64();
            let share = 100 * results / total;
            format!(
                "{name} {rate:.decimals$} tasks/s ({share}%)",
                decimals = usize::from(rate < 10.0)
            )
        };
        let mut parts = Vec::from_iter(recent.iter().take(SHOWN).map(describe));
        parts.extend((recent.len() > SHOWN).then(|| format!("and {} more", recent.len() - SHOWN)));
        if parts.is_empty() {
            "all are in long tasks".into()
        } else {
            parts.join(", ")
        }
    }

    /// Counts a task for each of `authors`, here and in the cluster's totals.
    pub(super) fn credit(&mut self, authors: &[WorkerId], cluster: &Cluster) {
        let mut counts = BTreeMap::new();
        for author in authors {
            *counts.entry(author).or_default() += 1;
        }
        for (author, tasks) in counts {
            if let Some(member) = self.0.get_mut(author) {
                member.share.tasks += tasks;
                cluster.credit(member.id, tasks);
            }
        }
    }

    /// The shares since the last call, with a worker that rejoined listed once. Then forgets the
    /// workers that are no longer present.
    pub(super) fn take(&mut self, is_present: impl Fn(WorkerId) -> bool) -> Vec<Share> {
        let mut shares: Vec<Share> = Vec::new();
        for member in self.0.values_mut() {
            member.results = 0;
            member.recent = 0;
            let tasks = std::mem::take(&mut member.share.tasks);
            Share {
                tasks,
                ..member.share.clone()
            }
            .add_to(&mut shares);
        }
        self.0
            .retain(|&worker, _| worker == LOCAL || is_present(worker));
        shares
    }
}
