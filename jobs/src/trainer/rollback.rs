//! What a worker taught cannot be picked out of the weights. So if it is banned, the run goes back
//! to before its first game.

use std::collections::BTreeSet;

use super::training::Training;
use crate::Author;

/// Each takes tens of megabytes. Later workers share the last.
const MOST_SNAPSHOTS: usize = 8;

/// The run as it was before each new worker's first game, oldest first.
#[derive(Default)]
pub(crate) struct Snapshots(Vec<(Training, BTreeSet<Author>)>);

impl Snapshots {
    /// Call before `training` takes in games by `authors`.
    pub(crate) fn prepare(&mut self, training: &Training, authors: impl Iterator<Item = Author>) {
        let is_known = |author: &Author| {
            author.is_local() || self.0.iter().any(|(_, known)| known.contains(author))
        };
        let new: BTreeSet<Author> = authors.filter(|author| !is_known(author)).collect();
        match self.0.get_mut(MOST_SNAPSHOTS - 1) {
            _ if new.is_empty() => {}
            Some((_, known)) => known.extend(new),
            None => self.0.push((training.clone(), new)),
        }
    }

    /// The latest state that no banned worker had a hand in, if a later one is spoiled.
    pub(crate) fn roll_back(&mut self, is_banned: impl Fn(Author) -> bool) -> Option<Training> {
        let first = self
            .0
            .iter()
            .position(|(_, authors)| authors.iter().any(|&author| is_banned(author)))?;
        self.0.drain(first..).next().map(|(training, _)| training)
    }
}
